"""What every reader gives: texts with their quads, faults with their place, and remarks."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import regex

from ..doc.char_quad import CharQuad, Range
from ..errors import AcosError
from ..text.align import occurrences, place
from ..text.normalize import Passage, normalize

T = TypeVar("T")

_NUMBERED = {"0": "negative", "1": "neutral", "2": "positive"}
# These scripts put no spaces between words, or none before a particle or after an article.
_JOINED = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Hangul}\p{Arabic}\p{Hebrew}]"
_PIECE = regex.compile(rf"(?={_JOINED})\X|(?:(?!{_JOINED})\X)+")


class Sentence(NamedTuple):
    start: int
    end: int
    quads: list[CharQuad]


@dataclass
class Record:
    origin: str
    text: str
    # Quads that do not say which sentence they are from.
    quads: list[CharQuad] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    domain: str | None = None
    # Whether `sentences` are all of the text's sentences, and not just those with quads.
    is_divided: bool = False

    @property
    def all_quads(self) -> list[CharQuad]:
        return [*self.quads, *(quad for sentence in self.sentences for quad in sentence.quads)]

    def change_quads(self, change: Callable[[CharQuad], CharQuad]) -> None:
        for quads in (self.quads, *(sentence.quads for sentence in self.sentences)):
            quads[:] = map(change, quads)


def quads_of(records: Iterable[Record]) -> list[CharQuad]:
    return [quad for record in records for quad in record.all_quads]


class Fault(NamedTuple):
    origin: str
    cause: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}"


class Remark(NamedTuple):
    """What a reader assumed or left unused, for the user to check."""

    text: str


Item = Record | Fault | Remark


def parse_each(
    path: Path, items: Iterable[tuple[int, T]], parse: Callable[[str, T], Record]
) -> Iterator[Record | Fault]:
    """One bad item is reported and does not end the file."""
    items = list(items)
    on_line = Counter(line for line, _ in items)
    for number, (line, item) in enumerate(items, 1):
        origin = f"{path}:{line}" + (f" (item {number})" if on_line[line] > 1 else "")
        try:
            record = parse(origin, item)
            checked_text(record.text)
            yield record
        except AcosError as error:
            yield Fault(origin, str(error))
        except KeyError as error:
            yield Fault(origin, f"the field {error} is missing")
        except (ValueError, TypeError, SyntaxError, AttributeError, IndexError, csv.Error) as error:
            yield Fault(origin, f"not in the layout of this kind of file ({error})")


def one_sentence(origin: str, text: str, quads: list[CharQuad]) -> Record:
    return Record(origin, text, sentences=[Sentence(0, len(text), quads)], is_divided=True)


def as_sentences(items: Iterable[Record | Fault]) -> Iterator[Record | Fault]:
    return (one_sentence(x.origin, x.text, x.quads) if isinstance(x, Record) else x for x in items)


def numbered_sentiment(code: str) -> str:
    if code not in _NUMBERED:
        raise AcosError(f"unknown sentiment {code!r}: expected 0, 1 or 2")
    return _NUMBERED[code]


def checked_text(text: Any) -> str:
    if text is not None and not isinstance(text, str):
        raise AcosError(f"the text is a {type(text).__name__}, not a string")
    if not text or not text.strip():
        raise AcosError("the text is empty")
    return text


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


def checked_chars(text: str, start: int, end: int, term: str | None) -> Range:
    if not 0 <= start < end <= len(text):
        raise AcosError(f"the offsets {start}-{end} are no range of its {len(text)} characters")
    if not normalize(text[start:end]).words:
        raise AcosError(f"the characters {start}-{end} are blank")
    if term and normalize(term).key != normalize(text[start:end]).key:
        raise AcosError(f"the characters {start}-{end} are {text[start:end]!r}, not {term!r}")
    return start, end


def finest_words(text: str) -> Passage:
    """The text's words, and single letters where a script does not show where its words end."""
    if not regex.search(_JOINED, text):
        return normalize(text)
    parts = [normalize(piece[0], piece.start()) for piece in _PIECE.finditer(text)]
    return Passage(
        [word for part in parts for word in part.words],
        [chars for part in parts for chars in part.offsets],
    )


def locate(text: str, quads: Sequence[Sequence[Any]]) -> list[CharQuad]:
    """Quads for (aspect, category, opinion, sentiment), whose terms are strings or ranges."""
    passage = normalize(text)
    terms = (term for quad in quads for term in (quad[0], quad[2]) if isinstance(term, str))
    if not text.isascii() and not all(occurrences(normalize(x).text, passage) for x in terms):
        passage = finest_words(text)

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
