"""Rows of cells from CSV and xlsx, and the search for their header."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AcosError, AcosWarning
from .text import open_text

SAMPLE_ROWS = 200
_DELIMITERS = ",;\t|"
# Far above the limit on a review, so that this one only stops a quote that is never closed.
_LARGEST_FIELD = 20_000_000

IsWanted = Callable[[str], bool]


class Cells(NamedTuple):
    line: int
    values: Sequence[Any]
    fault: str | None = None


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _filled(row: Cells) -> int:
    return sum(not is_blank(value) for value in row.values)


def find_header(rows: Sequence[Cells], is_wanted: IsWanted) -> int:
    """Titles and notes above a header fill fewer cells than the table does."""
    widths = Counter(map(_filled, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    named = [i for i, row in enumerate(rows[:30]) if any(is_wanted(str(v)) for v in row.values)]
    wide = [i for i, row in enumerate(rows) if _filled(row) >= usual]
    # A header may leave a column unnamed, as pandas does for its index.
    return next((i for i in named if _filled(rows[i]) >= max(min(usual, 2), usual - 2)), wide[0])


def csv_cells(path: Path, encoding: str, is_wanted: IsWanted) -> Iterator[Cells]:
    csv.field_size_limit(_LARGEST_FIELD)
    with open_text(path, encoding) as file:
        head = list(islice(file, SAMPLE_ROWS))
        if head and "\0" in head[0]:
            raise AcosError(f"{path} is not UTF-8 text. If it is UTF-16, pass --encoding utf-16.")
        # Excel's own way of naming the delimiter.
        declared = re.fullmatch(r'"?sep=(.)"?\r?\n?', head[0]) if head else None
        if declared:
            head[0], delimiter = "\n", declared[1]
        else:
            candidates = sorted(_DELIMITERS, key=lambda d: (d == "\t") != (path.suffix == ".tsv"))
            delimiter = max(candidates, key=lambda d: _fit(list(_records(head, d)), is_wanted))
        yield from _records(chain(head, file), delimiter)


def _fit(rows: list[Cells], is_wanted: IsWanted) -> tuple[Any, ...]:
    """How well a delimiter explains the rows."""
    if not rows:
        return ()
    header, *body = rows[find_header(rows, is_wanted) :]
    named, width = any(map(is_wanted, header.values)), len(header.values)
    even = sum(len(row.values) == width for row in body) / max(len(body), 1)
    return named and width > 1, named, even > 0.7, width, even


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Cells]:
    """A record with a stray quote is read as its first line alone, so it swallows no others."""
    source, number = iter(lines), 1
    returned: list[str] = []
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (returned.pop() if returned else next(source, "")):
            taken.append(line)
            yield line

    while True:
        try:
            for values in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=True
            ):
                if _filled(row := Cells(number, values)):
                    yield row
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            values = taken[0].rstrip("\r\n").split(delimiter)
            unclosed = taken[0].count('"') % 2 and delimiter != "\t"
            yield Cells(number, values, "a quote is opened and not closed" if unclosed else None)
            returned += reversed(taken[1:])
            number += 1
            taken.clear()


def xlsx_cells(path: Path, sheet: str | None, is_wanted: IsWanted) -> Iterator[Cells]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def rows(name: str) -> Iterator[Cells]:
        # Many exporters record a wrong size for the sheet.
        book[name].reset_dimensions()
        for number, values in enumerate(book[name].iter_rows(values_only=True), 1):
            row = Cells(number, [unescape(v) if isinstance(v, str) else v for v in values])
            if _filled(row):
                yield row

    with path.open("rb") as file:
        try:
            book = load_workbook(file, read_only=True, data_only=True)
        except Exception as error:
            raise AcosError(f"{path} is not an xlsx workbook that opens ({error}).") from None
        heads = {page.title: list(islice(rows(page.title), 30)) for page in book.worksheets}
        names = [name for name, head in heads.items() if head]
        if sheet is None and len(names) > 1:
            tables = [n for n in names if _fit(heads[n], is_wanted)[1] and heads[n][1:]]
            if len(tables) == 1:
                sheet = tables[0]
                warnings.warn(f"ParsedTarget only the sheet {sheet!r} of {path}.", AcosWarning, 2)
        if sheet not in names and (sheet or len(names) > 1):
            raise AcosError(f"Choose a sheet of {path} with --sheet: {', '.join(names)}.")
        if names:
            yield from rows(sheet or names[0])
