"""Where the sentences of a review start, by its punctuation, line breaks and HTML."""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from ..doc.char_quad import Range
from .lines import runs_on
from .markup import shown
from .symbols import emoji_ranges

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
_LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\x85\u2028]")
# Those of Chinese and Japanese, Indian scripts, Arabic, Armenian, Ethiopic, Burmese and Khmer.
_OTHER_STOPS = "。｡！？।॥؟۔։።፧။។"
# Thai and Lao have no stop. A space ends a clause, and it ends a sentence of this many characters.
_THAI, _LONG_THAI_SENTENCE = "\u0e01-\u0edf", 60
_STOP = re.compile(
    rf"""
    (?:https?://|www\.)\S*[\w/]
    | (?P<stop>[.!?…{_OTHER_STOPS}]++(?:\ [.!?…]++)*+) [)\]”’"'」』）»]*+ (?P<gap>\s*+)
    | (?<=[{_THAI}])(?P<pause>\ ++)(?=[{_THAI}])
    """,
    re.VERBOSE,
)
# These scripts need no space after a stop.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")
_WORD_BEFORE = re.compile(r"(['’] ?)?(\w*)( ?)$")
_CAPITALIZED = re.compile(r"(?<=[a-z])[.!?…]++(?:[A-Z][a-z]|I\b)")
_ABBREVIATIONS = frozenset(
    """
    dr mr mrs ms st vs approx oz lb lbs min ave prof jr mt inc co corp ltd bros jan feb apr aug
    sep sept oct nov dec bzw ca evtl ggf inkl zzgl nr str std sr sra srta dra mme mlle bijv руб
    """.split()  # noqa: SIM905
)
# German writes an ordinal with a stop, as in "am 3. März".
_ORDINAL = re.compile(r"\b(?i:(?<!I )am|vom|zum|zur|beim|im|de[mnrs]|das|seit|jede[mnr]?) \d\d?$")


def sentence_starts(text: str) -> list[int]:
    """The first character of each sentence but the first."""
    page = shown(text)
    symbols = dict(emoji_ranges(page.text))
    starts = (
        start for lines in _paragraphs(page.text) for start in _starts(page.text, lines, symbols)
    )
    return [page.origin(start, start + 1)[0] for start in sorted(set(starts))[1:]]


def sentence_ranges(text: str) -> list[Range]:
    """Each sentence with the spaces after it, so that they cover the text."""
    return list(pairwise([0, *sentence_starts(text), len(text)]))


def _paragraphs(text: str) -> Iterator[list[re.Match[str]]]:
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if lines and len(_LINE_BREAK.findall(text, lines[-1].end(), line.start())) != 1:
            yield lines
            lines = []
        lines.append(line)
    if lines:
        yield lines


def _starts(text: str, lines: list[re.Match[str]], symbols: dict[int, int]) -> Iterator[int]:
    """`symbols` has the end of each emoji, by its start."""
    texts = [line[0] for line in lines]
    yield lines[0].start()
    for at, line in enumerate(lines):
        is_closed, begun = False, line.start()
        for stop in _STOP.finditer(text, *line.span()):
            if stop["pause"] and stop.start() - begun >= _LONG_THAI_SENTENCE:
                yield (begun := stop.end())
            elif stop["stop"]:
                start = _after_trailing_emoji(text, stop.end(), line.end(), symbols)
                if start == line.end():
                    is_closed = True
                elif _ends_sentence(stop, line.start(), text[start]):
                    yield (begun := start)
        if at + 1 < len(lines) and (is_closed or not runs_on(texts, at)):
            yield lines[at + 1].start()


def _after_trailing_emoji(text: str, start: int, limit: int, symbols: dict[int, int]) -> int:
    """In "The ramen! 😍 We left", the emoji is about the ramen. In "👎 for the wifi" it leads."""
    at = start
    while at < limit and (at in symbols or text[at].isspace()):
        at = symbols.get(at, at + 1)
    return at if at == limit or not text[at].islower() else start


def _ends_sentence(stop: re.Match[str], line_start: int, following: str) -> bool:
    text, marks, start = stop.string, stop["stop"], stop.start()
    if following in ",;)":
        return False
    if marks[-1] in _OTHER_STOPS or (marks[-1] in "!?" and _UNSPACED.match(following)):
        return True
    if text[stop.end()] == following and not stop["gap"] and not _CAPITALIZED.match(text, start):
        return False
    if marks != ".":
        # An ellipsis is a pause, unless a capital follows.
        return not marks.endswith(("..", ". .", "…")) or following.isupper()
    before = _WORD_BEFORE.search(text, max(start - 10, line_start), start)
    apostrophe, word, space = before.groups() if before else (None, "", "")
    if word.isdigit():
        if _ORDINAL.search(text, max(start - 10, line_start), start):
            return False
        # A list's number, or "9.50" as tokenised text spells it.
        return start - line_start != len(word) and not (space and following.isdigit())
    is_initial = len(word) == 1 and word.lower() != word.upper() and not apostrophe
    return not is_initial and word.lower() not in _ABBREVIATIONS
