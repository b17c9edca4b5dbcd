"""One verdict for each category of a review, and one for the whole of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ..doc.display.tone import tones
from ..errors import AcosError
from .results import input_names

OVERALL = "overall"
# The data sets' names for praise and complaint at once.
_BOTH = ("conflict", "mixed")

Quads = Iterable[Mapping[str, Any]]


class Verdicts:
    """Shown every quad first, since the columns and the scale of the sentiments depend on all."""

    def __init__(self, listed: Iterable[str] = ()) -> None:
        self._categories = list(listed)
        self._tones: dict[str | None, str] = {}

    def add(self, quads: Quads) -> None:
        labels = {(quad.get("category"), quad.get("sentiment")) for quad in quads}
        self._categories += sorted({name for name, _ in labels if name} - {*self._categories})
        self._tones = tones([*self._tones, *(sentiment for _, sentiment in labels)])

    def columns(self, reserved: Collection[str]) -> list[str]:
        """A category with a reserved name gets `category_` before it."""
        if list(self._tones) == [None]:
            raise AcosError("These quads have no sentiment, so they give no verdicts.")
        return [OVERALL, *input_names(self._categories, {*reserved, OVERALL}, "category_").values()]

    def of(self, quads: Quads) -> list[str | None]:
        """A value for each of the columns."""
        found: dict[str | None, set[str]] = defaultdict(set)
        for quad in quads:
            if sentiment := quad.get("sentiment"):
                is_both = sentiment.lower() in _BOTH
                found[quad.get("category")].update(
                    ("positive", "negative") if is_both else [self._tones[sentiment]]
                )
        whole = set().union(*found.values())
        return [_verdict(whole), *(_verdict(found.get(name, set())) for name in self._categories)]


def _verdict(found: set[str]) -> str | None:
    leaning = found - {"neutral"}
    return "mixed" if len(leaning) > 1 else next(iter(leaning or found), None)
