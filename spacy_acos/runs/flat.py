"""Results as a flat table: a row for each quad, or for each review its verdicts or answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..tables.column_types import Column
from ..tables.names import unique_names, value_at
from ..tables.tables import Table, kind_of
from ..tables.text import open_seekable
from ..tables.writers import write_table
from .results import (
    ANSWERS,
    ERROR,
    FLAT_FIELDS,
    LANG,
    LANGUAGE,
    OPTIONAL_FIELDS,
    QUAD_FIELDS,
    ROW,
    Result,
    answer_columns,
    input_names,
    language_field,
)
from .verdicts import Verdicts


class Entry(NamedTuple):
    number: int
    values: Mapping[str, Any]
    result: Result


# Called again for each pass over the reviews.
Entries = Callable[[], Iterable[Entry]]


class Shape(NamedTuple):
    """The columns that follow the user's, and their cells in each row of a review."""

    fields: Mapping[str, type]
    rows: Callable[[Result], Sequence[Mapping[str, Any]]]


QUAD_SHAPE = Shape(QUAD_FIELDS, lambda result: result["quads"] or [{}])


def answer_shape(questions: Sequence[str]) -> Shape:
    fields = dict.fromkeys(answer_columns(questions), str)
    return Shape(fields, lambda result: [result.get(ANSWERS, {})])


def verdict_shape(categories: list[str], results: Iterable[Result]) -> Shape:
    verdicts = Verdicts(categories)
    verdicts.add(quad for result in results for quad in result["quads"] or ())
    fields = dict.fromkeys(verdicts.columns({*FLAT_FIELDS, LANGUAGE}), str)
    return Shape(fields, lambda x: [dict(zip(fields, verdicts.of(x["quads"] or ()), strict=True))])


def write_flat(
    path: Path, kind: str, entries: Entries, shape: Shape, table: Table, text_columns: list[str]
) -> None:
    """`table` is the input, whose columns keep their types."""
    names: dict[str, Any] = {}
    marks: set[str] = set()
    filled: set[str] = set()
    for _, values, result in entries():
        names.update(_with_texts(values, text_columns))
        marks.update(result)
        filled.update(*shape.rows(result))
    optional = {name: x for name, x in OPTIONAL_FIELDS.items() if name in filled - {*shape.fields}}
    added = {**shape.fields, **optional}
    mark_names = {LANG: LANG, LANGUAGE: language_field(names), ERROR: ERROR}
    mark_names = {mark: name for mark, name in mark_names.items() if mark in marks}
    columns = [
        *_input_columns(table, text_columns, input_names(names, {*FLAT_FIELDS, *added})),
        Column(ROW, int),
        Column("domain", str),
        *(Column(name, kind) for name, kind in added.items()),
        *(Column(name, str) for name in mark_names.values()),
    ]

    def rows() -> Iterator[list[Any]]:
        for number, values, result in entries():
            before = [*map(_with_texts(values, text_columns).get, names), number, result["domain"]]
            after = list(map(result.get, mark_names))
            yield from ([*before, *map(row.get, added), *after] for row in shape.rows(result))

    write_table(path, kind, columns, rows)


def _with_texts(values: Mapping[str, Any], text_columns: list[str]) -> dict[str, Any]:
    """A review inside a JSON object gets a column, such as `review.text`, to be read in."""
    cells = dict(values)
    for column in text_columns:
        with suppress(KeyError):
            cells[column] = value_at(values, column)
    return cells


def _input_columns(
    table: Table, text_columns: list[str], names: Mapping[str, str]
) -> Iterator[Column]:
    kind, types = table.kind or kind_of(table.path), {}
    if kind == "parquet":
        from pyarrow.parquet import read_schema

        with open_seekable(table.path) as file:
            schema = read_schema(file)
        types = dict(zip(unique_names(schema.names), schema.types, strict=True))
    for name, renamed in names.items():
        is_untyped = kind in ("csv", "tsv", "txt") and name not in text_columns
        yield Column(renamed, types.get(name), is_untyped)
