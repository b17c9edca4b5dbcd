"""Flat tables out. Text stays text in a spreadsheet."""

import base64
import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import AcosError
from .cells import is_blank
from .column_types import EXCEL_DIGITS, Column, arrow_types, batches, number_columns

# Called again for each pass over the rows. A row has a value for each column.
Rows = Callable[[], Iterable[Sequence[Any]]]

# A spreadsheet may trim what cannot be seen, and in East Asia it takes the wide signs too.
_FORMULA = re.compile(r"'*(?:[\t\r]|[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-\d+([.,]\d+)?")
# XML cannot hold these, so xlsx spells them as _x0000_, and must then escape that spelling too.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CELL = 1_048_576, 16_384, 32_767


def plain(value: Any) -> Any:
    """The value in JSON's own types."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def json_line(record: Mapping[str, Any]) -> bytes:
    # Half an emoji, which a JSON input can hold, goes out as the escape that it came in as.
    line = json.dumps(plain(record), ensure_ascii=False)
    line = re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)
    return line.encode(errors="backslashreplace") + b"\n"


def as_text(value: Any) -> str:
    value = plain(value)
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()


def protect(value: Any) -> str:
    text = as_text(value)
    is_number = isinstance(value, int | float) or _NUMBER.fullmatch(text)
    return f"'{text}" if _FORMULA.match(text) and not is_number else text


def unprotect(value: Any) -> Any:
    is_protected = isinstance(value, str) and value.startswith("'") and _FORMULA.match(value)
    return value[1:] if is_protected else value


def write_table(path: Path, kind: str, columns: Sequence[Column], rows: Rows) -> None:
    # Half an emoji in a name is spelled out, so that two such names stay apart.
    columns = [c._replace(name=c.name.encode(errors="backslashreplace").decode()) for c in columns]
    names = [column.name for column in columns]
    if kind == "xlsx":
        _write_xlsx(path, columns, rows)
    elif kind == "parquet":
        _write_parquet(path, columns, rows)
    elif kind == "jsonl":
        with path.open("wb") as file:
            file.writelines(json_line(dict(zip(names, row, strict=True))) for row in rows())
    else:
        _write_delimited(path, "\t" if kind == "tsv" else ",", chain([names], rows()))


def _write_delimited(path: Path, delimiter: str, rows: Iterable[Sequence[Any]]) -> None:
    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        bare = csv.writer(file, delimiter=delimiter)
        quoted = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        for row in rows:
            cells = list(map(protect, row))
            # Readers skip the spaces after a delimiter, which would move every offset.
            (quoted if any(cell[:1].isspace() for cell in cells) else bare).writerow(cells)


def _xlsx_text(value: Any) -> str | None:
    """None for a value that Excel holds whole as it is."""
    if isinstance(value, date | time):
        is_whole = getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    elif isinstance(value, Decimal):
        is_whole = value.is_finite() and len(f"{abs(value):f}".strip("0.")) <= EXCEL_DIGITS
        is_whole = is_whole and abs(value) < 10**EXCEL_DIGITS
    elif isinstance(value, int):
        is_whole = abs(value) < 10**EXCEL_DIGITS
    elif isinstance(value, float) and not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    else:
        is_whole = value is None or isinstance(value, float | timedelta)
    if is_whole:
        return None
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))


def _fitting_xlsx(rows: Iterable[Sequence[Any]]) -> Iterable[Sequence[Any]]:
    for count, row in enumerate(rows, 2):
        longest = max(len(_xlsx_text(value) or "") for value in row)
        if count > _XLSX_ROWS or len(row) > _XLSX_COLUMNS or longest > _XLSX_CELL:
            raise AcosError(
                f"Row {count:,} does not fit in xlsx, which holds {_XLSX_ROWS:,} rows, "
                f"{_XLSX_COLUMNS:,} columns and {_XLSX_CELL:,} characters a cell."
            )
        yield row


def _write_xlsx(path: Path, columns: Sequence[Column], rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        text = _xlsx_text(value)
        if not text:
            return value if text is None else None
        written = WriteOnlyCell(sheet, text)
        written.data_type, written.quotePrefix = "s", bool(_FORMULA.match(text))
        return written

    def number(value: Any) -> float | None:
        return None if is_blank(value) else float(value)

    numbers = number_columns(columns, _fitting_xlsx(rows()))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("quads")
    sheet.freeze_panes = "A2"
    sheet.append([cell(column.name) for column in columns])
    for row in rows():
        sheet.append([number(v) if i in numbers else cell(v) for i, v in enumerate(row)])
    book.save(path)


def _write_parquet(path: Path, columns: Sequence[Column], rows: Rows) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    def array(values: Sequence[Any], kind: Any) -> Any:
        if kind is None or kind == pyarrow.string():
            return pyarrow.array([None if v is None else as_text(v) for v in values], "string")
        return pyarrow.array(values, kind)

    def write(types: list[Any]) -> int | None:
        """Stops at a column whose type cannot hold a value, such as 2**60 among floats."""
        kinds = [pyarrow.string() if kind is None else kind for kind in types]
        schema = pyarrow.schema([(c.name, kind) for c, kind in zip(columns, kinds, strict=True)])
        with ParquetWriter(path, schema) as writer:
            for batch in batches(rows()):
                arrays = []
                for i, values in enumerate(batch):
                    try:
                        arrays.append(array(values, types[i]))
                    except (pyarrow.ArrowException, OverflowError, UnicodeError):
                        if types[i] is None:
                            raise
                        return i
                writer.write_table(pyarrow.table(arrays, schema=schema))
        return None

    types = arrow_types(columns, rows())
    while (unfit := write(types)) is not None:
        types[unfit] = None
