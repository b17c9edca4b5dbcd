"""Passages in, scored quads out. T5's decoder is one way, and the pointer decoder the other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ..formats.codec import ParsedTarget
from ..text.normalize import Passage
from .calibration import Calibration, Candidates
from .inference_settings import DecodingSettings
from .spec import ModelSpec
from .voting import MAJORITY


class Request(NamedTuple):
    passage: Passage
    domain: str
    # The whole review, into which the passage's offsets point. Only the small model reads it.
    text: str = ""
    lang: str = "en"


class Extractor(ABC):
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec

    def extract(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> list[ParsedTarget]:
        uncalibrated = MAJORITY if settings.decoding == "vote" else Calibration()
        spec = self._spec
        calibration = spec.calibration.get(spec.calibration_key(settings.decoding), uncalibrated)
        proposals = self.propose(requests, settings, calibration)
        return [
            calibration.select(candidates, request.domain, settings.threshold)
            for request, candidates in zip(requests, proposals, strict=True)
        ]

    @abstractmethod
    def propose(
        self, requests: Sequence[Request], settings: DecodingSettings, calibration: Calibration
    ) -> list[Candidates]:
        """Everything that the model finds, with its raw probabilities."""
