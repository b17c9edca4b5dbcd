"""Quads from the pointer decoder, which reads each sentence among its neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ...doc.char_quad import CharQuad, Range
from ...errors import AcosError
from ...formats.codec import ParsedTarget
from ...text.domains import GENERAL
from ...text.normalize import Passage
from ..calibration import Calibration, Candidates
from ..device import use_one_thread_after_fork
from ..extractor import Extractor, Request, reviews_in
from ..generation import Generation, Hypothesis
from ..inference_settings import DecodingSettings
from ..lanes import batches_within, read_in_lanes
from ..spec import ModelSpec
from ..voting import vote
from .base import PointerNetwork
from .choices import read_choices
from .heads import TERM_SENTIMENTS, Term
from .pieces import Group, grouped
from .search import search

# Of the passages that are decoded together, for one beam.
_PIECES_DECODED_AT_ONCE = {"cpu": 4096, "cuda": 32768}
_WORDS_AT_ONCE = {"cpu": 16384, "cuda": 131072}
_LONGEST_REFERENT = 6

use_one_thread_after_fork()


class Reading(NamedTuple):
    """One sentence, which is the last of each list, after those that were read before it."""

    passages: Sequence[Passage]
    vectors: Sequence[Tensor]
    generation: Generation


class PointerExtractor(Extractor):
    def __init__(self, spec: ModelSpec, network: PointerNetwork) -> None:
        super().__init__(spec)
        self.network, self._labels = network.eval(), network.decoder.labels

    def knows(self, domain: str) -> bool:
        return self._labels.cover(domain, self._spec.domains[domain])

    def propose(
        self, requests: Sequence[Request], settings: DecodingSettings, calibration: Calibration
    ) -> list[Candidates]:
        for domain in {request.domain for request in requests}:
            if not self.knows(domain):
                raise AcosError(f"The model's decoder was not trained on the labels of {domain!r}.")
        beams = 1 if settings.decoding == "greedy" else settings.beams
        readings = (x for reviews in self.in_parts(requests) for x in self.read(reviews, beams))
        return [
            self.candidates(request, reading, settings, calibration)
            for request, reading in zip(requests, readings, strict=True)
        ]

    def in_parts(self, requests: Sequence[Request]) -> Iterator[list[Sequence[Request]]]:
        """As reviews, so many at a time that their vectors fit in memory."""
        reviews = list(reviews_in(requests))
        sizes = [sum(len(x.passage.words) for x in review) for review in reviews]
        parts = batches_within(sizes, _WORDS_AT_ONCE[self.network.device.type])
        return (reviews[part] for part in parts)

    def candidates(
        self,
        request: Request,
        reading: Reading,
        settings: DecodingSettings,
        calibration: Calibration,
    ) -> Candidates:
        def parse(hypothesis: Hypothesis, view: int = 0) -> ParsedTarget:
            return self.parse(hypothesis, request, reading, settings)

        generation = reading.generation
        silence = generation.no_opinion_probability
        if silence > 0.5 and not calibration.insists(silence, request.domain):
            return Candidates(ParsedTarget(), silence)
        if settings.decoding == "vote":
            found = vote([generation], parse)
        else:
            found = Candidates(parse(generation.best), silence)
        has_aspects = "aspect" in self._spec.domains[request.domain].elements
        return self.with_referents(found, reading) if has_aspects else found

    def parse(
        self, hypothesis: Hypothesis, request: Request, reading: Reading, settings: DecodingSettings
    ) -> ParsedTarget:
        # The rules that complete a term are about English words.
        whole_terms = settings.normalization == "span" and request.lang == "en"
        quads = read_choices(
            hypothesis, reading.passages[-1], self._labels, whole_terms=whole_terms
        )
        if "sentiment" not in self._spec.domains[request.domain].elements:
            quads = [quad._replace(sentiment=None) for quad in quads]
        return ParsedTarget(quads, [] if hypothesis.finished else [{"kind": "truncated"}])

    def with_referents(self, candidates: Candidates, reading: Reading) -> Candidates:
        quads = candidates.target.quads
        if len(reading.passages) > 1:
            quads[:] = (x if x.aspect else self._referred(x, reading) for x in quads)
        return candidates

    @torch.inference_mode()
    def _referred(self, quad: CharQuad, reading: Reading) -> CharQuad:
        if not self.network.referents:
            return quad
        opinion = quad.opinion and reading.passages[-1].covering(quad.opinion)
        firsts, lasts = self.network.referents(reading.vectors, opinion).tolist()
        best, referent, row = firsts[-1] + lasts[-1], None, 1
        for passage in reading.passages[:-1]:
            count = len(passage.words)
            start = max(range(count), key=lambda word: firsts[row + word])  # noqa: B023
            for end in range(start, min(start + _LONGEST_REFERENT, count)):
                if (log_prob := firsts[row + start] + lasts[row + end]) > best:
                    best, referent = log_prob, passage.chars((start, end + 1))
            row += 1 + count
        return quad._replace(referent=referent)

    @torch.inference_mode()
    def judge(self, terms: Sequence[tuple[Request, Range]]) -> list[dict[str, float]] | None:
        # A term is read in its own sentence, and in the domain that holds for any text.
        domain = GENERAL if GENERAL in self._spec.domains else self._spec.listed_domains[0]
        sentences = [self.network.sentence(request._replace(domain=domain)) for request, _ in terms]
        given = [
            Term(sentence, sentence.passage.covering(chars) or (0, len(sentence.words)))
            for sentence, (_, chars) in zip(sentences, terms, strict=True)
        ]
        rows, budget = [], _PIECES_DECODED_AT_ONCE[self.network.device.type]
        for part in batches_within([len(x.ids) for x in sentences], budget):
            if (logits := self.network.judge(given[part])) is None:
                return None
            rows += logits.softmax(1).tolist()
        return [dict(zip(TERM_SENTIMENTS, row, strict=True)) for row in rows]

    def read(self, reviews: Iterable[Sequence[Request]], beams: int) -> list[Reading]:
        network = self.network
        groups = [
            (group, review[0].domain)
            for review in reviews
            for group in grouped(list(map(network.sentence, review)), network.pieces_together)
        ]
        keys = [
            (domain, group.context, *((*x.ids, *x.words) for x in group.sentences))
            for group, domain in groups
        ]
        # A repeated review is read once.
        distinct = dict(zip(keys, groups, strict=True))
        found = dict(zip(distinct, self._read([*distinct.values()], beams), strict=True))
        readings = []
        for key, (group, _) in zip(keys, groups, strict=True):
            passages, (vectors, generations) = [x.passage for x in group.sentences], found[key]
            for end, generation in enumerate(generations, group.context + 1):
                readings.append(Reading(passages[:end], vectors[:end], generation))
        return readings

    def _read(
        self, groups: list[tuple[Group, str]], beams: int
    ) -> list[tuple[Sequence[Tensor], list[Generation]]]:
        network, sources = self.network, [group.ids for group, _ in groups]
        budget = _PIECES_DECODED_AT_ONCE[network.device.type] // beams

        @torch.inference_mode()
        def read(
            order: list[int],
        ) -> Iterator[tuple[int, tuple[Sequence[Tensor], list[Generation]]]]:
            for part in batches_within([len(sources[i]) for i in order], budget):
                batch = [groups[i] for i in order[part]]
                encoded = list(zip(batch, network([group for group, _ in batch]), strict=True))
                vectors = [x for (group, _), found in encoded for x in found[group.context :]]
                domains = [domain for group, domain in batch for _ in group.own]
                made = iter(search(network.decoder, vectors, domains, beams))
                for i, ((group, _), found) in zip(order[part], encoded, strict=True):
                    yield i, (found, [next(made) for _ in group.own])

        return read_in_lanes(read, sources, network.device)
