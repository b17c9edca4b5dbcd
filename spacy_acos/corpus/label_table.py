"""Tables that a person can type, and the component's own output after correction."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..doc.char_quad import ELEMENTS, TERMS, CharQuad, Range, contains
from ..doc.referents import sentence_after
from ..errors import AcosError, counted
from ..runs.results import COLUMN, ERROR, LANG, ROW, language_of
from ..runs.stored import StoredResults, holds_results
from ..tables.cells import Row, UnreadFormula, is_blank, is_error_cell
from ..tables.names import match_column, quoted
from ..tables.tables import Table
from ..text.normalize import normalize
from .element_names import LabelColumns, QuadColumns, column_names, element_of
from .locating import checked_chars, locate, mentions, whole_numbers
from .merging import merge_repeats
from .record import Item, Record, Remark, parse_each

# What `extract` says of a quad besides its labels.
_RESULT_FIELDS = {"score", "sent", "model_category", "category_fit", COLUMN, ROW, ERROR, LANG}
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*[{\]]")

Fields = Mapping[str, Any]
# Its words, or its characters, or None where it is implicit.
Term = str | Range | None


def read(table: Table) -> Iterator[Item]:
    """Rows with the same text are one record. A row with no labels says "no opinion"."""
    rows = list(table)
    row_count, columns = len(rows), column_names(row.values for row in rows)
    _refuse_flattened_exports(table, rows)
    if holds_results(table):
        results = StoredResults(table)
        table, rows = results.table, [review.row for review in results]
    elif ROW in columns:
        raise AcosError(f"{table.path} holds no quads. Convert results made without --wide.")
    parser = _RowParser(table, rows)
    # The table takes long labels for reviews that it passes over. The unused columns follow below.
    yield from (Remark(line) for line in table.describe() if not line.startswith("Not read:"))
    yield Remark(f"It has {counted(row_count, 'row')}.")
    if (labels := parser.in_list or parser.in_row).quads:
        yield Remark(labels.describe())
    if parser.unused:
        yield Remark(f"Not used: {quoted(parser.unused)}.")
    items = parse_each(table.path, ((row.line, row) for row in rows), parser.parse)
    yield from merge_repeats(zip(_texts(table, rows, parser), items, strict=True))


def _refuse_flattened_exports(table: Table, rows: Sequence[Row]) -> None:
    names = column_names(row.values for row in rows[:1])
    if {"id", "label", "Comments"} <= {*names} and (
        imported := [name for name in names if name == "quads" or element_of(name)]
    ):
        raise AcosError(
            f"{table.path} is doccano's CSV, where the imported column {imported[0]!r} would be "
            "read in place of the labels. Export the project as JSONL."
        )
    for row in (row for row in rows if "annotation_id" in row.values):
        for spans in map(_as_list, row.values.values()):
            if any(isinstance(span, dict) and "start" in span for span in spans or ()):
                raise AcosError(
                    f"{table.path} is Label Studio's CSV or JSON-MIN, which lose the links between "
                    "labels. Export the project as JSON."
                )


def _texts(table: Table, rows: Sequence[Row], parser: "_RowParser") -> Iterator[str]:
    """Labels beside an empty text are likely meant for the text above, which is not whole then."""
    above = ""
    for row in rows:
        text = table.review_of(row._replace(fault=None)).text
        if text.strip():
            above = text
        yield above if text.strip() or parser.has_labels(row) else ""


def _as_list(value: Any) -> list[Any] | None:
    """In a cell, a list is JSON, or Python if pandas wrote it."""
    if isinstance(value, str) and _LIST_OF_OBJECTS.match(value):
        for parse in (json.loads, ast.literal_eval):
            try:
                value = parse(value.strip())
                break
            except (ValueError, SyntaxError, RecursionError, MemoryError):
                continue
    return value if isinstance(value, list) else None


def _objects(rows: Sequence[Row], column: str) -> list[Fields]:
    lists = (_as_list(row.values.get(column)) or () for row in rows)
    return [item for items in lists for item in items if isinstance(item, dict)]


class _RowParser:
    def __init__(self, table: Table, rows: Sequence[Row]) -> None:
        values = [row.values for row in rows if not row.fault]
        columns = column_names(values)
        lists = (x for x in columns if LabelColumns(_objects(rows, x)).quads)
        # The column that holds a list of quads, if there is one, and the fields of those.
        self.list_column = listed = match_column("quads", columns) or next(lists, None)
        self.in_list = LabelColumns(_objects(rows, listed)) if listed else None
        texts = [x for name in table.text_columns() for x in (name, name.partition(".")[0])]
        self.in_row = LabelColumns(values, (listed, match_column("domain", columns), *texts))
        self.table = table

    @property
    def unused(self) -> list[str]:
        names = self.in_row.unused
        if self.in_list:
            # A row's own cells count only where it has no list.
            shadowed = [name for fields in self.in_row.quads for name in fields.values()]
            names = [*names, *shadowed, *self.in_list.unused]
        return [name for name in dict.fromkeys(names) if name not in _RESULT_FIELDS]

    def has_labels(self, row: Row) -> bool:
        if self.list_column in row.values:
            return bool(row.values[self.list_column])
        return any(_is_filled(row.values, columns) for columns in self.in_row.quads)

    def parse(self, origin: str, row: Row) -> Record:
        text, fault = self.table.review_of(row)
        if fault := fault or row.values.get(ERROR):
            raise AcosError(fault)
        quads = self._quads(row.values)
        if quads and not text.strip():
            raise AcosError("the text is empty; repeat it in the row of each of its quads")
        if not quads and (language := language_of(row.values)):
            raise AcosError(f"the model did not read this review, whose language is {language!r}")
        domain = _cell(row.values.get(match_column("domain", row.values) or ""), "domain")
        record = Record(origin, text, domain=domain)
        for fields in quads:
            sentence = _offsets(text, fields, "sent")
            record.add(_quad(text, fields, sentence), sentence)
        return record

    def _quads(self, values: Fields) -> list[Fields]:
        """The row's quads, with the names of `Quad.to_dict()`."""
        if self.in_list and self.list_column and self.list_column in values:
            items = _as_list(values[self.list_column])
            if items is None or not all(isinstance(item, dict) for item in items):
                raise AcosError(f"{self.list_column} is not a list of objects; [] is no opinion")
            return [fields for item in items for fields in _filled_quads(item, self.in_list)]
        return _filled_quads(values, self.in_row)


