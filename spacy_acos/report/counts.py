"""Numbers of reviews: in the whole file, and in each group or period."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .reviews import Review
from .subjects import Subject

# With fewer reviews than this, a share is not shown and nothing is compared.
LEAST_REVIEWS = 10


class Count(NamedTuple):
    reviews: int
    out_of: int

    @property
    def share(self) -> float:
        return self.reviews / self.out_of


class Partition:
    """The reviews that were read, sorted into the groups of a column or into periods."""

    def __init__(self, places: Sequence[int], size: int, reviews: Sequence[Review]) -> None:
        is_read = np.array([review.is_read for review in reviews], dtype=bool)
        self.places = np.where(is_read, np.array(places, dtype=int), -1)
        self.sizes = np.bincount(self.places[self.places >= 0], minlength=size)

    def tally(self, subject: Subject) -> np.ndarray:
        places = self.places[subject.reviews]
        return np.bincount(places[places >= 0], minlength=len(self.sizes))


def count_repeats(reviews: Sequence[Review]) -> int:
    """Two people can both write "Great!". A long text twice is one review that was copied."""
    texts = [review.text for review in reviews if len(review.text) >= 100]
    return len(texts) - len(set(texts))
