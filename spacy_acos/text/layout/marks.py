"""What a review's layout says about its parts. Ranges count characters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...doc.char_quad import Range, extent

POSITIVE, NEUTRAL, NEGATIVE = "positive", "neutral", "negative"


class Side(NamedTuple):
    """Text that stands under a heading, behind a sign, or in a column of pros or cons."""

    chars: Range
    sentiment: str


class LayoutPoint(NamedTuple):
    """An opinion that the layout gives, whether or not the model sees it.

    A list's item has no `opinion`, and a ticked box has no `sentiment`. A rating has both.
    """

    subject: Range | None
    opinion: Range | None
    sentiment: str | None

    @property
    def chars(self) -> Range:
        return extent(filter(None, (self.subject, self.opinion)))


@dataclass
class Layout:
    # Headings, placeholders, unticked boxes, and the original of a translation.
    skipped: list[Range] = field(default_factory=list)
    sides: list[Side] = field(default_factory=list)
    points: list[LayoutPoint] = field(default_factory=list)

    def add(self, other: "Layout", move: Callable[[Range], Range] = lambda x: x) -> None:
        self.skipped += [move(chars) for chars in other.skipped if chars[0] < chars[1]]
        self.sides += [Side(move(chars), sentiment) for chars, sentiment in other.sides]
        self.points += [
            LayoutPoint(subject and move(subject), opinion and move(opinion), sentiment)
            for subject, opinion, sentiment in other.points
        ]