def _filled_quads(values: Fields, columns: LabelColumns) -> list[Fields]:
    if not any(column in values for fields in columns.quads for column in fields.values()):
        found = f", but {quoted(values)}" if values else ""
        raise AcosError(f"no quads, and none of the columns {', '.join(ELEMENTS)}{found}")
    quads: list[Fields] = [
        {name: _cell(values[column], column) for name, column in fields.items() if column in values}
        for fields in columns.quads
        if _is_filled(values, fields)
    ]
    if not quads and (filled := [x for x in columns.passed_over if not is_blank(values.get(x))]):
        raise AcosError(f"its only label is in {filled[0]!r}, which is not read; move or clear it")
    return quads


def _is_filled(values: Fields, columns: QuadColumns) -> bool:
    # Offsets that are left beside an emptied term say nothing.
    names = [*ELEMENTS, *(f"{term}_start" for term in TERMS if columns.get(term) not in values)]
    return any(not is_blank(values.get(columns[name])) for name in names if name in columns)


def _cell(value: Any, column: str) -> str | None:
    if isinstance(value, list | dict):
        raise AcosError(f"{column} holds several values; give each quad a row")
    if isinstance(value, UnreadFormula):
        raise AcosError(f"{column} is a formula with no stored value; open and save the workbook")
    if is_error_cell(value):
        raise AcosError(f"{column} holds the spreadsheet error {value.strip()}")
    # A spreadsheet may hold four stars as 4.0.
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return None if is_blank(value) else str(value).strip()


def _quad(text: str, fields: Fields, sentence: Range | None) -> CharQuad:
    aspect, opinion, referent = (_term(text, fields, name) for name in (*TERMS, "referent"))
    start, end = sentence or (0, len(text))
    if sentence and aspect and not referent and _is_only_before(text, aspect, sentence):
        aspect, referent = None, aspect
    referents = _places(text, referent) if referent else []
    if referents and opinion and not sentence:
        opinions = _places(text, opinion)
        opinion = next((x for x in opinions if sentence_after(text, referents[0], x)), opinions[0])

    def inside(term: Term, name: str) -> Term:
        if not isinstance(term, tuple):
            return term
        if not contains((start, end), term):
            raise AcosError(f"the {name} is outside sent_start and sent_end")
        return term[0] - start, term[1] - start

    category, sentiment = fields.get("category"), fields.get("sentiment")
    labels = inside(aspect, "aspect"), category, inside(opinion, "opinion"), sentiment
    quad = locate(text[start:end], [labels])[0].shift(start)
    if not referents:
        return quad
    own = sentence or sentence_after(text, referents[0], quad.opinion)
    nearest = max((x for x in referents if own and x[1] <= own[0]), default=referents[0])
    return quad._replace(referent=nearest)


def _term(text: str, fields: Fields, name: str) -> Term:
    written = fields.get(name)
    if written == "NULL" or (written is None and name in fields):
        return None
    chars = _offsets(text, fields, name)
    if chars and written and normalize(written).key != normalize(text[slice(*chars)]).key:
        raise AcosError(
            f"the characters {chars[0]}-{chars[1]} are {text[slice(*chars)]!r}, not "
            f"{written!r}; after changing a term, clear {name}_start and {name}_end"
        )
    return chars or written


def _places(text: str, term: str | Range) -> list[Range]:
    if places := mentions(text, term) if isinstance(term, str) else [term]:
        return places
    raise AcosError(f"the term {term!r} is not in the text")


def _is_only_before(text: str, term: str | Range, sentence: Range) -> bool:
    if not isinstance(term, str):
        return term[1] <= sentence[0]
    return not mentions(text[slice(*sentence)], term) and bool(mentions(text[: sentence[0]], term))


def _offsets(text: str, fields: Fields, name: str) -> Range | None:
    start, end = fields.get(f"{name}_start"), fields.get(f"{name}_end")
    if start is None and end is None:
        return None
    try:
        chars = whole_numbers(start, end)
    except AcosError:
        raise AcosError(f"{name}_start and {name}_end must both be whole numbers") from None
    return checked_chars(text, *chars)
