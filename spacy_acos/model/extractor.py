"""Passages in, scored quads out. T5's decoder is one way, and the pointer decoder the other."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..doc.char_quad import Range
from ..formats.codec import ParsedTarget
from ..text.normalize import Passage
from .calibration import Calibration, Candidates
from .inference_settings import DecodingSettings
from .spec import ModelSpec
from .voting import MAJORITY

# A longer text is read in parts, so that memory does not grow with it.
_MOST_SENTENCES = 256


class Request(NamedTuple):
    passage: Passage
    domain: str
    # The whole review, into which the passage's offsets point.
    text: str = ""
    lang: str = "en"


def reviews_in(requests: Sequence[Request]) -> Iterator[Sequence[Request]]:
    """Runs of requests that follow each other in one text."""
    start = 0
    for at, request in enumerate(requests[1:], 1):
        last = requests[at - 1]
        is_later = request.passage.extent[0] >= last.passage.extent[1]
        is_same = (request.text, request.domain) == (last.text, last.domain)
        if not (is_later and is_same) or at - start == _MOST_SENTENCES:
            yield requests[start:at]
            start = at
    yield requests[start:]


class Extractor(ABC):
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec

    def extract(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> list[ParsedTarget]:
        uncalibrated = MAJORITY if settings.decoding == "vote" else Calibration()
        key = self.calibration_key(settings.decoding)
        calibration = self._spec.calibration.get(key, uncalibrated)
        proposals = self.propose(requests, settings, calibration)
        return [
            calibration.select(candidates, request.domain, settings.threshold)
            for request, candidates in zip(requests, proposals, strict=True)
        ]

    def calibration_key(self, decoding: str) -> str:
        return self._spec.calibration_key(decoding)

    def judge(self, terms: Sequence[tuple[Request, Range]]) -> list[dict[str, float]] | None:
        """Each sentiment's probability toward each term, or None if it was not taught that."""
        return None

    @abstractmethod
    def propose(
        self, requests: Sequence[Request], settings: DecodingSettings, calibration: Calibration
    ) -> list[Candidates]:
        """Everything that the model finds, with its raw probabilities."""
