"""A quad as plain values: what is stored, read from files and passed between the steps."""

from collections.abc import Iterable
from typing import NamedTuple

Range = tuple[int, int]

ELEMENTS = ("aspect", "category", "opinion", "sentiment")
TERMS = ("aspect", "opinion")
KINDS = ("EAEO", "IAEO", "EAIO", "IAIO")


class Label(NamedTuple):
    aspect: Range | None
    category: str | None
    opinion: Range | None
    sentiment: str | None
    score: float = 1.0

    @property
    def ranges(self) -> list[Range]:
        return [term for term in (self.aspect, self.opinion) if term]

    @property
    def kind(self) -> str:
        """The paper's name for which terms are explicit (E) or implicit (I), such as "IAEO"."""
        return ("EA" if self.aspect else "IA") + ("EO" if self.opinion else "IO")

    def repeats(self, other: "Label") -> bool:
        """Whether both say the same of the same words, give or take a term's edges."""
        if (self.kind, self.category, self.sentiment) != (
            other.kind,
            other.category,
            other.sentiment,
        ):
            return False
        return all(map(overlap, self.ranges, other.ranges))

    def shift(self, by: int) -> "Label":
        aspect, category, opinion, sentiment, score = self
        return Label(
            aspect and (aspect[0] + by, aspect[1] + by),
            category,
            opinion and (opinion[0] + by, opinion[1] + by),
            sentiment,
            score,
        )


def elements_of(labels: Iterable[Label]) -> tuple[str, ...]:
    """The task that labelled data is for: the elements that it fills at least once."""
    filled = {name for label in labels for name in ELEMENTS if getattr(label, name) is not None}
    return tuple(name for name in ELEMENTS if name in filled)


def overlap(first: Range, second: Range) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def extent(ranges: Iterable[Range]) -> Range:
    starts, ends = zip(*ranges, strict=True)
    return min(starts), max(ends)
