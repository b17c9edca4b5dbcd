"""Gives each quad the one of the user's categories that fits it best, or OTHER."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from .categories import OTHER, CategoriesSetting, parse_categories
from .matching import Matcher
from .terms import QuadDict, model_category

LEAST_FIT = 0.5
_CHUNK = 10_000


class Categorizer:
    def __init__(self, categories: CategoriesSetting) -> None:
        self.categories = parse_categories(categories)
        # The user's own "Other" takes what fits nothing, and its name says nothing of a quad.
        spellings = (c.name for c in self.categories if c.name.upper() == OTHER)
        self._other = next(spellings, OTHER)
        self._choices = [c for c in self.categories if c.name != self._other or c.examples]

    @property
    def labels(self) -> list[str]:
        """Every category that a quad can get."""
        return list(dict.fromkeys([*(category.name for category in self.categories), self._other]))

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._choices)

    def recategorize(self, quads: Sequence[QuadDict]) -> list[dict[str, Any]]:
        """Copies with a new `category`, the `model_category` and the `category_fit`."""
        return [
            {
                **quad,
                "category": name if fit >= LEAST_FIT else self._other,
                "model_category": model_category(quad),
                "category_fit": fit,
            }
            for quad, (name, fit) in zip(quads, self.nearest(quads), strict=True)
        ]

    def nearest(self, quads: Sequence[QuadDict]) -> Iterator[tuple[str, float]]:
        """Each quad's best category, however poor, and its fit."""
        for start in range(0, len(quads), _CHUNK):
            for index, fit in zip(*self._matcher.match(quads[start : start + _CHUNK]), strict=True):
                yield self._choices[index].name, round(float(fit), 3)
