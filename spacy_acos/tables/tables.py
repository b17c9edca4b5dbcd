"""Any table as a stream of rows that know their line, and the review that each one holds."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..doc.char_quad import Range
from ..errors import AcosError, summarize
from .cells import SAMPLE_ROWS, Remarks, Row, UnreadFormula, is_blank, is_error_cell
from .column_choice import (
    ColumnValues,
    choose_text_column,
    columns_of,
    gather_text_columns,
    other_text_columns,
)
from .delimited import holds_table, table_cells
from .header import under_header
from .json_rows import json_rows
from .names import leaves, quoted, require_column, value_at
from .parquet import parquet_rows
from .parts import sides_by_heading
from .text import DEFAULT_ENCODING, numbered_lines
from .vocabulary import is_text_name, name_key
from .workbook import Sheet, find_sheet

FILE_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "txt")
_SUFFIXES = {"ndjson": "jsonl", "json": "jsonl", "pq": "parquet", "tab": "tsv", "": "txt"}
_ADVICE = {
    "zip": " Unpack it first.",
    **dict.fromkeys(("xls", "xlsb", "xlsm", "ods", "numbers"), " Save it as xlsx or CSV."),
}
_GAP = "\n\n"
_SIDE_NAMES = {"positive": "liked", "negative": "disliked"}


class ReviewText(NamedTuple):
    text: str
    fault: str | None = None


class _Sample(NamedTuple):
    rows: list[Row]
    columns: ColumnValues
    remarks: Remarks


def kind_of(path: Path) -> str:
    """The format that a file's name gives, whether or not .gz follows it."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    kind = _SUFFIXES.get(suffix, suffix)
    if kind not in FILE_FORMATS:
        raise AcosError(
            f"{path} is not a kind of file that is known here: {', '.join(FILE_FORMATS)}."
            + _ADVICE.get(suffix, "")
        )
    return kind


