"""Where the sentences of a review start, by its punctuation, line breaks and HTML."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from ..doc.char_quad import Range
from .markup import shown
from .normalize import HAN_AND_KANA
from .symbols import emoji_ranges

LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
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
_FOLLOWS_CLOSELY = regex.compile(rf"[{HAN_AND_KANA}\p{{Hangul}}\p{{Thai}}]")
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

# A line that ends with one of these seldom ends its sentence.
_UNFINISHED = frozenset(
    """
    a an the my our your their his its and or but nor because although if when while which whose
    than that of to with for from into without as not no never cannot hardly barely very really
    quite rather pretty so extremely totally absolutely is are was were am be been has have had
    would could should will can did does i we they think thought say said believe wish hope
    seems seemed felt tasted tastes looked
    """.split()  # noqa: SIM905
)
# With one of these, it often does: "easy to log in", "would recommend".
_MAYBE_UNFINISHED = frozenset(
    """
    in on at by about too like liked love loved hate hated enjoy enjoyed recommend ordered tried
    bought visited
    """.split()  # noqa: SIM905
)
# A capital on one of these starts a sentence, where on another word it may be a name's.
_OPENERS = frozenset(
    """
    The A An It Its We They He She You This That These There My Our But If No Not Very Great
    Good Bad Would Will
    """.split()  # noqa: SIM905
)
_ITEM = re.compile(
    r"[-–—*+>]\s|[-*+][^\W\d]|[•·▪◦●‣✓✔✅❌]|\(?(?:\d{1,2}|[a-h])[.)](?!\d|\w\.)"
    r"|[A-Z][\w'’]*(?: [\w'’]+){0,2}:(?:\s|$)|(?i:pros?|cons?)(?::|$)"
)
_ENDING = re.compile(r"[.!?…](?:\W|$)")
# Text that was wrapped to a width has lines of these lengths.
_FULL_LINE = 55
_WIDEST_LINE = 80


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
    for line in LINE.finditer(text):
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
        if at + 1 < len(lines) and (is_closed or not _runs_on(texts, at)):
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
    if marks[-1] in _OTHER_STOPS or (marks[-1] in "!?" and _FOLLOWS_CLOSELY.match(following)):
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


def _runs_on(lines: Sequence[str], at: int) -> bool:
    """Whether a paragraph's line, which ends with no full stop, goes on in the next."""
    line, following = lines[at], lines[at + 1]
    if _ITEM.match(following) or line.endswith(":"):
        return False
    last = line.rsplit(maxsplit=1)[-1].lower()
    if (
        last in _UNFINISHED
        or last.endswith(("n't", "n’t", ",", "&", *"，、،"))
        or following[0] in ",.;)"
    ):
        return True
    if following[0].islower():
        return not _is_lower_case_list(lines, at)
    is_open = last in _MAYBE_UNFINISHED or _is_full(line, following)
    if not is_open or _ITEM.match(line) or following.split(maxsplit=1)[0] in _OPENERS:
        return False
    # Wrapped prose comes to a full stop, and a list does not.
    return any(map(_ENDING.search, lines[at + 1 : at + 4]))


def _is_full(line: str, following: str) -> bool:
    """Whether the next word had no room on this line, at any width that suits both."""
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    return _FULL_LINE <= len(line) <= _WIDEST_LINE and needed > len(following)


def _is_lower_case_list(lines: Sequence[str], at: int) -> bool:
    if len(lines) < 3 or not lines[at][0].islower():
        return False
    words = lines[at + 1].split()
    if words[0] in _UNFINISHED - {"no", "not", "very", "the", "a"} or words[-1] in _UNFINISHED:
        return False
    return all(len(line) < _FULL_LINE and not _ENDING.search(line) for line in lines[at : at + 3])
