"""A quad as plain values: what is stored, read from files and passed between the steps."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

Range = tuple[int, int]

ELEMENTS = ("aspect", "category", "opinion", "sentiment")
TERMS = ("aspect", "opinion")
SPLITS = ("EAEO", "IAEO", "EAIO", "IAIO")


class CharQuad(NamedTuple):
    aspect: Range | None
    category: str | None
    opinion: Range | None
    sentiment: str | None
    score: float = 1.0
    # Where `category` is one of the user's own: the model's, and how well the user's fits.
    model_category: str | None = None
    category_fit: float | None = None
    # Where the aspect is implicit: the words in an earlier sentence that it stands for.
    referent: Range | None = None

    @property
    def ranges(self) -> list[Range]:
        return [term for term in (self.aspect, self.opinion) if term]

    @property
    def split(self) -> str:
        """The paper's name for which terms are explicit (E) or implicit (I), such as "IAEO"."""
        return ("EA" if self.aspect else "IA") + ("EO" if self.opinion else "IO")

    def is_within(self, chars: Range) -> bool:
        return all(contains(chars, term) for term in self.ranges)

    def repeats(self, other: "CharQuad") -> bool:
        """Whether both say the same of the same words, give or take a term's edges."""
        if (self.split, self.category, self.sentiment) != (
            other.split,
            other.category,
            other.sentiment,
        ):
            return False
        return all(map(overlap, self.ranges, other.ranges))

    def moved(self, move: Callable[[Range], Range]) -> "CharQuad":
        return self._replace(
            aspect=self.aspect and move(self.aspect),
            opinion=self.opinion and move(self.opinion),
            referent=self.referent and move(self.referent),
        )

    def shift(self, by: int) -> "CharQuad":
        return self.moved(lambda chars: (chars[0] + by, chars[1] + by))

    def resolved(self) -> "CharQuad":
        """With its referent as its aspect."""
        return self._replace(aspect=self.referent, referent=None) if self.referent else self


def elements_of(quads: Iterable[CharQuad]) -> tuple[str, ...]:
    """The task that labelled data is for: the elements that it fills at least once."""
    resolved = map(CharQuad.resolved, quads)
    filled = {name for quad in resolved for name in ELEMENTS if getattr(quad, name) is not None}
    return tuple(name for name in ELEMENTS if name in filled)


def in_text_order(quads: Iterable[CharQuad]) -> list[CharQuad]:
    """By their first term. Those with no term come last."""
    return sorted(quads, key=lambda quad: (not quad.ranges, sorted(quad.ranges)))


def stripped(text: str, start: int) -> Range:
    """Where a text that is at `start` lies without the spaces at its edges."""
    start += len(text) - len(text.lstrip())
    return start, start + len(text.strip())


def contains(outer: Range, inner: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def overlap(first: Range, second: Range) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def extent(ranges: Iterable[Range]) -> Range:
    starts, ends = zip(*ranges, strict=True)
    return min(starts), max(ends)
