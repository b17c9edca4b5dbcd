"""Flat tables out. Text stays text in a spreadsheet."""

import base64
import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import AcosError

# Called again for each pass over the rows.
Rows = Callable[[], Iterable[dict[str, Any]]]

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-\d+([.,]\d+)?")
# XML cannot hold these, so xlsx spells them as _x0000_, and must then escape that spelling too.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_XLSX_ROWS, _XLSX_CELL = 1_048_576, 32_767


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


def write_table(path: Path, kind: str, columns: Mapping[str, set[type]], rows: Rows) -> None:
    """`columns` has the types of each column's values."""
    if kind == "xlsx":
        _write_xlsx(path, list(columns), rows)
    elif kind == "parquet":
        _write_parquet(path, columns, rows)
    else:
        # Excel needs the byte order mark to read UTF-8.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter="\t" if kind == "tsv" else ",")
            writer.writerow(map(protect, columns))
            writer.writerows([protect(row.get(name)) for name in columns] for row in rows())


def _write_xlsx(path: Path, columns: list[str], rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def text_of(value: Any) -> str | None:
        is_naive = isinstance(value, date | time) and getattr(value, "tzinfo", None) is None
        # Excel keeps 15 digits, which would spoil a long id.
        is_number = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15)
        if value is None or is_naive or is_number:
            return None
        return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))

    def cell(value: Any) -> Any:
        text = text_of(value)
        if text is None:
            return value
        written = WriteOnlyCell(sheet, text)
        written.data_type, written.quotePrefix = "s", bool(_FORMULA.match(text))
        return written

    for count, row in enumerate(rows(), 2):
        if count > _XLSX_ROWS or any(len(text_of(v) or "") > _XLSX_CELL for v in row.values()):
            raise AcosError(
                f"Row {count:,} does not fit in xlsx, which holds {_XLSX_ROWS:,} rows and "
                f"{_XLSX_CELL:,} characters a cell. Use CSV, Parquet or JSONL."
            )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("quads")
    sheet.freeze_panes = "A2"
    sheet.append([cell(name) for name in columns])
    for row in rows():
        sheet.append([cell(row.get(name)) for name in columns])
    book.save(path)


def _write_parquet(path: Path, columns: Mapping[str, set[type]], rows: Rows) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    known = [
        ({bool}, pyarrow.bool_()),
        ({int}, pyarrow.int64()),
        ({float}, pyarrow.float64()),
        ({int, float}, pyarrow.float64()),
        ({date}, pyarrow.date32()),
        ({datetime}, pyarrow.timestamp("us")),
    ]
    types = {
        name: next((t for of, t in known if of == seen), None) for name, seen in columns.items()
    }
    schema = pyarrow.schema([(name, kind or pyarrow.string()) for name, kind in types.items()])
    stream = iter(rows())
    with ParquetWriter(path, schema) as writer:
        while batch := list(islice(stream, 10_000)):
            arrays = {
                name: [v if kind or v is None else as_text(v) for v in (r.get(name) for r in batch)]
                for name, kind in types.items()
            }
            writer.write_table(pyarrow.table(arrays, schema))


def type_of(value: Any) -> type:
    """The type by which Parquet can hold the value whole."""
    if isinstance(value, datetime):
        return str if value.tzinfo else datetime
    return str if isinstance(value, int) and abs(value) >= 2**63 else type(value)
