"""The layout of result files: a record for each review, or flat with a row for each quad."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from ..errors import check_version
from .cells import is_blank
from .tables import Row, Table, kind_of
from .writers import unprotect

FORMAT_VERSION = 1

ROW, ERROR = "acos_row", "acos_error"
QUAD_FIELDS: dict[str, type] = {
    "aspect": str,
    "aspect_start": int,
    "aspect_end": int,
    "category": str,
    "opinion": str,
    "opinion_start": int,
    "opinion_end": int,
    "sentiment": str,
    "score": float,
    "sent": str,
    "sent_start": int,
    "sent_end": int,
}
_RECORD_FIELDS = {"domain", "quads", ERROR}
_FLAT_FIELDS = {*_RECORD_FIELDS, ROW, *QUAD_FIELDS}


def manifest_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.acos.json")


def read_manifest(output: Path) -> dict[str, Any]:
    """What `extract` noted beside its output. Results without it are of format version 1."""
    path = manifest_path(output)
    if not path.exists():
        return {}
    manifest = json.loads(path.read_bytes())
    check_version(manifest["format_version"], FORMAT_VERSION, str(output))
    return manifest


def input_columns(values: Mapping[str, Any], *, flat: bool) -> dict[str, Any]:
    """The input's columns. One that has a result's name gets `input_` before it."""
    reserved = _FLAT_FIELDS if flat else _RECORD_FIELDS
    renamed = {}
    for name, value in values.items():
        if name in reserved:
            name = f"input_{name}"
            while name in values:
                name = f"input_{name}"
        renamed[name] = value
    return renamed


def flatten(
    number: int, values: Mapping[str, Any], result: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    shared = {**input_columns(values, flat=True), ROW: number, "domain": result["domain"]}
    error = {ERROR: result[ERROR]} if ERROR in result else {}
    for quad in result["quads"] or [dict.fromkeys(QUAD_FIELDS)]:
        yield {**shared, **quad, **error}


def holds_results(table: Table) -> bool:
    return any("quads" in row.values or ROW in row.values for row in islice(table, 20))


def read_results(table: Table) -> Iterator[Row]:
    """A record for each review, from either layout."""
    read_manifest(table.path)
    is_delimited = (table.kind or kind_of(table.path)) in ("csv", "tsv")
    for number, group in groupby(table, key=lambda row: row.values.get(ROW)):
        if is_blank(number):
            yield from group
            continue
        rows = list(group)
        if faulty := next((row for row in rows if row.fault), None):
            yield faulty
        else:
            cells = [row.values for row in rows]
            if is_delimited:
                cells = [{unprotect(k): unprotect(v) for k, v in row.items()} for row in cells]
            try:
                yield Row(rows[0].line, _record(cells))
            except ValueError as error:
                yield Row(rows[0].line, cells[0], f"an offset or score is not a number ({error})")


def _record(rows: list[dict[str, Any]]) -> dict[str, Any]:
    first = rows[0]
    record = {name: value for name, value in first.items() if name not in _FLAT_FIELDS}
    quads = [
        {name: _typed(row.get(name), kind) for name, kind in QUAD_FIELDS.items()} for row in rows
    ]
    filled = [quad for quad in quads if any(value is not None for value in quad.values())]
    record |= {"domain": first.get("domain") or None, "quads": filled}
    return record if is_blank(first.get(ERROR)) else record | {"quads": None, ERROR: first[ERROR]}


def _typed(value: Any, kind: type) -> Any:
    if is_blank(value):
        return None
    return str(value) if kind is str else kind(float(str(value).replace(",", ".")))
