"""One text with all of its windows, and where on a Doc that text would start."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from ..char_quad import TERMS, CharQuad, Range
from .window import Window

FORMAT_VERSION = 2
_START = itemgetter("start")
_ASPECT, _OPINION = map(CharQuad._fields.index, TERMS)


def plain_snapshot(text: str, windows: Iterable[Window]) -> dict[str, Any]:
    plain = [window.to_plain() for window in sorted(windows, key=lambda w: (w.start, w.end))]
    return {
        "version": FORMAT_VERSION,
        "text": text,
        "windows": plain,
        # Bounds the search for the windows that reach into a slice.
        "longest": max((window["end"] - window["start"] for window in plain), default=0),
    }


@dataclass(frozen=True)
class Snapshot:
    """Its methods take and give the Doc's offsets. In a slice, `start` is negative."""

    start: int
    plain: Mapping[str, Any]

    @property
    def end(self) -> int:
        return self.start + len(self.plain["text"])

    def text_at(self, start: int, end: int) -> str:
        return self.plain["text"][max(start - self.start, 0) : max(end - self.start, 0)]

    def is_whole_in(self, text: str) -> bool:
        return self.start >= 0 and text.startswith(self.plain["text"], self.start)

    def windows(self) -> list[Window]:
        return [Window.from_plain(plain, self.start) for plain in self.plain["windows"]]

    def windows_overlapping(self, chars: Range) -> Iterator[Window]:
        """Without the quads that start elsewhere, as one window may hold a whole Doc's."""
        windows, (start, end) = self.plain["windows"], (edge - self.start for edge in chars)
        first = bisect_left(windows, start - self.plain["longest"], key=_START)
        for plain in windows[first : bisect_left(windows, end, key=_START)]:
            if plain["end"] > start:
                low, high = start - plain["start"], end - plain["start"]
                rows = [
                    row
                    for row in plain["rows"]
                    if not (term := row[_ASPECT] or row[_OPINION]) or low <= term[0] < high
                ]
                yield Window.from_plain({**plain, "rows": rows}, self.start)
