"""The outputs that are made from a finished journal: tables, and tasks for Label Studio."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus.label_studio import to_task
from ..tables.column_types import Column
from ..tables.names import unique_names, value_at
from ..tables.tables import Table
from ..tables.text import open_seekable
from ..tables.writers import json_line, plain, write_table
from .manifest import table_kind
from .results import (
    CATEGORY_FIELDS,
    ERROR,
    FLAT_FIELDS,
    LANG,
    LANGUAGE,
    OPTIONAL_FIELDS,
    QUAD_FIELDS,
    ROW,
    Result,
    input_columns,
    input_names,
    join_record,
    language_field,
)
from .source import Source
from .verdicts import Verdicts

QUADS, WIDE, LABEL_STUDIO = "quads", "wide", "label-studio"


class Entry(NamedTuple):
    number: int
    values: Mapping[str, Any]
    result: Result


# Called again for each pass over the reviews.
Entries = Callable[[], Iterable[Entry]]


def write_flat(
    path: Path,
    kind: str,
    entries: Entries,
    table: Table,
    text_columns: list[str],
    verdicts: Verdicts | None = None,
) -> None:
    """A row for each quad and for each review with none, or with `verdicts` one for each review.

    `table` is the input, whose columns keep their types.
    """
    entries = partial(_with_text_columns, entries, text_columns)
    names: dict[str, Any] = {}
    marks: set[str] = set()
    added = QUAD_FIELDS
    optional: set[str] = set()
    for _, values, result in entries():
        names.update(values)
        marks.update(result)
        optional.update(x for quad in result["quads"] or () for x in OPTIONAL_FIELDS if x in quad)
        if verdicts:
            verdicts.add(result["quads"] or ())
        elif any("category_fit" in quad for quad in result["quads"] or ()):
            added = QUAD_FIELDS | CATEGORY_FIELDS
    if verdicts:
        added = dict.fromkeys(verdicts.columns({*FLAT_FIELDS, LANGUAGE}), str)
    else:
        added = added | {name: str for name in OPTIONAL_FIELDS if name in optional}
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
            before = [*map(values.get, names), number, result["domain"]]
            after, quads = list(map(result.get, mark_names)), result["quads"] or []
            if verdicts:
                yield [*before, *verdicts.of(quads), *after]
            else:
                yield from ([*before, *map(q.get, added), *after] for q in quads or [{}])

    write_table(path, kind, columns, rows)


def _with_text_columns(entries: Entries, text_columns: list[str]) -> Iterator[Entry]:
    """A review inside a JSON object gets a column, such as `review.text`, to be read in."""
    for entry in entries():
        values = dict(entry.values)
        for column in text_columns:
            with suppress(KeyError):
                values[column] = value_at(entry.values, column)
        yield entry._replace(values=values)


def _input_columns(
    table: Table, text_columns: list[str], names: Mapping[str, str]
) -> Iterator[Column]:
    kind, types = table_kind(table), {}
    if kind == "parquet":
        from pyarrow.parquet import read_schema

        with open_seekable(table.path) as file:
            schema = read_schema(file)
        types = dict(zip(unique_names(schema.names), schema.types, strict=True))
    for name, renamed in names.items():
        is_untyped = kind in ("csv", "tsv", "txt") and name not in text_columns
        yield Column(renamed, types.get(name), is_untyped)


def write_tasks(path: Path, source: Source, entries: Entries) -> int:
    """Gives the number of tasks. A row with no text has nothing to annotate, and gets none."""
    count = 0
    with path.open("wb") as file:
        file.write(b"[\n")
        for _, values, result in entries():
            text = source.text_of(join_record(values, result))
            if text.strip() and ERROR not in result:
                added = {name: result[name] for name in ("domain", LANG)}
                task = to_task(text, result["quads"], plain(input_columns(values, added)) | added)
                file.write((b"," if count else b"") + json_line(task))
                count += 1
        file.write(b"]\n")
    return count
