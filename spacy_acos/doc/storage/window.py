"""A stretch of text and what was read from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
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

    def to_plain(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "rows": [tuple(quad.shift(-self.start)) for quad in self.quads],
            "domain": self.domain,
            "elements": self.elements,
            "notes": [note.copy() for note in self.notes],
            "annotated": self.annotated,
            "domain_is_set": self.domain_is_set,
            "lang": self.lang,
        }

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], offset: int) -> "Window":
        start = plain["start"] + offset
        return cls(
            start,
            plain["end"] + offset,
            [CharQuad(*row).shift(start) for row in plain["rows"]],
            plain["domain"],
            tuple(plain["elements"]),
            [note.copy() for note in plain["notes"]],
            plain["annotated"],
            plain["domain_is_set"],
            plain.get("lang"),
        )


def uncovered(text: str, windows: Iterable[Window]) -> Iterator[Range]:
    """The stretches with more than spaces that lie outside the windows, which are in order."""
    reached = 0
    for window in [*windows, Window(len(text), len(text))]:
        if text[reached : window.start].strip():
            yield reached, window.start
        reached = max(reached, window.end)
