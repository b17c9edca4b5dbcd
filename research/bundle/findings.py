"""A model's raw findings on the scored splits, and what any calibration makes of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy
from spacy.scorer import PRFScore

from spacy_acos.corpus.record import Record
from spacy_acos.model.extractor import Decoding, Extractor, Finding, Request, decide
from spacy_acos.model.spec import Calibration
from spacy_acos.pipeline.scorer import Key, key_of
from spacy_acos.text.normalize import normalize

from .corpus import held_out_plain, plain, sentences

# The data set that scores each listed domain.
BENCHMARKS = {
    "restaurant": "restaurant",
    "laptop": "laptop",
    "hotel": "memd-hotel",
    "clothing": "memd-clothing",
    "book": "memd-books",
    "food": "oats-food",
    "course": "oats-course",
}


class Case(NamedTuple):
    domain: str
    finding: Finding
    gold: set[Key]
    # The scorer's key for each of the finding's labels, by their first four fields.
    keys: dict[tuple[object, ...], Key]

    def kept(self, calibration: Calibration, threshold: float | None = None) -> dict[Key, float]:
        labels = decide(self.finding, self.domain, calibration, threshold).quads
        return {self.keys[label[:4]]: label.score for label in labels}


class Cases(NamedTuple):
    labelled: dict[str, list[Case]]
    opinion_free: dict[str, list[Case]]


class Sampling(NamedTuple):
    limit: int | None = None
    # Beams are slow on a CPU. This spares them all but the two ACOS sets.
    beam_limit: int | None = None
    # False for a model that was trained on all of SemEval's opinion-free sentences.
    semeval: bool = True

    def of(self, records: list[Record], method: str, is_acos: bool = False) -> list[Record]:
        """Evenly spaced, since neighbouring sentences are from one review."""
        size = self.limit or (None if method == "greedy" or is_acos else self.beam_limit)
        if not size or size >= len(records):
            return records
        return [records[i * len(records) // size] for i in range(size)]


def collect(extractor: Extractor, method: str, split: str, sampling: Sampling) -> Cases:
    def cases(records: list[Record], is_acos: bool = False) -> list[Case]:
        records = sampling.of(records, method, is_acos)
        requests = [Request(normalize(record.text), str(record.domain)) for record in records]
        findings = extractor.find(requests, Decoding(method))
        return [
            Case(
                str(record.domain),
                finding,
                {key_of(label, record.text) for label in record.all_quads},
                {label[:4]: key_of(label, record.text) for label in finding.reading.quads},
            )
            for record, finding in zip(records, findings, strict=True)
        ]

    # Coursera's test split is mostly unlabelled.
    names = {d: n for d, n in BENCHMARKS.items() if (d, split) != ("course", "test")}
    labelled = {
        d: cases(sentences(n, split), n in ("restaurant", "laptop")) for d, n in names.items()
    }
    free = {
        f"OATS {domain} {split}": cases(plain(sentences(names[domain], split)))
        for domain in ("food", "course")
        if domain in labelled
    }
    if split == "test":
        free["OATS hotels dev"] = cases(plain(sentences("oats-hotels", "dev")))
    elif sampling.semeval:
        for domain in ("restaurant", "laptop"):
            free[f"SemEval {domain}, held out"] = cases(
                held_out_plain(f"semeval-{domain}", sentences)
            )
    return Cases(labelled, free)


def prf(
    cases: Iterable[Case], calibration: Calibration, threshold: float | None = None
) -> PRFScore:
    score = PRFScore()
    for case in cases:
        score.score_set(set(case.kept(calibration, threshold)), case.gold)
    return score


def false_alarms(cases: Sequence[Case], calibration: Calibration) -> float:
    return sum(bool(case.kept(calibration)) for case in cases) / max(len(cases), 1)


def calibration_error(cases: Iterable[Case], calibration: Calibration) -> float:
    """Expected calibration error of the quads that are kept, over ten bins of equal width."""
    pairs = [(score, key in c.gold) for c in cases for key, score in c.kept(calibration).items()]
    if not pairs:
        return 0.0
    scores, right = numpy.array(pairs).T
    gaps = numpy.bincount(numpy.minimum(scores * 10, 9).astype(int), scores - right)
    return float(numpy.abs(gaps).sum() / len(pairs))
