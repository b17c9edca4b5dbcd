"""Tables that a person can type, and the component's own output after correction."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..char_quad import ELEMENTS, CharQuad, Range, extent
from ..errors import AcosError
from ..files.cells import is_blank
from ..files.results import ERROR, holds_results, read_results
from ..files.tables import Row, Table, match_column, name_key
from ..text.normalize import normalize
from .record import Fault, Record, Sentence, checked_chars, locate, parse_each


def read(table: Table) -> Iterator[Record | Fault]:
    """Rows with the same text are one record. A row with no labels says "no opinion"."""
    column = table.find_text_column()
    rows = read_results(table) if holds_results(table) else iter(table)
    records: dict[str, Record] = {}
    spoiled = set()
    for row in rows:
        (item,) = parse_each(table.path, [(row.line, row)], lambda at, r: _parse(at, r, column))
        if isinstance(item, Fault):
            spoiled.add(str(row.values.get(column)).strip())
            yield item
        elif (first := records.setdefault(item.text.strip(), item)) is not item:
            _add_labels(first, item)
    # Without its bad row, a text would teach the model to miss that quad.
    yield from (record for text, record in records.items() if text not in spoiled)


def _add_labels(record: Record, other: Record) -> None:
    """The two texts may differ in the spaces around them, which nobody sees in a cell."""
    words = record.text.strip()
    by = record.text.index(words) - other.text.index(words)

    def moved(label: CharQuad) -> CharQuad:
        aspect, opinion = (chars and inside(*chars) for chars in (label.aspect, label.opinion))
        return label._replace(aspect=aspect, opinion=opinion)

    def inside(start: int, end: int) -> Range:
        return max(0, start + by), min(len(record.text), end + by)

    record.quads += map(moved, other.quads)
    record.sentences += (
        Sentence(*inside(a, b), list(map(moved, x))) for a, b, x in other.sentences
    )


def _parse(origin: str, row: Row, column: str) -> Record:
    if fault := row.fault or row.values.get(ERROR):
        raise AcosError(fault)
    text = row.values[column] or ""
    quads = row.values.get("quads", [row.values])
    if "quads" not in row.values and not any(match_column(name, row.values) for name in ELEMENTS):
        raise AcosError(f"no quads, and none of the columns {', '.join(ELEMENTS)}")
    record = Record(origin, text, domain=_text(row.values, "domain"))
    for quad in quads:
        fields = {name_key(name): value for name, value in quad.items()}
        if all(_text(fields, name) is None for name in ELEMENTS):
            continue
        if is_blank(text):
            raise AcosError("the text is empty; repeat it in the row of each of its quads")
        sentence = _offsets(fields, "sent")
        if sentence:
            sentence = checked_chars(text, *sentence, None)
        label = _label(text, fields, sentence or (0, len(text)))
        if sentence:
            record.sentences.append(Sentence(*extent([sentence, *label.ranges]), [label]))
        else:
            record.quads.append(label)
    return record


def _label(text: str, fields: Mapping[str, Any], within: Range) -> CharQuad:
    start, end = within

    def term(name: str) -> str | Range | None:
        written, chars = _text(fields, name), _offsets(fields, name)
        if written == "NULL" or (written is None and name in fields):
            return None
        if chars is None:
            return written
        checked_chars(text, *chars, None)
        if written and normalize(written).key != normalize(text[slice(*chars)]).key:
            raise AcosError(
                f"the characters {chars[0]}-{chars[1]} are {text[slice(*chars)]!r}, not "
                f"{written!r}; after changing a term, clear {name}_start and {name}_end"
            )
        if not start <= chars[0] < chars[1] <= end:
            raise AcosError(f"the {name} is outside sent_start and sent_end")
        return chars[0] - start, chars[1] - start

    quad = (term("aspect"), _text(fields, "category"), term("opinion"), _text(fields, "sentiment"))
    return locate(text[start:end], [quad])[0].shift(start)


def _text(fields: Mapping[str, Any], name: str) -> str | None:
    value = fields.get(match_column(name, fields) or name)
    # A spreadsheet may hold four stars as 4.0.
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return None if is_blank(value) else str(value).strip()


def _offsets(fields: Mapping[str, Any], name: str) -> Range | None:
    start, end = (_text(fields, f"{name}_{edge}") for edge in ("start", "end"))
    if start is None and end is None:
        return None
    try:
        return int(str(start).removesuffix(".0")), int(str(end).removesuffix(".0"))
    except ValueError:
        raise AcosError(f"{name}_start and {name}_end must both be whole numbers") from None
