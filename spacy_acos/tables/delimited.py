"""Rows of cells from CSV, TSV and the text tables that spreadsheets save."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from .cells import SAMPLE_ROWS, Cells, is_blank, is_figure, words_of
from .header import figure_columns, find_header, is_data, is_named
from .names import IsWanted
from .text import LONGEST_LINE, text_lines

# Splits nothing, so that a file of one column may hold any punctuation.
_NO_DELIMITER = "\x1f"
# Excel's own way of naming the delimiter.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n?')
_THOUSANDS = re.compile(r"\d{1,3},\d{3}\b")
_INCHES = re.compile(r'\d"')
# Not 10/10, nor a year.
_ENDS_IN_INCHES = re.compile(r'(?<![\d/.,:$€£])(?<!of )\d{1,3}(\.\d+)?"\s*$')


class _Shape(NamedTuple):
    """What the first lines say of every row. With a delimiter alone, no row is checked."""

    delimiter: str
    width: int = 0
    figures: Sequence[int] = ()
    # Whether the header has a space after each delimiter.
    is_spaced: bool = True
    # Whether the header has a wanted name, and whether it looks like headings at all.
    is_named: bool = False
    has_headings: bool = False
    # The share of rows that fit under the header.
    evenness: float = 0
    # Whether some cell has several lines, and ends in a quote that can be no inch mark.
    has_line_breaks: bool = False

    @property
    def is_grid(self) -> bool:
        """Even rows, that are not just sentences with commas in them."""
        is_prose = self.is_spaced and not self.figures and self.delimiter != "\t"
        return self.width > 1 and self.evenness > 0.7 and not is_prose

    @property
    def is_table(self) -> bool:
        if self.is_named and self.width > 1:
            return self.evenness > 0.5
        return self.is_grid and self.has_headings


def table_cells(path: Path, encoding: str, is_wanted: IsWanted) -> Iterator[Cells]:
    """The rows of a file with headings. One that does not fit under them has a fault."""

    def fit(shape: _Shape) -> tuple[Any, ...]:
        width = shape.width if shape.is_grid or shape.is_named else 0
        is_named = shape.is_named
        return is_named and width > 1, shape.is_table, is_named, width, shape.evenness

    head = list(islice(lines := text_lines(path, encoding), SAMPLE_ROWS))
    shapes = _shapes(head, _NO_DELIMITER + _delimiters(path), is_wanted)
    return _records(chain(head, lines), max(shapes, key=fit))


def csv_cells(path: Path, encoding: str, is_wanted: IsWanted) -> Iterator[Cells]:
    """The rows of a list that need have no headings, and whose rows may be of any length."""

    def fit(shape: _Shape) -> tuple[Any, ...]:
        is_named = shape.is_named
        return is_named and shape.width > 1, is_named, shape.width > 1, shape.evenness

    head = list(islice(lines := text_lines(path, encoding), SAMPLE_ROWS))
    shape = max(_shapes(head, _delimiters(path), is_wanted), key=fit)
    return _records(chain(head, lines), _Shape(shape.delimiter))


def holds_table(path: Path, encoding: str, is_wanted: IsWanted) -> bool:
    """Whether a text file has headings, or just a review on each line."""
    head = list(islice(text_lines(path, encoding), SAMPLE_ROWS))
    first = next((line.strip() for line in head if line.strip()), "")
    if first[-1:].isalnum() and is_wanted(first):
        return True
    return any(
        shape.is_table
        and shape.has_headings
        and (shape.delimiter == "\t" or shape.is_named or shape.figures)
        for shape in _shapes(head, _delimiters(path), is_wanted)
    )


def _delimiters(path: Path) -> str:
    """The first wins a tie."""
    return "\t,;|" if {".tsv", ".txt"}.intersection(path.suffixes) else ",;\t|"


def _shapes(head: list[str], delimiters: str, is_wanted: IsWanted) -> list[_Shape]:
    """Blanks the first line if it declares the delimiter."""
    csv.field_size_limit(LONGEST_LINE)
    if head and (declared := _DECLARATION.fullmatch(head[0])):
        head[0], delimiters = "\n", declared[1]
    return [_shape(head, delimiter, is_wanted) for delimiter in delimiters]


def _shape(head: list[str], delimiter: str, is_wanted: IsWanted) -> _Shape:
    rows = list(_records(head, _Shape(delimiter)))
    if not rows:
        return _Shape(delimiter)
    header, *body = rows[find_header(rows, is_wanted) :]
    width, figures = len(header.values), figure_columns(body)
    # Some writers leave off the empty cells at the end of a row.
    fitting = sum(min(2, width) <= len(row.values) <= width for row in body)
    return _Shape(
        delimiter,
        width,
        figures,
        is_spaced=width > 1 and head[header.line - 1].count(f"{delimiter} ") >= width - 1,
        is_named=is_named(header, is_wanted),
        has_headings=not is_data(header, figures),
        evenness=fitting / max(len(body), 1),
        has_line_breaks=any(
            "\n" in cell and not _ENDS_IN_INCHES.search(f'{cell[-20:]}"')
            for row in body
            for cell in row.values
        ),
    )


def _records(lines: Iterable[str], shape: _Shape) -> Iterator[Cells]:
    """A record with a stray quote is read as its first line alone, so it swallows no others."""
    source, number = iter(lines), 1
    returned: list[str] = []
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (returned.pop() if returned else next(source, "")):
            taken.append(line)
            yield line

    while True:
        values = _parse(feed(), shape.delimiter, skipinitialspace=shape.is_spaced)
        if not taken:
            return
        fault = None
        if values is None or _swallows_rows(taken, shape):
            returned += reversed(taken[1:])
            del taken[1:]
            values = _reparse(taken[0], shape)
            if values is None:
                values = _split(taken[0], shape.delimiter)
                # Many TSV files quote nothing, so there a lone quote is just a character.
                if taken[0].count('"') % 2 and shape.delimiter != "\t":
                    fault = "a quote is opened and not closed"
        elif len(taken) == 1 and 0 < shape.width < len(values):
            values = _reparse(taken[0], shape) or values
        if any(map(str.strip, values)):
            yield Cells(number, values, fault or _width_fault(values, shape))
        number += len(taken)
        taken.clear()


def _parse(lines: Iterable[str], delimiter: str, **dialect: Any) -> list[str] | None:
    """The next record, or None if its quotes are wrong."""
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True, **dialect), [])
    except csv.Error:
        return None


def _reparse(line: str, shape: _Shape) -> list[str] | None:
    """People type a space before a quoted cell, and databases write a quote as \\"."""
    for escape in (None, "\\") if '\\"' in line else (None,):
        values = _parse([line], shape.delimiter, skipinitialspace=True, escapechar=escape)
        if values and len(values) == shape.width:
            return values
    return None


