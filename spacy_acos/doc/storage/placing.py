"""Which stored windows belong on a Doc.

`Span.as_doc` copies all that is stored, and `Doc.from_docs` keeps no trace of where its parts
met. So a snapshot may reach over other text, and only counts where the Doc has its characters.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..char_quad import CharQuad, Range, contains, stripped
from .snapshot import Snapshot, Stored
from .window import Window

_FREE = re.compile(rb"\0+")
_Finder = Callable[[str, Stored, Range], Iterable[Window]]


def place_windows(text: str, snapshots: list[Snapshot], last: list[Snapshot]) -> list[Window]:
    """No character gets the quads of two snapshots. Those in `last` take what the others leave."""
    # A piece that was labelled again is shorter than the text that its neighbours remember.
    snapshots = sorted(snapshots, key=lambda x: (x.end - x.start, x.start))
    whole = [snapshot for snapshot in snapshots if snapshot.is_whole_in(text)]
    cut = [snapshot for snapshot in snapshots if not snapshot.is_whole_in(text)]
    taken, windows = bytearray(len(text)), []

    def mark(stretches: Iterable[Window | Snapshot], flag: bytes) -> None:
        for stretch in stretches:
            taken[stretch.start : stretch.end] = flag * (stretch.end - stretch.start)

    def place(snapshot: Snapshot, find: _Finder) -> list[Window]:
        free = _FREE.finditer(taken, max(snapshot.start, 0), max(snapshot.end, 0))
        gaps = [match.span() for match in free if not text[slice(*match.span())].isspace()]
        near = ((x, gap) for gap in gaps for x in snapshot.windows_overlapping(text, gap))
        found = [window for stored, gap in near for window in find(text, stored, gap)]
        mark(found, b"\1")
        return found

    for snapshot in whole:
        if any(taken[snapshot.start : snapshot.end]):
            windows += place(snapshot, _sure_windows) + place(snapshot, _cut_windows)
        elif snapshot.end > snapshot.start or not text:
            windows += snapshot.windows(text)
        mark([snapshot], b"\1")
    # Whole windows keep their places first: their edges show where a neighbour was cut.
    kept = [place(snapshot, _whole_windows) for snapshot in cut]
    for snapshot, places in zip(cut, kept, strict=True):
        mark(places, b"\0")
        windows += place(snapshot, _sure_windows)
    for snapshot in last:
        windows += place(snapshot, _sure_windows)
    # A cut window with no quad is the least sure to be there, and only takes what is left.
    for snapshot in (*cut, *last):
        windows += place(snapshot, _cut_windows)
    return sorted(windows, key=lambda window: window.chars)


def _whole_windows(text: str, stored: Stored, gap: Range) -> Iterator[Window]:
    """All of the window is there, but perhaps for the spaces at its edges."""
    if stored.mark.is_in(text, gap) and stored.fits(text, stored.mark.chars):
        window = stored.opened(text)
        words = stripped(text[window.start : window.end], window.start)
        has_spaces = contains(gap, window.chars) and words == stored.mark.chars
        yield _narrowed(window, window.chars if has_spaces else stored.mark.chars, window.quads)


def _cut_windows(text: str, stored: Stored, gap: Range) -> Iterator[Window]:
    """The window is there up to the gap's edge. A quad with no term may be from beyond that."""
    start, end = max(stored.mark.start, gap[0]), min(stored.mark.end, gap[1])
    chars = stripped(text[start:end], start)
    if contains(gap, stored.mark.chars) or chars[0] == chars[1] or not stored.fits(text, chars):
        return
    inside = [(quad, marks) for quad, marks in stored.marks if quad.is_within(chars)]
    if all(marks[0].is_in(text, gap) for _, marks in inside):
        yield _narrowed(stored.window, chars, [quad for quad, _ in inside])


def _matching_parts(text: str, stored: Stored, gap: Range) -> Iterator[Window]:
    """The window was cut at an unknown place, or lies on other text.

    A quad stays if its sentence is there, or both terms and all between them. One term is too
    little: "The staff was rude" and "The staff was kind" share it.
    """
    parts: dict[Range, list[CharQuad]] = defaultdict(list)
    for quad, marks in stored.marks:
        found = [x.chars for x in marks if x.is_in(text, gap) and stored.fits(text, x.chars)]
        if marks[0].chars in found and (len(found) > 1 or len(quad.ranges) > 1):
            parts[found[-1]].append(quad)
    yield from (_narrowed(stored.window, chars, kept) for chars, kept in parts.items())


def _sure_windows(text: str, stored: Stored, gap: Range) -> list[Window]:
    return (
        list(_whole_windows(text, stored, gap))
        or [window for window in _cut_windows(text, stored, gap) if window.quads]
        or list(_matching_parts(text, stored, gap))
    )


def _narrowed(window: Window, chars: Range, quads: list[CharQuad]) -> Window:
    quads = [quad for quad in quads if quad.is_within(chars)]
    return replace(window, start=chars[0], end=chars[1], quads=quads)
