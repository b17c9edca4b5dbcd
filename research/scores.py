"""Print the model card's tables for a model. All but the first two go through `nlp.pipe`."""

from collections.abc import Iterator
from statistics import mean

from spacy.language import Language
from spacy.scorer import PRFScore

from spacy_acos.doc.char_quad import overlap
from spacy_acos.doc.storage import read_windows
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.text.domains import GENERAL
from spacy_acos.text.normalize import normalize
from spacy_acos.training.cases import false_alarms, prf, silent_share

from .bundle.calibrate import HEADLINE_DOMAINS
from .bundle.cases import calibration_error, decode
from .bundle.sources import BENCHMARKS, Sources
from .command import create_parser, markdown_table, run_command
from .datasets import load
from .pointer import scored
from .pointer.given_terms import SETS, given_terms
from .pointer.reviews import whole_reviews

Rows = Iterator[list[object]]

_THRESHOLDS = (None, 0.3, 0.5, 0.7)


class Scoring:
    def __init__(self, model: str, device: str, split: str, copies: str) -> None:
        self._nlp, self._split, self._copies = load_pipeline(model, device=device), split, copies
        self._model, self._sources = generator_of(self._nlp).loaded_model, Sources.of(copies)
        key = self._model.extractor.calibration_key("greedy")
        self._calibration = self._model.spec.calibration[key]

    def _in(self, domain: str) -> Language:
        nlp = load_pipeline(domain=domain)
        generator_of(nlp).loaded_model = self._model
        return nlp

    def domains(self) -> Rows:
        yield ["Domain", "Sentences", "Quad F1", "No category", "ECE", "Silent", "False alarms"]
        # Coursera's test split is mostly unlabelled.
        for domain in (GENERAL, *(name for name in BENCHMARKS if name != "course")):
            cases, fit = decode(self._nlp, self._sources, domain, self._split), self._calibration
            scores = (_percent(prf(cases, fit, with_category=x)) for x in (True, False))
            shares = (f"{share(cases, fit):.1%}" for share in (silent_share, false_alarms))
            yield [domain, len(cases), *scores, f"{calibration_error(cases, fit):.3f}", *shares]

    def thresholds(self) -> Rows:
        yield ["threshold", *HEADLINE_DOMAINS]
        sets = [decode(self._nlp, self._sources, x, self._split) for x in HEADLINE_DOMAINS]
        for threshold in _THRESHOLDS:
            scores = (prf(cases, self._calibration, threshold) for cases in sets)
            yield [threshold, *(f"{100 * x.precision:.0f} / {100 * x.recall:.0f}" for x in scores)]

    def whole(self) -> Rows:
        """With each referent counted as its quad's aspect."""
        yield ["Reviews", "Count", "Quad F1", "Referents given", "Referents right"]
        for name in ("english", "other", "written"):
            records = whole_reviews(f"{name}-{self._split}", self._copies)
            score, referents = PRFScore(), list[bool]()
            for record, doc in zip(
                records, self._in(GENERAL).pipe(x.text for x in records), strict=True
            ):
                found = [quad for window in read_windows(doc) for quad in window.quads]
                gold = {key_of(quad, record.text) for quad in record.all_quads}
                score.score_set({key_of(quad.resolved(), record.text) for quad in found}, gold)
                named = [quad.aspect for quad in record.all_quads if quad.aspect]
                given = (quad.referent for quad in found if quad.referent)
                referents += [any(overlap(chars, x) for x in named) for chars in given]
            yield [name, len(records), _percent(score), len(referents), sum(referents)]

    def restaurant_facts(self) -> Rows:
        """Whole restaurant reviews. SemEval-2016's were trained on, and the others were not."""
        yield ["Reviews", "Opinion-free sentences", "False alarms", "Silent"]
        choose = generator_of(self._nlp).choose_domain
        whole = whole_reviews(f"english-{self._split}", self._copies)
        for name, records in {
            "semeval16": load("semeval-restaurant", "train", self._copies)[0],
            "whole": [record for record in whole if choose([record.text]) == "restaurant"],
        }.items():
            found: dict[bool, list[bool]] = {True: [], False: []}
            for record, doc in zip(records, self._nlp.pipe(x.text for x in records), strict=True):
                labelled = [x[:2] for x in record.sentences if x.quads]
                for window in read_windows(doc):
                    has_opinion = any(overlap(x, (window.start, window.end)) for x in labelled)
                    found[has_opinion].append(bool(window.quads))
            facts, opinions = found[False], found[True]
            yield [name, len(facts), f"{mean(facts):.1%}", f"{1 - mean(opinions):.1%}"]

    def given_terms(self) -> Rows:
        yield ["Set", "Terms", "Accuracy"]
        for name in SETS:
            sentences, right = given_terms(name, self._split, self._copies), []
            for doc, terms in zip(self._nlp.pipe(sentences), sentences.values(), strict=True):
                spans = [doc.char_span(*chars, alignment_mode="expand") for chars in terms]
                (answers,) = generator_of(self._nlp).ask_many([doc], filter(None, spans))
                right += [x.sentiment == y for x, y in zip(answers, terms.values(), strict=True)]
            yield [name, len(right), f"{mean(right):.1%}"]

    def semeval_languages(self) -> Rows:
        languages = scored.SEMEVAL_LANGUAGES
        return self._pairs({x: scored.semeval(x, self._split, self._copies) for x in languages})

    def m_absa(self) -> Rows:
        """It has only a test split."""
        languages = scored.M_ABSA_LANGUAGES if self._split == "test" else ()
        return self._pairs({lang: scored.m_absa(lang, self._copies) for lang in languages})

    def _pairs(self, sets: dict[str, scored.Pairs]) -> Rows:
        nlp, scores = self._in("restaurant"), {lang: PRFScore() for lang in sets}
        for lang, sentences in sets.items():
            for (_, gold), doc in zip(sentences, nlp.pipe(x for x, _ in sentences), strict=True):
                rows = (quad.to_dict() for quad in doc._.quads if quad.aspect is not None)
                found = {(normalize(row["aspect"]).key, row["sentiment"]) for row in rows}
                scores[lang].score_set(found, gold)
        yield list(scores)
        yield list(map(_percent, scores.values()))


def _percent(score: PRFScore) -> str:
    return f"{100 * score.fscore:.1f}"


def main() -> None:
    tables = [name for name in vars(Scoring) if not name.startswith("_")]
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    args = parser.parse_args()
    scoring = Scoring(args.model, args.device, args.split, args.copies)
    for name in args.tables:
        print(
            name, markdown_table(list(getattr(scoring, name)())), sep="\n", end="\n\n", flush=True
        )


if __name__ == "__main__":
    run_command(main)
