"""Which stored windows belong on a Doc.

`Span.as_doc` copies all that is stored, and `Doc.from_docs` keeps no trace of where its parts
met. So a snapshot may reach over other text, and only counts where the Doc has its characters.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..char_quad import CharQuad, Range, contains, extent, stripped
from .snapshot import Snapshot
from .window import Window

_FREE = re.compile(rb"\0+")
_SENTENCE_EDGE = re.compile(r"^|[.!?…](?=\s)|[。！？\n]|\Z")
_Finder = Callable[[str, Snapshot, Range], Iterable[Window]]


def place_windows(text: str, snapshots: list[Snapshot], last: list[Snapshot]) -> list[Window]:
    """No character gets the quads of two snapshots. Those in `last` take what the others leave."""
    # A piece that was labelled again is shorter than the text that its neighbours remember.
    snapshots = sorted(
        snapshots, key=lambda snapshot: (snapshot.end - snapshot.start, snapshot.start)
    )
    whole = [snapshot for snapshot in snapshots if snapshot.is_whole_in(text)]
    cut = [snapshot for snapshot in snapshots if not snapshot.is_whole_in(text)]
    taken, windows = bytearray(len(text)), []

    def mark(stretches: Iterable[Window | Snapshot], flag: bytes) -> None:
        for stretch in stretches:
            taken[stretch.start : stretch.end] = flag * (stretch.end - stretch.start)

    def place(snapshot: Snapshot, find: _Finder) -> list[Window]:
        free = _FREE.finditer(taken, max(snapshot.start, 0), max(snapshot.end, 0))
        gaps = [match.span() for match in free if not text[slice(*match.span())].isspace()]
        found = [window for gap in gaps for window in find(text, snapshot, gap)]
        mark(found, b"\1")
        return found

    for snapshot in whole:
        if any(taken[snapshot.start : snapshot.end]):
            windows += place(snapshot, _all_windows)
        elif snapshot.end > snapshot.start or not text:
            windows += snapshot.windows()
        mark([snapshot], b"\1")
    # Whole windows keep their places first: their edges show where a neighbour was cut.
    kept = [place(snapshot, _whole_windows) for snapshot in cut]
    for snapshot, places in zip(cut, kept, strict=True):
        mark(places, b"\0")
        windows += place(snapshot, _all_windows)
    for snapshot in last:
        windows += place(snapshot, _all_windows)
    return sorted(windows, key=lambda window: (window.start, window.end))


def _whole_windows(text: str, snapshot: Snapshot, gap: Range) -> Iterator[Window]:
    for window in snapshot.windows_overlapping(gap):
        if found := _as_whole(text, snapshot, gap, window):
            yield found


def _all_windows(text: str, snapshot: Snapshot, gap: Range) -> Iterator[Window]:
    for window in snapshot.windows_overlapping(gap):
        found = _as_whole(text, snapshot, gap, window) or _as_cut(text, snapshot, gap, window)
        yield from [found] if found else _matching_parts(text, snapshot, gap, window)


def _as_whole(text: str, snapshot: Snapshot, gap: Range, window: Window) -> Window | None:
    """All of the window is there, but perhaps for the spaces at its edges."""
    whole = (window.start, window.end)
    for chars in (whole, stripped(snapshot.text_at(*whole), window.start)):
        if _matches(text, snapshot, gap, chars):
            return _narrowed(window, chars, window.quads)
    return None


def _as_cut(text: str, snapshot: Snapshot, gap: Range, window: Window) -> Window | None:
    """The window is there up to the gap's edge. A quad with no term may be from beyond that."""
    start, end = max(window.start, gap[0]), min(window.end, gap[1])
    chars = stripped(text[start:end], start)
    if not _matches(text, snapshot, gap, chars):
        return None
    return _narrowed(window, chars, [quad for quad in window.quads if quad.ranges])


def _matching_parts(text: str, snapshot: Snapshot, gap: Range, window: Window) -> Iterator[Window]:
    """The window was cut at an unknown place, or lies on other text.

    A quad stays if its sentence is there, or both terms and all between them. One term is too
    little: "The staff was rude" and "The staff was kind" share it.
    """
    termed = (x for x in window.quads if x.ranges and x.is_within((window.start, window.end)))
    quads = [quad for quad in termed if _matches(text, snapshot, gap, extent(quad.ranges))]
    if not quads:
        return
    original = snapshot.text_at(window.start, window.end)
    edges = [window.start + match.end() for match in _SENTENCE_EDGE.finditer(original)]
    parts: dict[Range, list[CharQuad]] = defaultdict(list)
    for quad in quads:
        terms = extent(quad.ranges)
        start, end = edges[bisect_right(edges, terms[0]) - 1], edges[bisect_left(edges, terms[1])]
        sentence = extent([stripped(snapshot.text_at(start, end), start), terms])
        if _matches(text, snapshot, gap, sentence):
            parts[sentence].append(quad)
        elif len(quad.ranges) > 1:
            parts[terms].append(quad)
    yield from (_narrowed(window, chars, kept) for chars, kept in parts.items())


def _matches(text: str, snapshot: Snapshot, gap: Range, chars: Range) -> bool:
    start, end = chars
    if start == end or not contains(gap, chars) or text[start:end] != snapshot.text_at(start, end):
        return False
    # "Good" is not the start of "Goodbye".
    return all(
        not text[min(edge, beside) : max(edge, beside) + 1].isalnum()
        or text[beside] == snapshot.text_at(beside, beside + 1)
        for edge, beside in ((start, start - 1), (end - 1, end))
        if gap[0] <= beside < gap[1]
    )


def _narrowed(window: Window, chars: Range, quads: list[CharQuad]) -> Window:
    quads = [quad for quad in quads if quad.is_within(chars)]
    return replace(window, start=chars[0], end=chars[1], quads=quads)
