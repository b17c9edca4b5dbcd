"""Passages in, scored quads out. T5's decoder is one way, and the pointer decoder the other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..formats.codec import ParsedTarget
from .calibration import Calibration, Candidates
from .settings import DecodingSettings
from .t5.verbalizer import Request, Verbalizer
from .voting import MAJORITY


class Extractor(ABC):
    def __init__(self, verbalizer: Verbalizer) -> None:
        self._verbalizer = verbalizer

    def extract(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> list[ParsedTarget]:
        uncalibrated = MAJORITY if settings.decoding == "vote" else Calibration()
        spec = self._verbalizer.spec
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

    def _respell(self, requests: Sequence[Request]) -> list[Request]:
        spell = self._verbalizer.tokenizer.spell
        return [Request(passage.respell(spell), domain) for passage, domain in requests]
