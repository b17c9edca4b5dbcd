"""Gives each quad the one of the user's categories that fits it best, or OTHER."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..text.language import foreign_language
from .categories import OTHER, CategoriesSetting, parse_categories
from .encoder import encode
from .foreign import IN_ENGLISH, encode_as_english
from .matching import Matcher
from .terms import QuadDict, is_foreign, model_category
from .words import tokens

LEAST_FIT = 0.5
_CHUNK = 10_000


class Categorizer:
    def __init__(self, categories: CategoriesSetting) -> None:
        self.categories = parse_categories(categories)
        # The user's own "Other" takes what fits nothing, and its name says nothing of a quad.
        spellings = (c.name for c in self.categories if c.name.upper() == OTHER)
        self._other = next(spellings, OTHER)
        self._choices = [c for c in self.categories if c.name != self._other or c.examples]
        self._matchers: dict[bool, Matcher] = {}

    @property
    def labels(self) -> list[str]:
        """Every category that a quad can get."""
        return list(dict.fromkeys([*(category.name for category in self.categories), self._other]))

    @cached_property
    def _is_list_foreign(self) -> bool:
        """The detector needs some length, and alone would take "pizza, pasta" for Italian."""
        from wordninja import split

        words = tokens(" ".join(f"{c.name} {c.description}" for c in self._choices))
        words = [word for word in words if word.isalpha()]
        if sum(word in IN_ENGLISH for word in set(words)) > 1:
            return True
        strange = [word for word in words if split(word) != [word]]
        return 3 * len(strange) >= len(words) and bool(foreign_language(" ".join(words * 4)))

    def _matcher(self, is_multilingual: bool) -> Matcher:
        if is_multilingual not in self._matchers:
            reader = encode_as_english if is_multilingual else encode
            self._matchers[is_multilingual] = Matcher(self._choices, reader)
        return self._matchers[is_multilingual]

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
            chunk = quads[start : start + _CHUNK]
            foreign = [self._is_list_foreign or is_foreign(quad) for quad in chunk]
            matches = {}
            for side in set(foreign):
                chosen = [quad for quad, at in zip(chunk, foreign, strict=True) if at == side]
                matches[side] = zip(*self._matcher(side).match(chosen), strict=True)
            for side in foreign:
                index, fit = next(matches[side])
                yield self._choices[index].name, round(float(fit), 3)
