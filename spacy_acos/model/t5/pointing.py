"""The pointer decoder between T5's encoder and quads, or drafts of T5's targets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy
import torch
from torch import Tensor

from ...text.normalize import Passage
from ..extractor import Request
from ..generation import Generation
from ..lanes import batches_within, read_in_lanes
from ..pointer.choices import read_choices
from ..pointer.decoder import PointerDecoder
from ..pointer.extractor import PIECES_DECODED_AT_ONCE, PointerExtractor
from ..pointer.search import search
from .encoding import encode_sources
from .network import Network
from .tokenizer import Tokenizer
from .verbalizer import Verbalizer


class PointerReader:
    def __init__(self, decoder: PointerDecoder, verbalizer: Verbalizer) -> None:
        self._decoder, self._verbalizer = decoder, verbalizer
        self.labels = decoder.labels

    def knows(self, domain: str) -> bool:
        return self.labels.cover(domain, self._verbalizer.spec.domains[domain])

    def generate(
        self,
        requests: Sequence[Request],
        sources: Sequence[Sequence[int]],
        memories: Sequence[Tensor],
        beams: int,
    ) -> list[Generation]:
        vectors = [
            word_vectors(memory, source, request.passage, self._verbalizer.tokenizer)
            for request, source, memory in zip(requests, sources, memories, strict=True)
        ]
        return search(self._decoder, vectors, [request.domain for request in requests], beams)

    def draft(
        self,
        requests: Sequence[Request],
        sources: Sequence[Sequence[int]],
        memories: Sequence[Tensor],
    ) -> list[list[int]]:
        """The likeliest target, and after its end what would follow if it were wrong to end."""
        texts = []
        generations = self.generate(requests, sources, memories, beams=1)
        for request, generation in zip(requests, generations, strict=True):
            codec = self._verbalizer.codec(request.domain)
            quads = read_choices(generation.best, request.passage, self.labels, whole_terms=False)
            target, silence = (codec.write(found, request.passage) for found in (quads, []))
            if generation.no_opinion_probability > 0.5:
                texts += [silence, target]
            else:
                texts += [target, getattr(codec.format, "separator", "").lstrip() + target]
        tokens = self._verbalizer.tokenizer.encode(texts)
        return [first + second for first, second in zip(tokens[::2], tokens[1::2], strict=True)]


class FastExtractor(PointerExtractor):
    def __init__(self, verbalizer: Verbalizer, encoder: Network, reader: PointerReader) -> None:
        super().__init__(verbalizer.spec, reader.labels)
        self._verbalizer, self._encoder, self._reader = verbalizer, encoder, reader

    def _read(self, requests: Sequence[Request], beams: int) -> list[tuple[Passage, Generation]]:
        requests = self._verbalizer.respell(requests)
        keys = [(x.domain, *x.passage.words) for x in requests]
        # A repeated sentence is read once.
        distinct = dict(zip(keys, requests, strict=True))
        found = dict(zip(distinct, self._generate([*distinct.values()], beams), strict=True))
        return [(x.passage, found[key]) for key, x in zip(keys, requests, strict=True)]

    def _generate(self, requests: list[Request], beams: int) -> list[Generation]:
        sources = self._verbalizer.tokenizer.encode(list(map(self._verbalizer.source, requests)))
        budget = PIECES_DECODED_AT_ONCE[self._encoder.device.type] // beams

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


def word_vectors(
    memory: Tensor, source: Sequence[int], passage: Passage, tokenizer: Tokenizer
) -> Tensor:
    """(1 + words, width). The first is the prompt's, which stands for an implicit term."""
    ends = list(accumulate(len(tokenizer.piece(token).replace(" ", "")) for token in source))
    prompt = ends[-1] - len(passage.key)
    edges = [0, *(prompt + start for start in passage.key_starts)]
    pooling = numpy.zeros((len(edges) - 1, len(source)), numpy.float32)
    for word, (start, end) in enumerate(pairwise(edges)):
        first = min(bisect_right(ends, start), len(source) - 1)
        last = max(first, bisect_left(ends, end))
        pooling[word, first : last + 1] = 1 / (last + 1 - first)
    return torch.from_numpy(pooling).to(memory.device) @ memory.float()
