"""A review's plain structure, read by rule: pros and cons, ratings, tick boxes and translations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from ...doc.char_quad import Range
from ..markup import Rewritten, markup_edits
from ..normalize import Passage
from .lists import find_lists
from .marks import Layout, Side
from .placeholders import is_placeholder
from .ratings import find_ratings
from .ticks import find_ticks

__all__ = ["Layout", "Side", "find_layout", "without_skipped"]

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
                page = _shown_with_bullets(part)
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


def _shown_with_bullets(text: str) -> Rewritten:
    """Markup shows a list's item as a paragraph, which would end its heading's hold."""
    return Rewritten(text).apply(
        edit._replace(replacement="\n▪") if _LIST_ITEM.match(text, edit.start) else edit
        for edit in markup_edits(text)
    )


def _find(text: str, column: str | None) -> Layout:
    if len(text) <= _LONGEST_PLACEHOLDER and not column and is_placeholder(text, None):
        return Layout(skipped=[(0, len(text))])
    layout = Layout(skipped=_untranslated(text))
    layout.add(find_ticks(_blanked(text, layout.skipped)))
    text = _blanked(text, layout.skipped)
    layout.points += find_ratings(text)
    lists, taken = find_lists(text, column), _characters(x.chars for x in layout.points)
    lists.points = [x for x in lists.points if taken.isdisjoint(range(*x.chars))]
    layout.add(lists)
    return layout


def _untranslated(text: str) -> list[Range]:
    """All but Google's translation, which it puts before the original or after it."""
    if not (translated := _TRANSLATED.search(text)):
        return []
    if original := _ORIGINAL.search(text, translated.end()):
        return [translated.span(), (original.start(), len(text))]
    return [(0, translated.end()) if text[translated.end() :].strip() else translated.span()]


def _characters(ranges: Iterable[Range]) -> set[int]:
    return {at for chars in ranges for at in range(*chars)}


def _blanked(text: str, ranges: list[Range]) -> str:
    blank = _characters(ranges)
    return "".join(" " if at in blank else x for at, x in enumerate(text)) if blank else text


def without_skipped(passages: list[Passage], layout: Layout) -> Iterator[Passage]:
    skipped = _characters(layout.skipped)
    for passage in passages:
        start = 0
        for is_kept, run in groupby(skipped.isdisjoint(range(*x)) for x in passage.offsets):
            end = start + len(list(run))
            if is_kept:
                yield passage.part(start, end)
            start = end
