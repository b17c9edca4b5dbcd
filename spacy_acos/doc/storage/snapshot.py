"""All the windows of one text, and where on a Doc that text would start."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, NamedTuple

from ..char_quad import CharQuad, Range, extent, stripped
from .checksums import Mark, Outline, checksum, seal, unseal
from .window import Window

FORMAT_VERSION = 3
_START = itemgetter("start")
_SENTENCE_EDGE = re.compile(r"^|[.!?…](?=\s)|[。！？\n]|\Z")


def plain_snapshot(text: str, windows: Iterable[Window]) -> dict[str, Any]:
    plain = [_marked(text, window) for window in sorted(windows, key=lambda x: x.chars)]
    return {
        "version": FORMAT_VERSION,
        "length": len(text),
        "checksum": checksum(text),
        "windows": plain,
        # Bounds the search for the windows that reach into a slice.
        "longest": max((window["end"] - window["start"] for window in plain), default=0),
    }


def _marked(text: str, window: Window) -> dict[str, Any]:
    whole = text[window.start : window.end]
    edges = [window.start + match.end() for match in _SENTENCE_EDGE.finditer(whole)]
    words = stripped(whole, window.start)

    def marks(quad: CharQuad) -> list[tuple[Any, ...]]:
        """Of its terms with all between them, and of its sentence if the window has more."""
        if not (quad.ranges and quad.is_within(window.chars)):
            return []
        terms = extent(quad.ranges)
        start, end = edges[bisect_right(edges, terms[0]) - 1], edges[bisect_left(edges, terms[1])]
        sentence = extent([stripped(text[start:end], start), terms])
        return [
            tuple(Mark.of(text, x)) for x in ([terms] if sentence == words else [terms, sentence])
        ]

    # Each runs up to the window. With the window's own words, a slice could work out the rest.
    starts = sorted({quad.referent[0] for quad in window.quads if quad.referent})
    referents = (Mark.of(text, stripped(text[x : window.start], x)) for x in starts)
    return {
        **window.to_plain(),
        **seal(window.notes, whole.strip()),
        "mark": tuple(Mark.of(text, words)),
        "outline": tuple(Outline.of(whole.strip())),
        "marks": list(map(marks, window.quads)),
        "referents": list(map(tuple, referents)),
    }


class Stored(NamedTuple):
    """A window that may not be on the Doc's text. It has only the notes that quote no words."""

    window: Window
    # Of the window without the spaces at its edges.
    mark: Mark
    # For each quad that has a term: the mark of its terms, and perhaps that of its sentence.
    marks: list[tuple[CharQuad, list[Mark]]]
    plain: Mapping[str, Any]

    def opened(self, text: str) -> Window:
        return replace(self.window, notes=unseal(self.plain, text[slice(*self.mark.chars)]))

    def fits(self, text: str, chars: Range) -> bool:
        return Outline(*self.plain["outline"]).fits(text[slice(*chars)], chars[0] - self.mark.start)


@dataclass(frozen=True)
class Snapshot:
    """Its methods take and give the Doc's offsets. In a slice, `start` is negative."""

    start: int
    plain: Mapping[str, Any]

    @property
    def end(self) -> int:
        return self.start + self.plain["length"]

    def is_whole_in(self, text: str) -> bool:
        is_inside = self.start >= 0 and self.end <= len(text)
        return is_inside and checksum(text[self.start : self.end]) == self.plain["checksum"]

    def windows(self, text: str) -> Iterator[Window]:
        """Of a snapshot that is whole in `text`."""
        for plain in self.plain["windows"]:
            window = Window.from_plain(plain, self.start)
            window.notes = unseal(plain, text[window.start : window.end].strip())
            yield window

    def windows_overlapping(self, text: str, chars: Range) -> Iterator[Stored]:
        """Without the quads that start elsewhere, as one window may hold a whole Doc's."""
        windows, (start, end) = self.plain["windows"], (edge - self.start for edge in chars)
        first = bisect_left(windows, start - self.plain["longest"], key=_START)
        for plain in windows[first : bisect_left(windows, end, key=_START)]:
            if plain["end"] > start:
                rows = zip(plain["rows"], plain["marks"], strict=True)
                near = [(row, x) for row, x in rows if not x or start <= x[0][0] < end]
                window = Window.from_plain({**plain, "rows": [row for row, _ in near]}, self.start)
                referents = map(self._mark, plain.get("referents", ()))
                kept = {mark.start for mark in referents if mark.is_in(text, (0, len(text)))}
                window.quads = [
                    x if x.referent and x.referent[0] in kept else x._replace(referent=None)
                    for x in window.quads
                ]
                pairs = zip(window.quads, near, strict=True)
                marks = [(quad, list(map(self._mark, x))) for quad, (_, x) in pairs if x]
                yield Stored(window, self._mark(plain["mark"]), marks, plain)

    def _mark(self, stored: Sequence[Any]) -> Mark:
        start, end, *others = stored
        return Mark(start + self.start, end + self.start, *others)
