"""Gives each quad the nearest of the user's categories."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .categories import OTHER, CategoriesSetting, parse_categories
from .encoder import encode, unit

_MIN_FIT = 0.25


def _words(label: str | None) -> str:
    return re.sub(r"[#_/]+", " ", label or "")


class Categorizer:
    def __init__(self, categories: CategoriesSetting) -> None:
        self.categories = parse_categories(categories)

    @property
    def labels(self) -> list[str]:
        """Every category that a quad can get."""
        return list(dict.fromkeys([*(category.name for category in self.categories), OTHER]))

    @cached_property
    def _centres(self) -> np.ndarray:
        texts = [[_words(c.name), c.description, *c.examples] for c in self.categories]
        return unit(np.stack([encode(each).sum(0) for each in texts]))

    def recategorize(self, quads: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Copies with a new `category`, the `model_category` and the `category_fit`."""
        if not quads:
            return []
        old = [quad.get("model_category", quad.get("category")) for quad in quads]
        heads = [q.get("aspect") or q.get("opinion") or q.get("sent") or "" for q in quads]
        pairs = [f"{q.get('aspect') or ''} {q.get('opinion') or ''}" for q in quads]
        vectors = unit(encode(heads) + encode(pairs) + 0.5 * encode([_words(c) for c in old]))
        return [
            {
                **quad,
                "category": self.categories[row.argmax()].name if row.max() >= _MIN_FIT else OTHER,
                "model_category": category,
                "category_fit": round(float(row.max().clip(0, 1)), 3),
            }
            for quad, category, row in zip(quads, old, vectors @ self._centres.T, strict=True)
        ]
