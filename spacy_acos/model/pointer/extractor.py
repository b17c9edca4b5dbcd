"""Quads from T5's encoder and the pointer decoder alone."""

from collections.abc import Iterator, Sequence

import torch

from ...errors import AcosError
from ...formats.codec import ParsedTarget
from ..calibration import Calibration, Candidates
from ..extractor import Extractor
from ..generation import Generation, Hypothesis
from ..lanes import read_in_lanes
from ..settings import DecodingSettings
from ..t5.encoding import batches_within, encode_sources
from ..t5.network import Network
from ..t5.verbalizer import Request, Verbalizer
from ..voting import vote
from .reader import PointerReader

# Of the sources that are decoded together, for one beam.
_TOKENS_AT_ONCE = {"cpu": 1536, "cuda": 32768}


class PointerExtractor(Extractor):
    def __init__(self, verbalizer: Verbalizer, encoder: Network, reader: PointerReader) -> None:
        super().__init__(verbalizer)
        self._encoder, self._reader = encoder, reader

    def propose(
        self, requests: Sequence[Request], settings: DecodingSettings, calibration: Calibration
    ) -> list[Candidates]:
        for domain in {request.domain for request in requests}:
            if not self._reader.knows(domain):
                raise AcosError(f"The fast model was not trained on the labels of {domain!r}.")
        requests = self._respell(requests)
        keys = [(domain, *passage.words) for passage, domain in requests]
        # A repeated sentence is read once.
        distinct = dict(zip(keys, requests, strict=True))
        beams = 1 if settings.decoding == "greedy" else settings.beams
        found = dict(zip(distinct, self._generate([*distinct.values()], beams), strict=True))
        return [
            self._candidates(found[key], request, settings, calibration)
            for key, request in zip(keys, requests, strict=True)
        ]

    def _generate(self, requests: list[Request], beams: int) -> list[Generation]:
        sources = self._verbalizer.tokenizer.encode(list(map(self._verbalizer.source, requests)))
        budget = _TOKENS_AT_ONCE[self._encoder.device.type] // beams

        @torch.inference_mode()
        def read(order: list[int]) -> Iterator[tuple[int, Generation]]:
            for part in batches_within([len(sources[i]) for i in order], budget):
                batch = [sources[i] for i in order[part]]
                memories = encode_sources(self._encoder, batch)
                found = self._reader.generate(
                    [requests[i] for i in order[part]], batch, memories, beams
                )
                yield from zip(order[part], found, strict=True)

        return read_in_lanes(read, sources, self._encoder.device)

    def _candidates(
        self,
        generation: Generation,
        request: Request,
        settings: DecodingSettings,
        calibration: Calibration,
    ) -> Candidates:
        def parse(hypothesis: Hypothesis, view: int = 0) -> ParsedTarget:
            whole_terms = settings.normalization == "span"
            return self._reader.parse(hypothesis, request, whole_terms=whole_terms)

        silence = generation.no_opinion_probability
        if silence > 0.5 and not calibration.insists(silence, request.domain):
            return Candidates(ParsedTarget(), silence)
        if settings.decoding == "vote":
            return vote([generation], parse)
        return Candidates(parse(generation.best), silence)
