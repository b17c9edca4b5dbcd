"""The pointer decoder between T5's encoder and quads, or drafts of T5's targets."""

from collections.abc import Sequence

from torch import Tensor

from ...formats.codec import ParsedTarget
from ..generation import Generation, Hypothesis
from ..t5.verbalizer import Request, Verbalizer
from .choices import read_choices
from .decoder import PointerDecoder
from .search import search
from .words import word_vectors


class PointerReader:
    def __init__(self, decoder: PointerDecoder, verbalizer: Verbalizer) -> None:
        self._decoder, self._verbalizer = decoder, verbalizer

    def knows(self, domain: str) -> bool:
        scheme, labels = self._verbalizer.spec.domains[domain], self._decoder.labels
        has_sentiments = set(labels.sentiments) <= set(scheme.sentiments)
        return has_sentiments and labels.domains.get(domain) == scheme.categories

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

    def parse(self, hypothesis: Hypothesis, request: Request, *, whole_terms: bool) -> ParsedTarget:
        labels = self._decoder.labels
        quads = read_choices(hypothesis, request.passage, labels, whole_terms=whole_terms)
        return ParsedTarget(quads, [] if hypothesis.finished else [{"kind": "truncated"}])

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
            quads = self.parse(generation.best, request, whole_terms=False).quads
            target, silence = (codec.write(found, request.passage) for found in (quads, []))
            if generation.no_opinion_probability > 0.5:
                texts += [silence, target]
            else:
                texts += [target, getattr(codec.format, "separator", "").lstrip() + target]
        tokens = self._verbalizer.tokenizer.encode(texts)
        return [first + second for first, second in zip(tokens[::2], tokens[1::2], strict=True)]
