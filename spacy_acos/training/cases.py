"""A model's raw candidates on labelled texts, and what any calibration makes of them."""

from collections.abc import Iterable, Sequence
from statistics import mean
from typing import NamedTuple

from spacy.language import Language
from spacy.scorer import PRFScore

from ..corpus.record import Record
from ..model.calibration import Calibration, Candidates
from ..model.extractor import Request
from ..model.inference_settings import DecodingSettings
from ..pipeline.loading import generator_of
from ..pipeline.scorer import Key, key_of
from ..text.language import ENGLISH, identify
from ..text.normalize import Passage

# With no cut, the model writes quads for every sentence, so that any cut can be tried afterwards.
_ALWAYS_WRITE = Calibration(recall_first=True)


class Case(NamedTuple):
    domain: str
    text: str
    gold: set[Key]
    # One for each passage that the component cuts the text into.
    candidates: list[Candidates]

    def kept(self, calibration: Calibration, threshold: float | None = None) -> dict[Key, float]:
        targets = (calibration.select(found, self.domain, threshold) for found in self.candidates)
        return {key_of(quad, self.text): quad.score for target in targets for quad in target.quads}


def requests_of(nlp: Language, records: Sequence[Record]) -> list[list[Request]]:
    divided = generator_of(nlp).passages([nlp.make_doc(record.text) for record in records])
    return [
        _requests(record, [passage for passage in passages if passage.has_content])
        for record, passages in zip(records, divided, strict=True)
    ]


def collect(nlp: Language, records: Sequence[Record], decoding: str) -> list[Case]:
    component, groups = generator_of(nlp), requests_of(nlp, records)
    requests = [request for group in groups for request in group]
    settings = DecodingSettings(decoding=decoding)
    candidates = iter(component.loaded_model.extractor.propose(requests, settings, _ALWAYS_WRITE))
    return [
        Case(
            str(record.domain),
            record.text,
            {key_of(quad, record.text) for quad in record.all_quads},
            [next(candidates) for _ in group],
        )
        for record, group in zip(records, groups, strict=True)
    ]


def _requests(record: Record, passages: Sequence[Passage]) -> list[Request]:
    languages = identify([record.text[slice(*x.extent)] for x in passages])
    return [
        Request(passage, str(record.domain), record.text, language.code or ENGLISH)
        for passage, language in zip(passages, languages, strict=True)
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
    """Of the opinionated texts, those that get no quad."""
    return mean([not case.kept(calibration) for case in cases if case.gold] or [0])


def false_alarms(cases: Iterable[Case], calibration: Calibration) -> float:
    """Of the opinion-free texts, those that get a quad."""
    return mean([bool(case.kept(calibration)) for case in cases if not case.gold] or [0])
