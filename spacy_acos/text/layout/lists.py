"""Pros and cons: the headings and signs that give text a side, and the items on each side."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from ...doc.char_quad import Range, stripped
from ..sentences import LINE, sentence_ranges
from .lexicon import Certainty, Heading, heading_of, plain_words, word_set
from .marks import NEGATIVE, POSITIVE, Layout, LayoutPoint, Side
from .placeholders import denial_in

_RULE = re.compile(r"[-–—=_*~#]{3,}")
_BULLET = regex.compile(
    r"""(?:
        (?P<mixed>[(\[]?(?:\+\ ?/?\ ?-|-/\+|±)[)\]]?)
      | (?P<positive>[(\[]\+[)\]]|\+ve\b|\++(?![\d+])|[➕👍✅✔✓😊🙂😀]|:-?\))
      | (?P<negative>[(\[][-–−][)\]]|-ve\b|[-–—−]{1,3}+(?![\d>-])|[➖👎❌✖✗✘☹🙁😞]|:-?\()
      | [*•·・▪◦●‣>♥]+ | \(?\d{1,2}[.)](?!\d)
    )[\p{Emoji_Modifier}\ufe0f]*+:?\s*+""",
    regex.VERBOSE,
)
# Where a label may end, and where one may start inside a line.
_LABEL_END = re.compile(r"[:：](?![/\d])|\?|(?<=\s)[-–—·=]+(?=\s|$)|(?<=\w)[-–—]+(?=\s|$)|$")
_LABEL_START = re.compile(r".*[.!?;|:：。！；]\s*", re.DOTALL)
_LAST_WORD = re.compile(r"(?:\b(?i:the|and) )?\w+\s*$")
_AFTER_HEADING = re.compile(r"(?:[\s:*_=#~]|[-–—]+(?=\s|$))*")
_LONGEST_LABEL, _LONGEST_TITLE = 100, 7
_SUMMING_UP = re.compile(
    r"\W*(?:overall|otherwise|all in all|in (?:conclusion|summary|short)|bottom line|tl;? ?dr"
    r"|(?:final |my |the )?(?:verdict|conclusion|summary|thoughts)\b(?! \w)|to sum|that said|anyway"
    r"|other than that|apart from that|despite (?:this|that|these)|advice to|fazit|insgesamt"
    r"|(?:edit|update|comments?|notes?|tips?|rating|p\.?s\.?) ?:|ansonsten|en résumé|bref|au final"
    r"|en resumen|en general|conclusi[oó]ne?|no geral|resumindo|kortom"
    r"|итог|вывод|комментарий|в целом)(?:\b|(?<=:))|总之|总体|总结",
    re.IGNORECASE,
)
_ITEM_BREAK = re.compile(r"(?<!\d),|,(?!\d)|[;，、；•|]|\s[/+]\s")
_ASIDE_START = re.compile(r"\s[-–—]\s|[!(]|\.\.|\s(?=but\b|except|apart from|other than)")
_EXCEPTION = re.compile(r"\W*(?:but|except|apart|other|just|only|maybe|perhaps)\b", re.IGNORECASE)
_AND = re.compile(r"\s(?:and|&|und|et|y|e|en|и)\s")
_EDGES = regex.compile(r"[\s\p{P}\p{S}]*+(?P<item>.*[^\s\p{P}\p{S}])", regex.DOTALL)
_LONGEST_ITEM, _LONGEST_UNSPACED_ITEM = 6, 40
# With one of these it is a clause, which the model reads well enough.
_CLAUSE_WORDS = word_set(
    """is are was were isnt wasnt werent be been has have had will would could should we you they
    this while if when ist sind waren wir était étaient sont nous está estaba era fue foi"""
)
# Alone between commas, these are no items.
_ASIDES = word_set(
    """also however but well honestly sadly unfortunately personally actually again overall
    otherwise though too etc yes so ok oh really obviously basically especially plus first firstly
    secondly finally lastly weirdly i suppose guess think mean imo tbh sorry thanks thank you for me
    of course to be honest see above below same as leider at all usw"""
)


class _Part(NamedTuple):
    """A line, or as much of one as lies between headings."""

    start: int
    end: int
    # The heading or the bullet before it.
    lead: Range
    heading: Heading | None = None
    # The sentiment of a + or -, "mixed" for both, and "" for another bullet.
    sign: str | None = None
    follows_gap: bool = False

    @property
    def is_empty(self) -> bool:
        return self.start >= self.end


def find_lists(text: str, column: str | None) -> Layout:
    """`column` is the side of the whole text, where it has one."""
    layout, parts = Layout(), _parts(text)
    for part, sentiment in zip(parts, _sentiments(text, parts, column), strict=True):
        if part.heading or (sentiment and part.sign is not None):
            layout.skipped.append(part.lead)
        if sentiment and not part.is_empty:
            _add_side(layout, text, part, sentiment, is_whole=sentiment == column)
    return layout


def _parts(text: str) -> list[_Part]:
    lines = [line.span() for line in LINE.finditer(text) if not _RULE.fullmatch(line[0])]
    found = [list(_headings(text, *line)) for line in lines]
    sides = {heading.sentiment for line in found for _, heading, _ in line}
    parts, reached = [], 0
    for at, (start, end) in enumerate(lines):
        has_more = at + 1 < len(lines)
        is_over_list = has_more and _BULLET.match(text, lines[at + 1][0])
        headings = [
            (chars, heading)
            for chars, heading, is_sure in found[at]
            if is_sure or len(sides) > 1 or (is_over_list and text[end - 1] == ":")
        ]
        follows_gap = len(re.findall(r"\r?\n|\r", text[reached:start])) > 1
        starts, reached = [*(chars[0] for chars, _ in headings), end], end
        if starts[0] > start:
            bullet = _BULLET.match(text, start, starts[0])
            begin, sign = (bullet.end(), bullet.lastgroup or "") if bullet else (start, None)
            parts.append(_Part(begin, starts[0], (start, begin), None, sign, follows_gap))
        for (chars, heading), stop in zip(headings, starts[1:], strict=True):
            parts.append(_Part(chars[1], stop, chars, heading, None, follows_gap))
    # "Good" is an opinion where it heads nothing, and so is "Bad" at a review's end.
    for at, part in enumerate(parts):
        heads_nothing = part.is_empty and all(x.heading for x in parts[at + 1 : at + 2])
        is_bare = ":" not in text[slice(*part.lead)]
        if part.heading and part.heading.certainty < Certainty.NAME and heads_nothing and is_bare:
            parts[at] = _Part(*part.lead, (part.lead[0],) * 2, follows_gap=part.follows_gap)
    return parts


def _headings(text: str, start: int, end: int) -> Iterator[tuple[Range, Heading, bool]]:
    """Those of a line, and whether each is one without a heading of the other side."""
    reached = start
    for mark in _LABEL_END.finditer(text, start, end):
        if mark.start() < reached:
            continue
        first = max(reached, mark.start() - _LONGEST_LABEL)
        before = _LABEL_START.match(text, first, mark.start())
        first, is_colon = before.end() if before else first, mark[0] in (":", "：")
        # In "- Good" and "It was fine. Good", the word is an opinion.
        if not mark[0] and (first > start or _has_bullet(text, start)):
            return
        label = text[first : mark.start()]
        is_closed = is_colon or mark[0] == "?"
        heading = heading_of(label) if is_closed or len(label.split()) <= _LONGEST_TITLE else None
        if not heading and is_colon and (last := _LAST_WORD.search(text, first, mark.start())):
            # As in "Pros: fit, fabric Cons: none", but not "it has its cons: ...".
            is_set_off = last[0][0].isupper() or reached > start
            first, heading = last.start(), heading_of(last[0]) if is_set_off else None
        if not heading or (mark[0] == "?" and heading.certainty < Certainty.NAME):
            continue
        after = _AFTER_HEADING.match(text, mark.end(), end)
        reached = after.end() if after else mark.end()
        is_sure = heading.certainty >= (Certainty.PHRASE if is_colon else Certainty.NAME)
        # A question inside a paragraph may be rhetorical.
        yield (first, reached), heading, is_sure and not (mark[0] == "?" and first > start)


def _has_bullet(text: str, start: int) -> bool:
    bullet = _BULLET.match(text, start)
    return bool(bullet and len(bullet[0].strip()) == 1 and not text.startswith("*", start))


def _sentiments(text: str, parts: list[_Part], column: str | None) -> Iterator[str | None]:
    signs = [part.sign for part in parts if not part.is_empty]
    pluses = sum(part.sign == POSITIVE and "+" in text[slice(*part.lead)] for part in parts)
    # A dash alone is a bullet, and a tick or a thumb alone is an ornament.
    has_signs = (POSITIVE in signs and NEGATIVE in signs) or pluses > 1
    last_heading = max((at for at, part in enumerate(parts) if part.heading), default=-1)
    side, is_inline, previous = column, False, None
    has_plus = column is None
    for at, part in enumerate(parts):
        if part.heading:
            side, is_inline, has_plus = part.heading.sentiment, not part.is_empty, False
        elif previous and _ends_list(text, part, previous, is_inline, at < last_heading):
            side = column
        # Under "Pros", dashes are bullets until a + shows that they are not.
        has_plus |= part.sign == POSITIVE and side != NEGATIVE
        if part.sign == "mixed":
            yield None
        elif part.sign and (side is None or has_plus) and (has_signs or _is_sign(text, part)):
            yield part.sign
        else:
            yield side
        previous = part


def _is_sign(text: str, part: _Part) -> bool:
    """As opposed to a bullet."""
    return text[part.lead[0]] in "([➕➖"


def _ends_list(text: str, part: _Part, last: _Part, is_inline: bool, is_between: bool) -> bool:
    """`is_between` says that another heading of pros or cons is still to come."""
    line = text[part.start : part.end]
    if part.sign is not None:
        return False
    if _SUMMING_UP.match(line) or (line.endswith((":", "：")) and len(line.split()) <= 4):
        return True
    if is_between or (last.heading and last.is_empty):
        return False
    is_sentence = line.endswith((".", "!")) or len(line.split()) > _LONGEST_ITEM
    is_wrapped = line[0].islower() and not part.follows_gap
    return not is_wrapped and (
        part.follows_gap or last.sign is not None or (is_inline and is_sentence)
    )


def _add_side(layout: Layout, text: str, part: _Part, sentiment: str, is_whole: bool) -> None:
    for chars in sentence_ranges(text[part.start : part.end]):
        start, end = (part.start + at for at in chars)
        if start > part.start and not is_whole and _SUMMING_UP.match(text, start, end):
            return
        clauses = _split(text, (start, end), _ITEM_BREAK)
        opening = _split(text, clauses[0], _ASIDE_START)[0]
        if start == part.start and (denial := denial_in(text, opening, sentiment)):
            layout.skipped.append(denial)
            # In "Nothing, it was all perfect", the rest is not on this side.
            if not _EXCEPTION.match(text, denial[1]):
                return
            layout.sides.append(Side((denial[1], end), sentiment))
            continue
        layout.sides.append(Side((start, end), sentiment))
        layout.points += [LayoutPoint(item, None, sentiment) for item in _items(text, clauses)]


def _items(text: str, clauses: list[Range]) -> Iterator[Range]:
    """The short parts of a sentence that is mostly a list."""
    groups = [_split(text, clause, _AND) for clause in clauses]
    short = [group for group in groups if all(_is_item(text[a:b]) for a, b in group)]
    for start, end in (item for group in short if 2 * len(short) > len(groups) for item in group):
        found = _EDGES.match(text, start, end)
        if found and not _ASIDES.issuperset(plain_words(found["item"])):
            is_closed = "(" in found["item"] and text.startswith(")", found.end())
            yield found.start("item"), found.end() + is_closed


def _is_item(item: str) -> bool:
    words = item.split()
    is_short = len(words) <= _LONGEST_ITEM and all(len(x) <= _LONGEST_UNSPACED_ITEM for x in words)
    return is_short and _CLAUSE_WORDS.isdisjoint(plain_words(item))


def _split(text: str, chars: Range, at: re.Pattern[str]) -> list[Range]:
    edges = [chars[0], *(edge for x in at.finditer(text, *chars) for edge in x.span()), chars[1]]
    found = (stripped(text[a:b], a) for a, b in zip(edges[::2], edges[1::2], strict=True))
    return [(start, end) for start, end in found if start < end] or [chars]