def _split(line: str, delimiter: str) -> list[str]:
    """The cells of one line, where a quote that does not enclose a cell is a character."""
    mark = re.escape(delimiter)
    cells = re.findall(
        f' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line.rstrip("\r\n") + delimiter
    )
    return [enclosed.replace('""', '"') or bare for enclosed, bare in cells]


def _swallows_rows(lines: list[str], shape: _Shape) -> bool:
    """An inch mark can close a stray quote. The lines of that one cell are then whole rows."""
    if len(lines) < 2 or not shape.width or any('""' in line for line in lines):
        return False
    if shape.width == 1:
        return not shape.has_line_breaks and bool(_ENDS_IN_INCHES.search(lines[-1][-25:]))

    def is_row(line: str) -> bool:
        values = _split(line, shape.delimiter)
        if len(values) != shape.width:
            return False
        if not shape.figures:
            return not _has_prose_delimiter(values)
        cells = [values[i] for i in shape.figures if i < shape.width and values[i].strip()]
        return bool(cells) and all(map(is_figure, cells))

    first, *others = (line for line in lines if line.strip())
    last_cell = Cells(0, _split(first, shape.delimiter)).at(shape.width - 1) or ""
    if not last_cell.startswith('"') and (
        not is_row(first) or _THOUSANDS.search(first.partition('"')[2])
    ):
        return False
    rows = sum(is_row(line) and not _THOUSANDS.match(line) for line in others)
    # A review's own line may look like a row by chance: "tea,coffee", or "2,then it broke".
    is_sure = shape.delimiter == "\t" or _INCHES.search(lines[-1]) or (shape.figures and rows > 1)
    return bool(is_sure) and 2 * rows > len(others)


def _has_prose_delimiter(values: Sequence[str]) -> bool:
    return any(value.startswith(" ") and value.strip() for value in values[1:])


def _has_words_for_figures(values: Sequence[str], shape: _Shape) -> bool:
    return any(
        len(words_of(values[i])) >= (2 if i else 1) and not is_figure(values[i])
        for i in shape.figures
        if i < len(values)
    )


def _width_fault(values: Sequence[str], shape: _Shape) -> str | None:
    count, width = len(values), shape.width
    if 0 < width < count and (
        not all(map(is_blank, values[width:])) or _has_prose_delimiter(values)
    ):
        return f"{count} cells under {width} headings; is a quote missing?"
    if count < width and _has_words_for_figures(values, shape):
        return f"only {count} of {width} cells; is it a note, or the rest of the line above?"
    return None