@dataclass
class Table:
    """The rows of the file at `path`, which can be read more than once."""

    path: Path
    kind: str | None = None
    encoding: str = DEFAULT_ENCODING
    text_column: str | list[str] | None = None
    sheet: str | None = None
    # The sentiment of columns that the user named as liked or disliked.
    sides: Mapping[str, str] = field(default_factory=dict)
    # Whether a title and two sides are found unasked. Labels' offsets count into one column.
    gathers: bool = False

    def __iter__(self) -> Iterator[Row]:
        return self._rows(Remarks())

    def text_columns(self) -> list[str]:
        """The names or dotted paths of the reviews' columns, as the file spells them."""
        return list(self._text_columns)

    def column_sides(self) -> dict[str, str]:
        """The sentiment of those text columns that hold what was liked, or what was not."""
        return dict(self._column_sides)

    def parts_of(self, row: Row) -> dict[str, Range]:
        """Where each column's text is in the row's review."""
        parts, start = {}, 0
        for column, text in _sound_texts(self._text_cells(row)).items():
            parts[column] = start, start + len(text)
            start += len(text + _GAP)
        return parts

    def review_of(self, row: Row) -> ReviewText:
        """The row's text columns, joined by a blank line. A bad cell does not spoil a good one."""
        if row.fault:
            return ReviewText("", row.fault)
        cells = self._text_cells(row)
        if not cells and self._kind == "jsonl":
            return ReviewText("", f"there is no {self._text_columns[0]!r} field")
        if not (text := _GAP.join(_sound_texts(cells).values())):
            return ReviewText("", next(filter(None, map(_value_fault, cells.values())), None))
        # Half an emoji becomes "?", which keeps the offsets.
        return ReviewText(text.encode(errors="replace").decode())

    def _text_cells(self, row: Row) -> dict[str, Any]:
        cells = {}
        for column in self._text_columns:
            # JSON leaves an optional title out, and a column with no heading has gaps.
            with suppress(KeyError):
                cells[column] = value_at(row.values, column)
        return cells

    def describe(self) -> list[str]:
        """Lines for the user on what is read, and what is passed over."""
        if self._is_lines:
            return ["Reading each line as a review."]
        chosen = self._text_columns
        noun = "column" if len(chosen) == 1 else "columns"
        sides = {name: f" (as {_SIDE_NAMES[side]})" for name, side in self._column_sides.items()}
        read = ", ".join(repr(name) + sides.get(name, "") for name in chosen)
        lines = [*self._sample.remarks.lines, f"Reading the {noun} {read}."]
        if others := other_text_columns(self._sample.columns, chosen):
            names = [name for name in self._sample.columns if name in (others[0], *chosen)]
            flags = " ".join(f"--text-column {shlex.quote(name)}" for name in names)
            lines.append(f"Not read: {quoted(others)}. To read more, pass for example {flags}")
        if len(chosen) > 1 and (cells := list(self._bad_cells())):
            heading = "These cells are left out, and the rest of their rows read"
            lines.append(summarize(heading, cells))
        if len(self._sample.columns) == 1 and self._kind in ("csv", "tsv", "txt"):
            # Two stray quotes would look just the same.
            joined = [str(row.line) for row in self if "\n" in self.review_of(row).text]
            if joined:
                lines.append(
                    f"Quotes join several lines into one review ({len(joined):,} in all), as from "
                    f"line {', '.join(joined[:5])}."
                )
        return lines

    def _bad_cells(self) -> Iterator[str]:
        for row in (row for row in self if not self.review_of(row).fault):
            for column, value in self._text_cells(row).items():
                if fault := _value_fault(value):
                    yield f"line {row.line}, column {column!r}: {fault}"

    def _rows(self, remarks: Remarks) -> Iterator[Row]:
        if self._is_lines:
            lines = numbered_lines(self.path, self.encoding)
            return (Row(number, {"text": line}) for number, line in lines)
        match self._kind:
            case "jsonl":
                return json_rows(self.path, self.encoding, self._is_wanted, remarks)
            case "parquet":
                return parquet_rows(self.path)
            case "xlsx":
                cells = self._sheet.cells(remarks)
            case _:
                cells = table_cells(self.path, self.encoding, self._is_wanted)
        return under_header(cells, self._is_wanted, remarks)

    @cached_property
    def _kind(self) -> str:
        return self.kind or kind_of(self.path)

    @cached_property
    def _is_lines(self) -> bool:
        if self.kind:
            return self.kind == "txt"
        return self._kind == "txt" and not holds_table(self.path, self.encoding, self._is_wanted)

    @cached_property
    def _sheet(self) -> Sheet:
        return find_sheet(self.path, self.sheet, self._is_wanted)

    @property
    def _given(self) -> list[str]:
        given = self.text_column or []
        return [*([given] if isinstance(given, str) else given), *self.sides]

    def _is_wanted(self, name: str) -> bool:
        if self._given:
            return name_key(name) in map(name_key, self._given)
        return is_text_name(name)

    @cached_property
    def _sample(self) -> _Sample:
        remarks = Remarks()
        stream = self._rows(remarks)
        head = list(islice(stream, SAMPLE_ROWS))
        rows = [row for row in head if not row.fault]
        if not rows:
            cause = f" Line {head[0].line}: {head[0].fault}" if head else ""
            raise AcosError(f"{self.path} has no rows that can be read.{cause}")
        # Optional comments can be empty, or absent from JSON, for a long way down.
        columns = columns_of(rows)
        wanted = [values for name, values in columns.items() if self._is_wanted(name)]
        is_absent = len(wanted) < max(1, len(set(map(name_key, self._given))))
        if (is_absent and self._kind == "jsonl") or (wanted and not any(wanted)):
            filled = {name for name, values in columns.items() if values}
            rows += islice((row for row in stream if self._fills_another(row, filled)), 20)
        return _Sample(rows, columns_of(rows), remarks)

    def _fills_another(self, row: Row, filled: set[str]) -> bool:
        return not row.fault and any(
            path not in filled and not is_blank(value) and self._is_wanted(path)
            for path, value in leaves(row.values)
        )

    @cached_property
    def _text_columns(self) -> list[str]:
        rows, columns, remarks = self._sample
        given = list(dict.fromkeys(require_column(name, columns) for name in self._given))
        if self.text_column:
            return given
        is_headed = given or sides_by_heading(columns) or any(map(is_text_name, columns))
        if remarks.doubtful_header and not is_headed:
            raise AcosError(
                f"Line {remarks.doubtful_header} of {self.path} looks like data, so the file needs "
                "a row of headings. If that line is the headings, name the reviews' column with "
                f"--text-column: {quoted(columns)}."
            )
        top_level = (name for row in rows for name in row.values)
        if self.gathers or given:
            return gather_text_columns(columns, top_level, given)
        return [choose_text_column(columns, top_level)]

    @cached_property
    def _column_sides(self) -> dict[str, str]:
        chosen = self._text_columns
        named = {require_column(name, chosen): side for name, side in self.sides.items()}
        return sides_by_heading(chosen) | named


def _sound_texts(cells: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(v) for name, v in cells.items() if not (_value_fault(v) or is_blank(v))}


def _value_fault(value: Any) -> str | None:
    if isinstance(value, UnreadFormula):
        return (
            "the review is a formula with no stored value; open and save the workbook in a "
            "spreadsheet program"
        )
    if is_error_cell(value):
        return f"the cell holds the spreadsheet error {value.strip()}, not a review"
    # A number passes, because "10" is the same answer in xlsx as it is in CSV.
    if isinstance(value, list | dict | bytes | bool | date | time | timedelta):
        return f"the review is a {type(value).__name__}, not text"
    return None
