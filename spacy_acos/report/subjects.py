"""What is counted: all complaints, all praise, and each side of a topic, point or category."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..doc.display.tone import tones
from ..topics.requests import Wish, find_requests
from .reviews import Review
from .wording import VAGUE_CATEGORIES, category_name

POLARITIES = ("negative", "positive", "neutral")
REQUEST = "request"
# Sentences of about this many characters read well as quotes.
_QUOTABLE = range(16, 140)


class Opinions:
    """Every quad of the reviews that were read, with lists that say more about each.

    What a review asks for stands among them as a further quad, whose polarity is REQUEST.
    """

    def __init__(self, reviews: Sequence[Review]) -> None:
        self.quads: list[dict[str, Any]] = []
        self.reviews: list[int] = []
        # For a quad that is only the model's reading of a request, the place of that request.
        self.asking: dict[int, int] = {}
        for place, review in enumerate(reviews):
            if review.is_read:
                self._add(place, review)
        self.sentiments = [quad.get("sentiment") or "" for quad in self.quads]
        polarities = tones(set(self.sentiments))
        self.polarities = [
            REQUEST if REQUEST in quad else polarities[sentiment]
            for quad, sentiment in zip(self.quads, self.sentiments, strict=True)
        ]
        self.labels = [quad.get("category") or "" for quad in self.quads]
        names = {label: category_name(label) for label in set(self.labels)}
        self.categories = [names[label] for label in self.labels]

    def _add(self, place: int, review: Review) -> None:
        first = len(self.quads)
        self.quads += review.quads
        for request in find_requests(review.text):
            start, end = request.whole
            for at, quad in enumerate(review.quads, first):
                if (
                    quad.get("opinion")
                    and quad["opinion_start"] < end > start < quad["opinion_end"]
                ):
                    self.asking[at] = len(self.quads)
            self.quads.append(_as_quad(request, review))
        self.reviews += [place] * (len(self.quads) - first)

    def clearest_first(self, members: Sequence[int]) -> list[int]:
        def rank(at: int) -> tuple[Any, ...]:
            quad = self.quads[at]
            lacks = (
                not quad.get("opinion"),
                len(quad["sent"]) not in _QUOTABLE,
                not quad.get("aspect"),
            )
            return *lacks, -(quad.get("score") or 1)

        return sorted(members, key=rank)

    def reviews_of(self, members: Sequence[int]) -> np.ndarray:
        return np.unique(np.array([self.reviews[at] for at in members], dtype=int))


def _as_quad(request: Wish, review: Review) -> dict[str, Any]:
    return {
        REQUEST: True,
        "lang": review.cells.get("acos_lang"),
        "opinion": review.text[slice(*request.wanted)],
        "opinion_start": request.whole[0],
        "opinion_end": request.whole[1],
        "sent": review.text[slice(*request.sentence)],
        "sent_start": request.sentence[0],
        "sent_end": request.sentence[1],
    }


@dataclass(eq=False)
class Subject:
    kind: Literal["all", "topic", "point", "category", "asked"]
    name: str | None
    polarity: str
    # Places in `Opinions.quads`, the best to quote first.
    members: list[int]
    # Each review once, however often it says the same.
    reviews: np.ndarray
    is_vague: bool = False
    is_new: bool = False
    # A topic has points, and a point has the name of its topic.
    points: list["Subject"] = field(default_factory=list)
    topic: str | None = None


def whole_subject(opinions: Opinions, polarity: str) -> Subject:
    members = [at for at, found in enumerate(opinions.polarities) if found == polarity]
    return Subject("all", None, polarity, members, opinions.reviews_of(members))


def category_subjects(opinions: Opinions) -> list[Subject]:
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at in opinions.clearest_first(range(len(opinions.quads))):
        if opinions.categories[at]:
            members[opinions.categories[at], opinions.polarities[at]].append(at)
    return largest_first(
        [
            Subject("category", name, side, at, opinions.reviews_of(at), name in VAGUE_CATEGORIES)
            for (name, side), at in members.items()
        ]
    )


def largest_first(subjects: list[Subject]) -> list[Subject]:
    return sorted(subjects, key=lambda s: (-len(s.reviews), s.name, s.polarity))
