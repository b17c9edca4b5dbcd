"""A stretch of text and what was read from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ..char_quad import ELEMENTS, CharQuad, Range
from ..notes import Note


@dataclass
class Window:
    """A stretch of a Doc's characters and its quads, whose offsets count from the Doc's start."""

    start: int
    end: int
    quads: list[CharQuad] = field(default_factory=list)
    domain: str | None = None
    elements: tuple[str, ...] = ELEMENTS
    notes: list[Note] = field(default_factory=list)
    # Keeps "nobody labelled this" apart from "this holds no opinion".
    annotated: bool = True
    # Whether the user chose the domain. One that a run chose is chosen again by the next.
    domain_is_set: bool = False
    # The ISO 639 code of the language that the component found it to be in.
    lang: str | None = None

    @property
    def chars(self) -> Range:
        return self.start, self.end

    def to_plain(self) -> dict[str, Any]:
        """Its quads become rows, whose offsets count from its own start."""
        plain = {name: getattr(self, name) for name in _AS_THEY_ARE}
        return plain | {"rows": [tuple(quad.shift(-self.start)) for quad in self.quads]}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], offset: int) -> "Window":
        """`offset` moves it. A field that `plain` is too old to have gets its default."""
        window = cls(**{name: plain[name] for name in _AS_THEY_ARE if name in plain})
        window.start, window.end = window.start + offset, window.end + offset
        window.quads = [CharQuad(*row).shift(window.start) for row in plain["rows"]]
        window.elements, window.notes = tuple(window.elements), [x.copy() for x in window.notes]
        return window


_AS_THEY_ARE = [x.name for x in fields(Window) if x.name != "quads"]


def uncovered(text: str, windows: Iterable[Window]) -> Iterator[Range]:
    """The stretches of `text` with more than spaces outside the `windows`, which are in order."""
    reached = 0
    for window in [*windows, Window(len(text), len(text))]:
        if text[reached : window.start].strip():
            yield reached, window.start
        reached = max(reached, window.end)
