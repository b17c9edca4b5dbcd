"""Any table as a stream of rows that know their line."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import AcosError
from .cells import SAMPLE_ROWS, Cells, csv_cells, find_header, is_blank, xlsx_cells
from .text import DEFAULT_ENCODING, numbered_lines

FILE_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "txt")
_SUFFIXES = {"ndjson": "jsonl", "json": "jsonl", "pq": "parquet", "tab": "tsv", "": "txt"}
_TEXT_NAMES = re.compile(
    r"(customer|user|guest)?(review|comment|feedback)s?(text|body|content)?"
    r"|text|body|content|sentence|message"
)


class Row(NamedTuple):
    line: int
    values: dict[str, Any]
    fault: str | None = None


class Review(NamedTuple):
    text: str
    fault: str | None = None


def name_key(name: str) -> str:
    """Column names match whatever their case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def match_column(name: str, columns: Iterable[str]) -> str | None:
    alike = [column for column in columns if name_key(column) == name_key(name)]
    return name if name in alike else next(iter(alike), None)


def require_column(name: str, columns: Iterable[str]) -> str:
    columns = list(columns)
    if (found := match_column(name, columns)) is None:
        raise AcosError(f"There is no column {name!r}. The columns are: {', '.join(columns)}.")
    return found


def kind_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    kind = _SUFFIXES.get(suffix, suffix)
    if kind not in FILE_FORMATS:
        raise AcosError(
            f"{path} is not a kind of file that is known here: {', '.join(FILE_FORMATS)}."
        )
    return kind


@dataclass
class Table:
    """Can be read more than once."""

    path: Path
    kind: str | None = None
    encoding: str = DEFAULT_ENCODING
    text_column: str | list[str] | None = None
    sheet: str | None = None

    def __iter__(self) -> Iterator[Row]:
        lines = numbered_lines(self.path, self.encoding)
        match self.kind or kind_of(self.path):
            case "csv" | "tsv":
                return self._under_header(csv_cells(self.path, self.encoding, self._is_text_name))
            case "xlsx":
                return self._under_header(xlsx_cells(self.path, self.sheet, self._is_text_name))
            case "jsonl":
                return (_json_row(number, line) for number, line in lines)
            case "parquet":
                return self._parquet_rows()
            case _:
                return (Row(number, {"text": line}) for number, line in lines)

    def _is_text_name(self, name: str) -> bool:
        if self.text_column:
            return name_key(name) in map(name_key, self._given)
        return bool(_TEXT_NAMES.fullmatch(name_key(name)))

    def _under_header(self, rows: Iterator[Cells]) -> Iterator[Row]:
        head = list(islice(rows, SAMPLE_ROWS))
        if not head:
            return
        at = find_header(head, self._is_text_name)
        header = head[at].values
        names = _column_names(header)
        for line, cells, fault in chain(head[at + 1 :], rows):
            if cells == header:
                continue
            extra = [i for i in range(len(names), len(cells)) if not is_blank(cells[i])]
            if extra and not fault:
                fault = f"{extra[-1] + 1} cells under {len(names)} headings; is a quote missing?"
            values = {
                name: cells[i] if i < len(cells) else None
                for i, name in enumerate(names)
                if not is_blank(header[i]) or (i < len(cells) and not is_blank(cells[i]))
            }
            yield Row(line, values | {f"column_{i + 1}": cells[i] for i in extra}, fault)

    def _parquet_rows(self) -> Iterator[Row]:
        import pyarrow
        from pyarrow.parquet import ParquetFile

        try:
            batches = ParquetFile(self.path).iter_batches(1024)
            rows = (values for batch in batches for values in batch.to_pylist())
            yield from (Row(number, values) for number, values in enumerate(rows, 1))
        except pyarrow.ArrowInvalid as error:
            raise AcosError(f"{self.path} is not a Parquet file that opens ({error}).") from None

    @property
    def _given(self) -> list[str]:
        given = self.text_column or []
        return [given] if isinstance(given, str) else list(given)

    def text_columns(self) -> list[str]:
        return self._text_columns

    def find_text_column(self) -> str:
        return self._text_columns[0]

    def review_of(self, row: Row) -> Review:
        """The row's text columns, joined by a blank line."""
        if row.fault:
            return Review("", row.fault)
        texts = []
        for column in self._text_columns:
            if (name := match_column(column, row.values)) is None:
                return Review("", f"there is no {column!r} field")
            if isinstance(value := row.values[name], dict | list | bytes):
                return Review("", f"the review is a {type(value).__name__}, not text")
            if not is_blank(value):
                texts.append(str(value))
        return Review("\n\n".join(texts))

    def describe(self) -> list[str]:
        """Lines for the user on what is read, and what is passed over."""
        return [f"Reading the column {' and '.join(map(repr, self._text_columns))}."]

    @cached_property
    def _text_columns(self) -> list[str]:
        head = list(islice(self, SAMPLE_ROWS))
        rows = [row.values for row in head if not row.fault]
        if not rows:
            cause = f" Line {head[0].line}: {head[0].fault}" if head else ""
            raise AcosError(f"{self.path} has no rows that can be read.{cause}")
        columns = list(dict.fromkeys(name for row in rows for name in row))
        if self.text_column:
            return [require_column(name, columns) for name in self._given]
        named = [name for name in columns if self._is_text_name(name)]
        prose = [name for name in columns if _is_prose([row.get(name) for row in rows])]
        candidates = [name for name in named if name in prose] or prose or named or columns
        if len(named) == 1 and not _is_numbers([row.get(named[0]) for row in rows]):
            return named
        if len(candidates) == 1 and len(candidates[0].split()) < 4:
            return candidates
        raise AcosError(
            f"Name the reviews' column with --text-column: {', '.join(map(repr, candidates))}."
            " If that is a review itself, the file needs a row of headings."
        )


def _is_prose(values: list[Any]) -> bool:
    lengths = [len(value.split()) for value in values if isinstance(value, str) and value.strip()]
    return bool(lengths) and sum(lengths) >= 4 * len(lengths)


def _is_numbers(values: list[Any]) -> bool:
    filled = [str(value) for value in values if not is_blank(value)]
    return bool(filled) and not any(char.isalpha() for value in filled for char in value)


def _column_names(header: Iterable[Any]) -> list[str]:
    names: list[str] = []
    for i, cell in enumerate(header, 1):
        name = f"column_{i}" if is_blank(cell) else " ".join(str(cell).split())
        while name in names:
            name = f"{name}_{i}"
        names.append(name)
    return names


def _json_row(number: int, line: str) -> Row:
    try:
        values = json.loads(line)
    except json.JSONDecodeError as error:
        return Row(number, {"line": line}, f"not one whole JSON object a line ({error.msg})")
    if not isinstance(values, dict):
        return Row(number, {"line": line}, "not one whole JSON object a line")
    return Row(number, values)
