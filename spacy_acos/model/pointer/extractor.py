"""Quads from the pointer decoder, over whichever encoder."""

from abc import abstractmethod
from collections.abc import Sequence

from ...errors import AcosError
from ...formats.codec import ParsedTarget
from ...text.normalize import Passage
from ..calibration import Calibration, Candidates
from ..extractor import Extractor, Request
from ..generation import Generation, Hypothesis
from ..inference_settings import DecodingSettings
from ..spec import ModelSpec
from ..voting import vote
from .choices import Labels, read_choices

# Of the passages that are decoded together, for one beam.
PIECES_DECODED_AT_ONCE = {"cpu": 1536, "cuda": 32768}


class PointerExtractor(Extractor):
    def __init__(self, spec: ModelSpec, labels: Labels) -> None:
        super().__init__(spec)
        self._labels = labels

    @abstractmethod
    def _read(self, requests: Sequence[Request], beams: int) -> list[tuple[Passage, Generation]]:
        """The choices for each request, with the words that they point at."""

    def propose(
        self, requests: Sequence[Request], settings: DecodingSettings, calibration: Calibration
    ) -> list[Candidates]:
        for domain in {request.domain for request in requests}:
            if not self._labels.cover(domain, self._spec.domains[domain]):
                raise AcosError(f"The model's decoder was not trained on the labels of {domain!r}.")
        found = self._read(requests, 1 if settings.decoding == "greedy" else settings.beams)
        return [
            self._candidates(generation, request._replace(passage=passage), settings, calibration)
            for request, (passage, generation) in zip(requests, found, strict=True)
        ]

    def _candidates(
        self,
        generation: Generation,
        request: Request,
        settings: DecodingSettings,
        calibration: Calibration,
    ) -> Candidates:
        # The rules that complete a term are about English words.
        whole_terms = settings.normalization == "span" and request.lang == "en"

        def parse(hypothesis: Hypothesis, view: int = 0) -> ParsedTarget:
            quads = read_choices(hypothesis, request.passage, self._labels, whole_terms=whole_terms)
            if "sentiment" not in self._spec.domains[request.domain].elements:
                quads = [quad._replace(sentiment=None) for quad in quads]
            return ParsedTarget(quads, [] if hypothesis.finished else [{"kind": "truncated"}])

        silence = generation.no_opinion_probability
        if silence > 0.5 and not calibration.insists(silence, request.domain):
            return Candidates(ParsedTarget(), silence)
        if settings.decoding == "vote":
            return vote([generation], parse)
        return Candidates(parse(generation.best), silence)
