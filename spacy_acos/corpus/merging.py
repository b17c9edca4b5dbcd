"""Layouts that repeat a text for each of its quads."""

import unicodedata
from collections.abc import Iterable, Iterator

import regex

from ..doc.char_quad import Range, extent, overlap
from .record import Fault, LabelledSentence, Record

# A character as the eye sees it, so that both ways of storing "é" count as one.
_VISIBLE = regex.compile(r"(?!\s)\X")


def merge_repeats(items: Iterable[tuple[str, Record | Fault]]) -> Iterator[Record | Fault]:
    """Each item comes with its text. Texts that differ only in their spaces are one record."""
    records: dict[str, Record] = {}
    spoiled = set()
    for text, item in items:
        key = unicodedata.normalize("NFC", "".join(text.split()))
        if isinstance(item, Fault):
            spoiled.add(key)
            yield item
        elif (first := records.setdefault(key, item)) is not item:
            _add_quads(first, item)
    # Without its bad row, a text would teach the model to miss that quad.
    yield from (record for key, record in records.items() if key not in spoiled)


def _add_quads(record: Record, other: Record) -> None:
    def moved(chars: Range) -> Range:
        if record.text == other.text:
            return chars
        here = [x.span() for x in _VISIBLE.finditer(record.text)]
        pairs = zip(here, (x.span() for x in _VISIBLE.finditer(other.text)), strict=False)
        return extent(span for span, there in pairs if overlap(there, chars))

    record.quads += [x for quad in other.quads if (x := quad.moved(moved)) not in record.quads]
    for start, end, quads in other.sentences:
        sentence = LabelledSentence(*moved((start, end)), [quad.moved(moved) for quad in quads])
        if sentence not in record.sentences:
            record.sentences.append(sentence)
