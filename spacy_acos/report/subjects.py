"""What is counted: all complaints, all praise, each theme, and each category on either side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..doc.display.tone import tones
from .labels import VAGUE_CATEGORIES, category_name
from .reviews import Review

POLARITIES = ("negative", "positive", "neutral")
# Sentences of about this many characters read well as quotes.
_QUOTABLE = range(16, 200)


class Opinions:
    """Every quad of every review, with lists that say more about each."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        self.quads = [quad for review in reviews for quad in review.quads]
        self.reviews = [place for place, review in enumerate(reviews) for _ in review.quads]
        self.sentiments = [quad.get("sentiment") or "" for quad in self.quads]
        polarities = tones(set(self.sentiments))
        self.polarities = [polarities[sentiment] for sentiment in self.sentiments]
        labels = [quad.get("category") or "" for quad in self.quads]
        names = {label: category_name(label) for label in set(labels)}
        self.categories = [names[label] for label in labels]


@dataclass(eq=False)
class Subject:
    kind: Literal["all", "theme", "category"]
    name: str | None
    polarity: str
    # Places in `Opinions.quads`, the best to quote first.
    members: list[int]
    # Each review once, however often it says the same.
    reviews: np.ndarray
    is_vague: bool = False


def whole_subject(opinions: Opinions, polarity: str) -> Subject:
    members = [at for at, found in enumerate(opinions.polarities) if found == polarity]
    return Subject("all", None, polarity, members, _reviews_of(members, opinions))


def category_subjects(opinions: Opinions) -> list[Subject]:
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    scores = [quad.get("score") or 0 for quad in opinions.quads]
    for at in sorted(range(len(scores)), key=lambda at: -scores[at]):
        if opinions.categories[at]:
            members[opinions.categories[at], opinions.polarities[at]].append(at)
    return _largest_first(
        [
            _subject("category", name, polarity, found, opinions, name in VAGUE_CATEGORIES)
            for (name, polarity), found in members.items()
        ]
    )


def theme_subjects(opinions: Opinions) -> list[Subject]:
    """Raises EncoderUnavailable where the sentence encoder cannot be fetched."""
    if not opinions.quads:
        return []
    from ..topics.themes import find_themes

    subjects = _largest_first(
        [
            _subject("theme", theme.name, theme.polarity, theme.members, opinions, theme.is_vague)
            for theme in find_themes(opinions.quads, opinions.reviews, opinions.polarities)
        ]
    )
    # Links and findings know a theme by its name.
    taken: set[str | None] = set()
    for subject in subjects:
        name, number = subject.name, 1
        while subject.name in taken:
            number += 1
            subject.name = f"{name} ({number})"
        taken.add(subject.name)
    return subjects


def _subject(
    kind: Literal["theme", "category"],
    name: str,
    polarity: str,
    members: Sequence[int],
    opinions: Opinions,
    is_vague: bool,
) -> Subject:
    quotable_first = sorted(map(int, members), key=lambda at: not _is_quotable(opinions.quads[at]))
    return Subject(kind, name, polarity, quotable_first, _reviews_of(members, opinions), is_vague)


def _is_quotable(quad: dict[str, Any]) -> bool:
    return len(quad["sent"]) in _QUOTABLE


def _reviews_of(members: Sequence[int], opinions: Opinions) -> np.ndarray:
    return np.unique(np.array([opinions.reviews[at] for at in members], dtype=int))


def _largest_first(subjects: list[Subject]) -> list[Subject]:
    return sorted(subjects, key=lambda subject: (-len(subject.reviews), subject.name))
