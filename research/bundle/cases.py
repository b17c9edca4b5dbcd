"""A model's raw candidates on labelled sentences, and what any calibration makes of them."""

import hashlib
import pickle
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.scorer import PRFScore

from spacy_acos.atomic import replacing
from spacy_acos.corpus.record import Record
from spacy_acos.loading import generator_of
from spacy_acos.model.calibration import Calibration, Candidates
from spacy_acos.model.settings import DecodingSettings
from spacy_acos.model.verbalizer import Request
from spacy_acos.pipeline.scorer import Key, key_of

# With no cut, the model writes quads for every sentence, so that any cut can be tried afterwards.
_ALWAYS_WRITE = Calibration(recall_first=True)


class Case(NamedTuple):
    domain: str
    text: str
    gold: set[Key]
    # One for each passage that the component cuts the text into.
    candidates: list[Candidates]

    @property
    def no_opinion_probability(self) -> float:
        return min((found.no_opinion_probability for found in self.candidates), default=1.0)

    def kept(self, calibration: Calibration, threshold: float | None = None) -> dict[Key, float]:
        targets = (calibration.select(found, self.domain, threshold) for found in self.candidates)
        return {key_of(quad, self.text): quad.score for target in targets for quad in target.quads}


def evenly_spaced(records: list[Record], most: int | None) -> list[Record]:
    """Neighbouring sentences are from one review."""
    if not most or most >= len(records):
        return records
    return [records[i * len(records) // most] for i in range(most)]


def collect(nlp: Language, records: Sequence[Record], decoding: str, cache: Path) -> list[Case]:
    """Decoding takes minutes, so it is kept in the cache for a run that is started again."""
    component = generator_of(nlp)
    model = component.loaded_model
    divided = component.passages([nlp.make_doc(record.text) for record in records])
    groups = [
        [Request(passage, str(record.domain)) for passage in passages if passage.has_content]
        for record, passages in zip(records, divided, strict=True)
    ]
    requests = [request for group in groups for request in group]
    identity = repr((model.checkpoint.fingerprint, decoding, requests))
    path = cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.pickle"
    if not path.exists():
        settings = DecodingSettings(decoding=decoding)
        found = model.extractor.propose(requests, settings, _ALWAYS_WRITE)
        with replacing(path) as unfinished:
            unfinished.write_bytes(pickle.dumps(found))
    candidates = iter(pickle.loads(path.read_bytes()))
    return [
        Case(
            str(record.domain),
            record.text,
            {key_of(quad, record.text) for quad in record.all_quads},
            [next(candidates) for _ in group],
        )
        for record, group in zip(records, groups, strict=True)
    ]


def prf(
    cases: Iterable[Case],
    calibration: Calibration,
    threshold: float | None = None,
    *,
    with_category: bool = True,
) -> PRFScore:
    def compared(keys: Iterable[Key]) -> set[Key]:
        return {key if with_category else (key[0], *key[2:]) for key in keys}

    score = PRFScore()
    for case in cases:
        score.score_set(compared(case.kept(calibration, threshold)), compared(case.gold))
    return score


def silent_share(cases: Iterable[Case], calibration: Calibration) -> float:
    """Of the opinionated sentences, those that get no quad."""
    return mean([not case.kept(calibration) for case in cases if case.gold] or [0])


def false_alarms(cases: Iterable[Case], calibration: Calibration) -> float:
    """Of the opinion-free sentences, those that get a quad."""
    return mean([bool(case.kept(calibration)) for case in cases if not case.gold] or [0])


def calibration_error(cases: Iterable[Case], calibration: Calibration) -> float:
    """Expected calibration error of the quads that are kept, over ten bins of equal width."""
    pairs = [(score, key in c.gold) for c in cases for key, score in c.kept(calibration).items()]
    if not pairs:
        return 0.0
    scores, right = numpy.array(pairs).T
    gaps = numpy.bincount(numpy.minimum(scores * 10, 9).astype(int), scores - right)
    return float(numpy.abs(gaps).sum() / len(pairs))
