"""Calibrate a trained adapter on dev, score it on test, and write it with its model card."""

from collections.abc import Iterable, Sized
from pathlib import Path

from spacy_acos.pipeline.runtime import Runtime

from spacy_acos.model.extractor import DECODINGS
from spacy_acos.model.spec import Calibration

from ..command import create_parser, markdown_table, run_command
from .calibrate import calibrate, dev_f1
from .findings import Cases, Sampling, calibration_error, collect, false_alarms, prf

_TEMPLATE = Path(__file__).with_name("model_card.md")
_CARD, _SCORES = "MODEL_CARD.md", "## Scores\n"
_THRESHOLDS = (None, 0.5, 0.6, 0.7, 0.8)

Scored = dict[str, tuple[Cases, Calibration]]


def _sizes(samples: Iterable[Sized]) -> str:
    return " / ".join(map(str, dict.fromkeys(map(len, samples))))


def scores_table(test: Scored) -> str:
    rows = [["Domain", "Sentences", *(f"{m} {what}" for what in ("F1", "ECE") for m in test)]]
    for domain in test["greedy"][0].labelled:
        own = [(cases.labelled[domain], calibration) for cases, calibration in test.values()]
        f1 = [f"{100 * prf(*pair).fscore:.1f}" for pair in own]
        rows.append(
            [
                domain,
                _sizes(cases for cases, _ in own),
                *f1,
                *(f"{calibration_error(*pair):.3f}" for pair in own),
            ]
        )
    pooled = [
        (sum(cases.labelled.values(), []), calibration) for cases, calibration in test.values()
    ]
    rows.append(["all", "", *[""] * len(test), *(f"{calibration_error(*p):.3f}" for p in pooled)])
    return markdown_table(rows)


def quiet_table(dev: Scored, test: Scored) -> str:
    rows: list[list[object]] = [["Sentences", "Number", "greedy, no cuts", *test]]
    for scored in (dev, test):
        for name, greedy in scored["greedy"][0].opinion_free.items():
            pairs = [
                (greedy, Calibration()),
                *((c.opinion_free[name], x) for c, x in scored.values()),
            ]
            rows.append(
                [
                    name,
                    _sizes(cases for cases, _ in pairs),
                    *(f"{false_alarms(*pair):.0%}" for pair in pairs),
                ]
            )
    return markdown_table(rows)


def threshold_table(test: Scored) -> str:
    columns = [
        (domain, method) for domain in ("restaurant", "laptop") for method in ("greedy", "vote")
    ]
    rows = [["`threshold`", *(", ".join(column) for column in columns)]]
    for threshold in _THRESHOLDS:
        scores = (prf(test[m][0].labelled[domain], test[m][1], threshold) for domain, m in columns)
        cells = (f"{100 * s.precision:.0f} / {100 * s.recall:.0f}" for s in scores)
        rows.append([str(threshold or "default"), *cells])
    return markdown_table(rows)


def export(runtime: Runtime, output: Path, sampling: Sampling) -> None:
    card = runtime.card
    # MEMD's restaurants only help training, and their words are a restaurant's.
    card.domains["dining"].listed = False
    words = card.domain_words["restaurant"]
    for word, count in card.domain_words.pop("dining", {}).items():
        words[word] = max(words.get(word, 0), count)
    dev: Scored = {}
    test: Scored = {}
    for method in DECODINGS:
        cases = collect(runtime.extractor, method, "dev", sampling)
        calibration = card.calibration[method] = calibrate(cases)
        dev[method] = cases, calibration
        print(f"{method}: mean dev F1 {100 * dev_f1(cases, calibration):.2f}", flush=True)
        test[method] = collect(runtime.extractor, method, "test", sampling), calibration
    about, _, scores = _TEMPLATE.read_text("utf-8").partition(_SCORES)
    if (own_card := runtime.checkpoint.folder / _CARD).exists():
        # Weights that are only calibrated again keep the account of how they were trained.
        about = own_card.read_text("utf-8").partition(_SCORES)[0]
    runtime.save(output)
    tables = {
        "scores": scores_table(test),
        "quiet": quiet_table(dev, test),
        "thresholds": threshold_table(test),
    }
    scores = scores.format(device=runtime.device_type.upper(), **tables)
    (output / _CARD).write_text(about + _SCORES + scores, "utf-8")
    print(*tables.values(), f"Wrote {output}", sep="\n\n")


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    parser.add_argument("--limit", type=int, help="sentences a split, for a quick check")
    parser.add_argument("--beam-limit", type=int, help="the same for beam and vote, outside ACOS")
    parser.add_argument("--no-semeval", action="store_true", help="the model has seen all of it")
    args = parser.parse_args()
    if args.output.exists() and not (args.output / "acos.json").exists():
        parser.error(f"{args.output} would be replaced, and it is not a model's folder")
    export(
        Runtime(args.model, args.device, "auto"),
        args.output,
        Sampling(args.limit, args.beam_limit, not args.no_semeval),
    )


if __name__ == "__main__":
    run_command(main)
