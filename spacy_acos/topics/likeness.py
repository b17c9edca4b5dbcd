"""How alike phrases are, in English or across languages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .encoder import encode
from .foreign import encode_foreign
from .words import is_chinese

# The least cosine between two phrases that mean the same. It suits both encoders.
_ALIKE = 0.8
# Chinese words for quite different things are nearer than that to each other.
_MORE_FOR_CHINESE = 0.09


class Phrase(NamedTuple):
    text: str
    is_foreign: bool = False


class Likeness:
    """It keeps the vectors, since the same phrases come up again and again."""

    def __init__(self) -> None:
        self._vectors: dict[Phrase, np.ndarray] = {}

    def __call__(self, phrases: Sequence[Phrase], others: Sequence[Phrase]) -> np.ndarray:
        """Above 0 where two mean the same, and the more so the nearer they are."""
        sides = np.logical_or.outer(*([p.is_foreign for p in x] for x in (phrases, others)))
        margins = np.zeros(sides.shape, dtype=np.float32)
        for side in (False, True):
            if (sides == side).any():
                cosines = self._encode(phrases, side) @ self._encode(others, side).T
                np.copyto(margins, cosines - _ALIKE, where=sides == side)
        chinese = np.logical_and.outer(
            *([is_chinese(p.text) for p in x] for x in (phrases, others))
        )
        return np.subtract(margins, _MORE_FOR_CHINESE, out=margins, where=chinese)

    def _encode(self, phrases: Sequence[Phrase], is_foreign: bool) -> np.ndarray:
        keys = [Phrase(phrase.text, is_foreign) for phrase in phrases]
        if new := [key for key in keys if key not in self._vectors]:
            vectors = (encode_foreign if is_foreign else encode)([key.text for key in new])
            self._vectors.update(zip(new, vectors.astype(np.float16), strict=True))
        return np.array([self._vectors[key] for key in keys], dtype=np.float32)
