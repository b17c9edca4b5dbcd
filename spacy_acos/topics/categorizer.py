"""Gives each quad the one of the user's categories that fits it best, or OTHER."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .categories import OTHER, CategoriesSetting, Category, parse_categories
from .foreign import is_foreign_list
from .matching import UNNAMED, Fits, Matcher, chance_of
from .statements import quad_statement
from .terms import QuadDict, model_category

LEAST_FIT = 0.5
_LEAST_FIT_IF_NAMED = 0.9
# In log odds. How far below this the second category is says nothing.
_LEAST_RUNNER_UP = -2.0
_CHUNK = 10_000


class _ListRule(NamedTuple):
    """What a list adds to the log odds of a quad's best category. Chosen on dev data."""

    runner_up: float
    # For each factor of e by which the list is longer than ten.
    length: float
    examples: float
    bias: float


# A longer list leaves less out.
_WITH_LABEL = _ListRule(runner_up=0, length=0.4, examples=0.5, bias=0.6)
# With no category from the model, a quad that belongs nowhere shows by being near to several.
_WITHOUT_LABEL = _ListRule(runner_up=-0.6, length=0, examples=1.63, bias=-0.08)


class Categorizer:
    def __init__(self, categories: CategoriesSetting) -> None:
        self.categories = parse_categories(categories)
        # The user's own "Other" takes what fits nothing, and its name says nothing of a quad.
        spellings = (c.name for c in self.categories if c.name.upper() == OTHER)
        self._other = next(spellings, OTHER)
        self._choices = [c for c in self.categories if c.name != self._other or c.examples]
        self._matcher = Matcher(self._choices)

    @property
    def labels(self) -> list[str]:
        """Every category that a quad can get."""
        return list(dict.fromkeys([*(category.name for category in self.categories), self._other]))

    @cached_property
    def _is_list_foreign(self) -> bool:
        return is_foreign_list(" ".join(f"{c.name} {c.description}" for c in self._choices))

    def recategorize(self, quads: Sequence[QuadDict]) -> list[dict[str, Any]]:
        """Copies with a new `category`, the `model_category` and the `category_fit`.

        A quad that is not English says so with a `lang`, which its copy leaves out.
        """
        return [
            {
                **{field: value for field, value in quad.items() if field != "lang"},
                "category": name if fit >= LEAST_FIT else self._other,
                "model_category": model_category(quad),
                "category_fit": fit,
            }
            for quad, (name, fit) in zip(quads, self.nearest(quads), strict=True)
        ]

    def nearest(self, quads: Sequence[QuadDict]) -> Iterator[tuple[str, float]]:
        """Each quad's best category, however poor, and its fit."""
        for start in range(0, len(quads), _CHUNK):
            statements = list(map(quad_statement, quads[start : start + _CHUNK]))
            fits = self._matcher.match(statements, self._is_list_foreign)
            has_label = np.array([bool(statement.label) for statement in statements])
            chances = _fit_in_list(fits, self._choices, has_label).tolist()
            for column, chance in zip(_best_columns(fits), chances, strict=True):
                yield self._choices[column].name, round(chance, 3)


def _best_columns(fits: Fits) -> np.ndarray:
    """The most plainly named wins. One that is named in part, as "rear camera", may pass it."""
    is_partly_named = (fits.naming == UNNAMED) & (fits.share_of_name > 0)
    is_open = is_partly_named | (fits.naming == fits.naming.max(1, keepdims=True))
    return np.where(is_open, fits.log_odds, -np.inf).argmax(1)


def _fit_in_list(fits: Fits, choices: Sequence[Category], has_label: np.ndarray) -> np.ndarray:
    """From 0 to 1, whether each quad belongs in its best category rather than in OTHER."""
    ranked = np.sort(fits.log_odds)
    runner_up = ranked[:, :-1].max(1, initial=_LEAST_RUNNER_UP)
    examples = np.mean([bool(choice.examples) for choice in choices])
    with_label, without = (
        ranked[:, -1]
        + rule.runner_up * runner_up
        + rule.length * np.log(len(choices) / 10)
        + rule.examples * examples
        + rule.bias
        for rule in (_WITH_LABEL, _WITHOUT_LABEL)
    )
    chances = chance_of(np.where(has_label, with_label, without))
    return np.where(fits.naming.any(1), chances.clip(_LEAST_FIT_IF_NAMED), chances)
