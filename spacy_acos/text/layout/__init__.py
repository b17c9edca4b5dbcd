"""A review's plain structure, read by rule: pros and cons, ratings, tick boxes and translations."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from ...doc.char_quad import Range, extent
from ..markup import shown
from ..normalize import Passage
from ..rewriting import Rewritten
from .lists import find_lists
from .marks import Layout, Point, Side
from .ratings import find_ratings
from .ticks import find_ticks
from .words import is_placeholder

__all__ = ["Layout", "Point", "Side", "find_layout", "without_skipped"]

_TRANSLATED = re.compile(
    r"\((?:translated by google|von google übersetzt|übersetzt von google|traduit par google"
    r"|traduc(?:ido por|ción de) google|tradu(?:zido pel|ção d)o google|tradotto da google"
    r"|traduzione di google|vertaald door google)\)",
    re.IGNORECASE,
)
_ORIGINAL = re.compile(r"\((?:(?:texte d'|avis d')?origine(?:el)?|originale?)\)", re.IGNORECASE)
_LIST_ITEM = re.compile(r"<li\b", re.IGNORECASE)
_SPACED_MARK, _ATTACHED_MARK = re.compile(r" [.,:!?/](?: |$)"), re.compile(r"\w[.,:!?/]")
_LONGEST_PLACEHOLDER = 16


def find_layout(text: str, columns: Sequence[Side] = ()) -> Layout:
    """`columns` are the parts of the text whose side is known, in order."""
    layout, reached = Layout(), 0
    if not columns and _is_tokenised(text):
        return layout
    for chars, sentiment in [*columns, ((len(text), len(text)), None)]:
        for (start, end), side in (((reached, chars[0]), None), (chars, sentiment)):
            if (part := text[start:end]).strip():
                page = _with_bullets(shown(part), part)
                layout.add(_find(page.text, side), partial(_origin, page, start))
        reached = max(reached, chars[1])
    return layout


def _is_tokenised(text: str) -> bool:
    """As the benchmarks are. Their labels follow other rules, such as that "cons" is an opinion."""
    is_plain = text.isascii() and text.islower() and "\n" not in text
    return is_plain and bool(_SPACED_MARK.search(text)) and not _ATTACHED_MARK.search(text)


def _origin(page: Rewritten, offset: int, chars: Range) -> Range:
    start, end = page.origin(*chars)
    return start + offset, end + offset


def _with_bullets(page: Rewritten, source: str) -> Rewritten:
    """Markup shows a list's item as a paragraph, which would end its heading's hold."""
    items = {item.start() for item in _LIST_ITEM.finditer(source)}
    if not (items and page.origins):
        return page
    chars = list(page.text)
    for at, (before, origin) in enumerate(zip(page.origins, page.origins[1:], strict=False), 1):
        if origin == before and origin[0] in items:
            chars[at] = "▪"
    return page._replace(text="".join(chars))


def _find(text: str, column: str | None) -> Layout:
    if len(text) <= _LONGEST_PLACEHOLDER and not column and is_placeholder(text, None):
        return Layout(skipped=[(0, len(text))])
    layout = Layout()
    for find in (_find_original, find_ticks, find_ratings):
        found = find(text)
        layout.add(found, lambda chars: chars)
        text = _blanked(text, found.skipped)
    lists = find_lists(text, column)
    rated = _merged(extent(filter(None, point[:2])) for point in layout.points)
    lists.points = [x for x in lists.points if x.subject and not _touches(rated, x.subject)]
    layout.add(lists, lambda chars: chars)
    return layout


def _find_original(text: str) -> Layout:
    """Google puts its translation before the original, or after it."""
    if not (translated := _TRANSLATED.search(text)):
        return Layout()
    original = _ORIGINAL.search(text, translated.end())
    if original:
        return Layout(skipped=[translated.span(), (original.start(), len(text))])
    has_translation = text[translated.end() :].strip()
    return Layout(skipped=[(0, translated.end()) if has_translation else translated.span()])


def _blanked(text: str, ranges: list[Range]) -> str:
    chars = list(text) if ranges else []
    for start, end in ranges:
        chars[start:end] = " " * (end - start)
    return "".join(chars) or text


def _touches(ranges: Sequence[Range], chars: Range) -> bool:
    """The ranges are in order, and do not overlap."""
    at = bisect_left(ranges, (chars[1],))
    return at > 0 and ranges[at - 1][1] > chars[0]


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for chars in sorted(ranges):
        merged.append(
            extent([merged.pop(), chars]) if merged and chars[0] < merged[-1][1] else chars
        )
    return merged


def without_skipped(passages: list[Passage], layout: Layout) -> Iterator[Passage]:
    is_skipped = partial(_touches, _merged(layout.skipped))
    for passage in passages:
        start = 0
        for skips, run in groupby(passage.offsets, is_skipped):
            end = start + len(list(run))
            if not skips:
                yield passage.part(start, end)
            start = end
