"""What every engine is asked, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

# Added to a score that must not be chosen.
MASKED = -1e9

# (tokens so far, candidates) -> which candidates may come next.
Constraint = Callable[[Sequence[int], Sequence[int]], list[bool]]


@dataclass(frozen=True)
class Search:
    beams: int
    max_length: int
    end_token: int
    # The token whose probability at the first step is reported: the start of "no opinion".
    no_opinion_token: int
    # Tokens allowed beside the source's own. None allows the whole vocabulary.
    shortlist: tuple[int, ...] | None = None


class Hypothesis(NamedTuple):
    tokens: list[int]
    log_probs: list[float]
    # False where the length limit came before the end token.
    finished: bool


class Generation(NamedTuple):
    hypotheses: list[Hypothesis]
    no_opinion_probability: float

    @property
    def best(self) -> Hypothesis:
        """By mean log probability, which is how the paper's beam search ranks."""
        return max(self.hypotheses, key=lambda h: (h.finished, sum(h.log_probs) / len(h.tokens)))


class Engine(Protocol):
    def generate(
        self,
        sources: Sequence[Sequence[int]],
        search: Search,
        constraints: Sequence[Constraint] | None = None,
    ) -> list[Generation]: ...
