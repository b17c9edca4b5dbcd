"""How one model's sources and targets are spelled, in characters and in tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from math import exp

from ...doc.char_quad import Range
from ...formats import create_format
from ...formats.codec import Codec, ParsedTarget
from ..extractor import Request
from ..generation import Hypothesis, Search
from ..spec import ModelSpec
from .spelling import Speller
from .tokenizer import Tokenizer


class Verbalizer:
    def __init__(self, spec: ModelSpec, tokenizer: Tokenizer) -> None:
        self.spec, self.tokenizer = spec, tokenizer
        self._formats = [create_format(config) for config in spec.formats]
        self._codecs = {
            (domain, view): Codec(format, scheme, tokenizer.spell)
            for domain, scheme in spec.domains.items()
            for view, format in enumerate(self._formats)
        }

    def codec(self, domain: str, view: int = 0) -> Codec:
        self.spec.check_domain(domain)
        return self._codecs[domain, view]

    def respell(self, requests: Sequence[Request]) -> list[Request]:
        return [x._replace(passage=x.passage.respell(self._spell)) for x in requests]

    def _spell(self, word: str) -> str:
        return self.tokenizer.spell(self._speller.mend(word) if self.spec.mends_spelling else word)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.spec.domain_words, self.tokenizer.is_piece)

    def source(self, request: Request, view: int = 0) -> str:
        return self.spec.prompt(request.domain, view) + request.passage.text

    def parse(
        self, hypothesis: Hypothesis, request: Request, normalization: str, view: int = 0
    ) -> ParsedTarget:
        """A quad's score is the product of its tokens' probabilities."""
        pieces = list(map(self.tokenizer.piece, hypothesis.tokens))
        text = "".join(pieces)
        ends = list(accumulate(map(len, pieces), initial=len(text.lstrip()) - len(text)))[1:]

        def probability(chars: Range) -> float:
            first = bisect_right(ends, chars[0]) if chars[0] else 0
            return exp(sum(hypothesis.log_probs[first : bisect_left(ends, chars[1]) + 1]))

        return self.codec(request.domain, view).read(
            text.strip(),
            request.passage,
            normalization=normalization,
            probability=probability,
            truncated=not hypothesis.finished,
        )

    def search(self, beams: int, shortlisted: bool) -> Search:
        return Search(
            beams=beams,
            max_length=self.spec.max_target_length,
            end_token=self.tokenizer.end,
            no_opinion_token=self._no_opinion_token,
            shortlist=self.shortlist if shortlisted else None,
        )

    @cached_property
    def _no_opinion_token(self) -> int:
        return self.tokenizer.encode([getattr(self._formats[0], "empty", "")])[0][0]

    @cached_property
    def shortlist(self) -> tuple[int, ...] | None:
        """All the tokens that a target can hold beside its source's. None if that is not known."""
        words: set[str] = set()
        for codec in self._codecs.values():
            fixed = codec.fixed_words()
            if fixed is None:
                return None
            words.update(fixed)
        return tuple(sorted({token for ids in self.tokenizer.encode([*words]) for token in ids}))
