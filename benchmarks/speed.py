"""Sentences a second, latency, peak memory and F1, for our models and their peers.

Each runs in a process of its own, on the same texts. The peers have the default's weights and are
timed bare, from normalised text to target tokens, while ours go from raw text to `doc._.quads`.
A second table has whole reviews, against the same sentences with no context.
"""

import json
import subprocess
import sys
import tempfile
from argparse import SUPPRESS, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.scorer import PRFScore

from research.command import create_parser, markdown_table, run_command
from research.datasets import load, sentences
from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import TERMS, CharQuad
from spacy_acos.model.checkpoint import FAST, SMALL, Checkpoint
from spacy_acos.model.device import choose_device
from spacy_acos.model.inference_settings import ModelSettings
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.text.normalize import normalize, sentence_key

from . import peers, timing

# `threshold=0`, so that every row's F1 is of the same decision.
_PLAIN = {"domain": "restaurant", "threshold": 0}
_OURS: dict[str, dict[str, Any]] = {
    "small": _PLAIN | {"model": SMALL},
    "fast": _PLAIN | {"model": FAST},
    "default": _PLAIN,
    "small, fp32": _PLAIN | {"model": SMALL, "engine": "fp32"},
    "fast, fp32": _PLAIN | {"model": FAST, "engine": "fp32"},
    "default, fp32": _PLAIN | {"engine": "fp32"},
    "default, no settings": {},
    "default, vote": {"domain": "restaurant", "decoding": "vote"},
}
# dtype, beams and batch size.
_GENERATE = {
    "generate, fp32, batch 32": (torch.float32, 1, 32),
    "generate, bf16, batch 512": (torch.bfloat16, 1, 512),
    "generate, bf16, batch 2048": (torch.bfloat16, 1, 2048),
    "generate, fp32, beam 5, batch 32": (torch.float32, 5, 32),
}
_TIMING = [sys.executable, "-m", timing.__name__]
_CTRANSLATE2 = "CTranslate2, int8"
_PEERS = {"cpu": [_CTRANSLATE2, *list(_GENERATE)[:1]], "cuda": list(_GENERATE)[1:]}
_REVIEWS = {"cpu": 100, "cuda": 350}


def time_ours(name: str, texts: list[str], args: Namespace, folder: Path) -> dict[str, Any]:
    settings = {"model": args.model, "device": args.device} | _OURS[name]
    if name == "fast" and args.device == "cpu":
        # Fills the cache of int8 weights, so that making it is not in the peak memory.
        _run(_TIMING, [settings, texts[:1]])
    found = _run(_TIMING, [settings, texts])
    return found | {"results": [list(map(_as_quad, rows)) for rows in found["results"]]}


def _as_quad(row: dict[str, Any]) -> CharQuad:
    aspect, opinion = (row[term] and (row[f"{term}_start"], row[f"{term}_end"]) for term in TERMS)
    return CharQuad(aspect, row["category"], opinion, row["sentiment"])


def time_peer(name: str, texts: list[str], args: Namespace, folder: Path) -> dict[str, Any]:
    if name == _CTRANSLATE2:
        peers.convert_for_ctranslate2(Checkpoint.find(args.model), folder)
    options = ["--only", name, "--folder", str(folder), "--model", args.model]
    found = _run([sys.executable, "-m", __spec__.name, *options, "--device", args.device], texts)
    verbalizer = LoadedModel(ModelSettings(model=args.model)).verbalizer

    def parse(text: str, tokens: list[int]) -> list[CharQuad]:
        target = "".join(map(verbalizer.tokenizer.piece, tokens)).strip()
        passage = normalize(text).respell(verbalizer.tokenizer.spell)
        return verbalizer.codec("restaurant").read(target, passage).quads

    return found | {"results": list(map(parse, texts, found["results"]))}


def run_peer(args: Namespace, texts: list[str]) -> dict[str, Any]:
    """In the peer's own process."""
    model = LoadedModel(ModelSettings(model=args.model, device=args.device))
    tokenizer, limit = model.verbalizer.tokenizer, model.spec.max_target_length
    if args.only == _CTRANSLATE2:
        generate = peers.ctranslate2_int8(args.folder, tokenizer, limit)
    else:
        settings = _GENERATE[args.only]
        generate = peers.transformers_generate(model.checkpoint, args.device, *settings, limit)

    def read(batch: Sequence[str]) -> list[list[int]]:
        passages = (normalize(text).respell(tokenizer.spell) for text in batch)
        prompt = model.spec.prompt("restaurant")
        return generate(tokenizer.encode([prompt + passage.text for passage in passages]))

    return timing.measure(read, texts, args.device, warm_all=False)


