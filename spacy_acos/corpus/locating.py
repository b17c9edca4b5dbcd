"""From a term as labelled data gives it, by its words or by offsets, to its characters."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import regex

from ..doc.char_quad import CharQuad, Range, stripped
from ..errors import AcosError
from ..text.align import occurrences, place
from ..text.normalize import Passage, normalize

# These scripts put no spaces between words, or none before a particle or after an article.
_JOINED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Hangul}\p{Arabic}\p{Hebrew}]"
_PIECE = regex.compile(rf"(?={_JOINED})\X|(?:(?!{_JOINED})\X)+")


def whole_numbers(start: Any, end: Any) -> Range:
    """Offsets that have been through pandas or a spreadsheet may be 4.0 or "4"."""
    try:
        return int(str(start).removesuffix(".0")), int(str(end).removesuffix(".0"))
    except ValueError:
        raise AcosError(f"the offsets {start!r} and {end!r} must both be whole numbers") from None


def token_chars(text: str, start: int, end: int) -> Range | None:
    """The characters of a range of space-separated tokens. -1, -1 is an implicit term."""
    start, end = whole_numbers(start, end)
    if (start, end) == (-1, -1):
        return None
    tokens = list(re.finditer(r"\S+", text))
    if not 0 <= start < end <= len(tokens):
        raise AcosError(f"the offsets {start},{end} are no range of its {len(tokens)} tokens")
    return tokens[start].start(), tokens[end - 1].end()


def checked_chars(text: str, start: int, end: int, term: str | None = None) -> Range:
    if not 0 <= start < end <= len(text):
        raise AcosError(f"the offsets {start}-{end} are no range of its {len(text)} characters")
    if not normalize(text[start:end]).words:
        raise AcosError(f"the characters {start}-{end} are blank")
    if term and normalize(term).key != normalize(text[start:end]).key:
        raise AcosError(f"the characters {start}-{end} are {text[start:end]!r}, not {term!r}")
    return start, end


def trimmed_chars(text: str, start: int, end: int, term: str | None = None) -> Range:
    """A selection by mouse often takes in the space beside a word."""
    return stripped(text[slice(*checked_chars(text, start, end, term))], start)


def python_offsets(text: str, piece: str, is_utf16: bool) -> dict[int, int]:
    """From offsets that count matches of `piece`. In UTF-16, as in JavaScript, an emoji is two."""
    pieces = regex.findall(piece, text, regex.DOTALL)
    counted = accumulate((1 + (is_utf16 and x > "\uffff") for x in pieces), initial=0)
    return dict(zip(counted, accumulate(map(len, pieces), initial=0), strict=True))


def finest_words(text: str) -> Passage:
    """The text's words, and single letters where a script does not show where its words end."""
    if not regex.search(_JOINED, text):
        return normalize(text)
    parts = [normalize(piece[0], piece.start()) for piece in _PIECE.finditer(text)]
    return Passage(
        [word for part in parts for word in part.words],
        [chars for part in parts for chars in part.offsets],
    )


def _words_to_search(text: str, terms: Iterable[str]) -> Passage:
    passage = normalize(text)
    is_enough = text.isascii() or all(occurrences(normalize(x).text, passage) for x in terms)
    return passage if is_enough else finest_words(text)


def mentions(text: str, term: str) -> list[Range]:
    """The characters of each place where `term` stands in `text`."""
    passage = _words_to_search(text, [term])
    return list(map(passage.chars, occurrences(normalize(term).text, passage)))


def locate(text: str, quads: Sequence[Sequence[Any]]) -> list[CharQuad]:
    """`quads` are (aspect, category, opinion, sentiment), with strings or ranges of `text`."""
    terms = (term for quad in quads for term in (quad[0], quad[2]) if isinstance(term, str))
    passage = _words_to_search(text, terms)

    def options(term: str | Range | None) -> list[Range]:
        if not isinstance(term, str):
            words = term and passage.covering(term)
            return [words] if words else []
        found = occurrences(normalize(term).text, passage)
        if not found:
            raise AcosError(f"the term {term!r} is not in the text")
        return found

    pairs = place([(options(quad[0]), options(quad[2])) for quad in quads], passage.words)
    located = []
    for (aspect, category, opinion, sentiment), pair in zip(quads, pairs, strict=True):
        aspect, opinion = (
            passage.chars(words) if words and isinstance(term, str) else term
            for term, words in zip((aspect, opinion), pair, strict=True)
        )
        located.append(CharQuad(aspect, category, opinion, sentiment))
    return located
