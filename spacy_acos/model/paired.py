"""T5 and the pointer decoder together. In a CPU's greedy search, they share the encoder's pass."""

import re
from collections.abc import Iterator, Sequence

from ..doc.char_quad import Range
from ..formats.codec import ParsedTarget
from ..text.domains import GENERAL
from ..text.normalize import Passage
from .calibration import Calibration, Candidates
from .extractor import Extractor, Request
from .inference_settings import DecodingSettings
from .pointer.extracting import PointerExtractor, Reading
from .pointer.fast import FastNetwork
from .pointer.tabling import tabled
from .spec import ModelSpec
from .t5.generating import Drafts, T5Extractor
from .t5.pointing import FrozenT5, Memories, draft
from .weighing import Evidence, weigh

_POINTER_BEAMS = 4
_LONGEST_ANSWER = 10
# An emoji is spelt between stars.
_QUESTION = re.compile(r"\?(?:\*\w+\*|[^\w?])*$")
WEIGHED = "weighed"


class PairedExtractor(Extractor):
    """The pointer decoder drafts T5's targets. With `weighing`, it and the tables have a say."""

    def __init__(
        self, spec: ModelSpec, t5: T5Extractor, network: FastNetwork, encoder: FrozenT5
    ) -> None:
        super().__init__(spec)
        self._t5, self._network, self._encoder = t5, network, encoder
        self._pointer = PointerExtractor(spec, network)

    def calibration_key(self, decoding: str) -> str:
        return f"{WEIGHED} {decoding}" if self._spec.weighing else decoding

    def extract(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> list[ParsedTarget]:
        """A domain that the pointer decoder was not taught is T5's alone."""
        knows = {x: self._pointer.knows(x) for x in {request.domain for request in requests}}
        both, alone = (
            [x for x in requests if knows[x.domain] == is_known] for is_known in (True, False)
        )
        paired = iter(super().extract(both, settings) if both else ())
        written = iter(self._t5.extract(alone, settings) if alone else ())
        return [next(paired if knows[request.domain] else written) for request in requests]

    def propose(
        self, requests: Sequence[Request], settings: DecodingSettings, calibration: Calibration
    ) -> list[Candidates]:
        if not self._spec.weighing:
            return [written for written, *_ in self._read(requests, settings, calibration, beams=1)]
        return [
            self._pointer.candidates(request, reading, settings, calibration)
            if needs_context(reading.passages)
            else self._pointer.with_referents(weigh(evidence, self._spec.weighing), reading)
            for request, (evidence, reading) in zip(
                requests, self.gather(requests, settings), strict=True
            )
        ]

    def gather(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> Iterator[tuple[Evidence, Reading]]:
        # T5 is left its silence, since the pointer decoder always has a quad to offer.
        found = self._read(requests, settings, Calibration(), _POINTER_BEAMS)
        for request, (written, reading, table) in zip(requests, found, strict=True):
            generation = reading.generation
            beams = [
                (sum(x.log_probs), self._pointer.parse(x, request, reading, settings))
                for x in generation.hypotheses
            ]
            silence = generation.no_opinion_probability
            yield Evidence(written, beams, silence, table, request.domain != GENERAL), reading

    def judge(self, terms: Sequence[tuple[Request, Range]]) -> list[dict[str, float]] | None:
        return self._pointer.judge(terms)

    def _read(
        self,
        requests: Sequence[Request],
        settings: DecodingSettings,
        calibration: Calibration,
        beams: int,
    ) -> Iterator[tuple[Candidates, Reading, Candidates]]:
        for reviews in self._pointer.in_parts(requests):
            batch = [request for review in reviews for request in review]
            memories: Memories = {}
            self._encoder.memories = memories
            try:
                readings = self._pointer.read(reviews, beams)
                tables = tabled(self._network, batch, settings.normalization == "span")
            finally:
                self._encoder.memories = None
            drafts = None
            if self._t5.takes_drafts:
                drafts = Drafts(memories, list(map(self._draft, batch, readings)))
            written = self._t5.propose(batch, settings, calibration, drafts)
            yield from zip(written, readings, tables, strict=True)

    def _draft(self, request: Request, reading: Reading) -> list[int]:
        generation, request = reading.generation, request._replace(passage=reading.passages[-1])
        as_pointed = DecodingSettings(normalization="none")
        quads = self._pointer.parse(generation.hypotheses[0], request, reading, as_pointed).quads
        return draft(self._t5.verbalizer, request, quads, generation.no_opinion_probability > 0.5)


def needs_context(passages: Sequence[Passage]) -> bool:
    """Whether the last is a question or its answer, which T5 and the tables would read alone."""
    *earlier, own = passages
    is_answer = (
        any(_QUESTION.search(x.key) for x in earlier[-1:]) and len(own.words) <= _LONGEST_ANSWER
    )
    return is_answer or bool(_QUESTION.search(own.key))