def _run(command: list[str], given: Any, checkout: Path | None = None) -> dict[str, Any]:
    output = subprocess.run(
        command, stdout=subprocess.PIPE, check=True, input=json.dumps(given).encode(), cwd=checkout
    )
    return dict(json.loads(output.stdout.splitlines()[-1]))


def more_texts(known: list[str], copies: str) -> list[str]:
    """A GPU needs thousands. None repeats, since nlp.pipe would read it only once."""
    names = ("restaurant", "memd-restaurant", "uabsa-rest14")
    more = {sentence_key(r.text): r.text for n in names for r in sentences(n, "train", copies)}
    known_keys = set(map(sentence_key, known))
    return [text for key, text in more.items() if key not in known_keys]


def speed_rows(timed: dict[str, dict[str, Any]], scored: list[Record]) -> list[list[str]]:
    bases = [name for name in ("fast", _CTRANSLATE2) if name in timed] or [*timed][-1:]
    rows = [["", "Sentences/s", *(f"Against {x}" for x in bases), "Latency", "Peak memory", "F1"]]
    for name, found in timed.items():
        score = PRFScore()
        for record, quads in zip(scored, found["results"], strict=False):
            sides = (quads, record.all_quads)
            score.score_set(*({key_of(quad, record.text) for quad in side} for side in sides))
        ratios = (f"{found['rate'] / timed[base]['rate']:.1f}×" for base in bases)
        costs = f"{found['latency'] * 1000:.0f} ms", f"{found['memory']:.0f} MB"
        rows.append([name, f"{found['rate']:.1f}", *ratios, *costs, f"{100 * score.fscore:.1f}"])
    return rows


def review_rows(names: list[str], args: Namespace) -> list[list[str]]:
    """Sentences a second in SemEval's restaurant reviews, as they were typed."""
    reviews = load("semeval-restaurant", "train", args.copies)[0]
    reviews = reviews[: args.limit or _REVIEWS[args.device]]
    whole = [review.text for review in reviews]
    apart = [review.text[start:end] for review in reviews for start, end, _ in review.sentences]
    runs = {"Whole reviews": (whole, None), "Their sentences apart": (apart, None)}
    if args.against:
        runs[f"Whole, in {args.against}"] = whole, args.against
    rows = [["Sentences/s", *runs]]
    for name in names:
        settings = {"model": args.model, "device": args.device} | _OURS[name]
        rate, *others = (
            _run(_TIMING, [settings, texts], checkout)["rate"] * len(apart) / len(texts)
            for texts, checkout in runs.values()
        )
        rows.append([name, f"{rate:.1f}", *(f"{x:.1f} ({rate / x:.0%} kept)" for x in others)])
    return rows


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--model", default="bundled", help="in place of the default")
    parser.add_argument("--limit", type=int, help="use only this many sentences, or reviews")
    parser.add_argument("--against", type=Path, help="another checkout, to read the reviews too")
    parser.add_argument("--skip", nargs="+", default=[], help="leave out rows with these words")
    parser.add_argument("--only", help=SUPPRESS)
    parser.add_argument("--folder", type=Path, help=SUPPRESS)
    args = parser.parse_args()
    args.device = choose_device(args.device).type
    if args.only:
        print(json.dumps(run_peer(args, json.load(sys.stdin))))
        return
    scored = sentences("restaurant", "test", args.copies)[: args.limit]
    texts = [record.text for record in scored]
    more = more_texts(texts, args.copies) if args.device != "cpu" and not args.limit else []
    timed = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in (*_OURS, *_PEERS[args.device]):
            if not any(word in name for word in args.skip):
                time_it = time_ours if name in _OURS else time_peer
                timed[name] = time_it(name, texts + more * ("beam" not in name), args, Path(folder))
                print(f"{name}: {timed[name]['rate']:.1f} sentences a second", file=sys.stderr)
    print(markdown_table(speed_rows(timed, scored)), flush=True)
    if "reviews" not in args.skip:
        names = [name for name in (SMALL, FAST, "default") if name in timed]
        print("", markdown_table(review_rows(names, args)), sep="\n", flush=True)


if __name__ == "__main__":
    run_command(main)
