"""Layouts that repeat a text for each of its quads."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from ..char_quad import CharQuad, Range
from .record import Fault, Record, Sentence


def merge_repeats(items: Iterable[tuple[str, Record | Fault]]) -> Iterator[Record | Fault]:
    """Each item comes with its text. Texts that differ only in their spaces are one record."""
    records: dict[str, Record] = {}
    spoiled = set()
    for text, item in items:
        key = "".join(text.split())
        if isinstance(item, Fault):
            spoiled.add(key)
            yield item
        elif (first := records.setdefault(key, item)) is not item:
            _add_quads(first, item)
    # Without its bad row, a text would teach the model to miss that quad.
    yield from (record for key, record in records.items() if key not in spoiled)


def _add_quads(record: Record, other: Record) -> None:
    here, there = ([x.start() for x in re.finditer(r"\S", r.text)] for r in (record, other))

    def moved(chars: Range) -> Range:
        if record.text == other.text:
            return chars
        first, stop = (bisect_left(there, at) for at in chars)
        return here[first], here[stop - 1] + 1

    def moved_quad(quad: CharQuad) -> CharQuad:
        aspect, opinion = (chars and moved(chars) for chars in (quad.aspect, quad.opinion))
        return quad._replace(aspect=aspect, opinion=opinion)

    record.quads += [quad for quad in map(moved_quad, other.quads) if quad not in record.quads]
    for start, end, quads in other.sentences:
        sentence = Sentence(*moved((start, end)), list(map(moved_quad, quads)))
        if sentence not in record.sentences:
            record.sentences.append(sentence)
