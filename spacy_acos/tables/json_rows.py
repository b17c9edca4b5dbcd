"""Rows from JSON Lines, or from the list in a JSON document."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any

from ..errors import AcosError
from .cells import Remarks, Row
from .names import IsWanted, leaves
from .text import open_text

# Far above real data, and well within what the writers can follow by recursion.
_MOST_DEPTH = 100
_TOO_DEEP = f"the JSON is nested more than {_MOST_DEPTH} levels deep"
_SURROGATE = re.compile("[\ud800-\udfff]")
# Files that were joined end to end each bring their byte order mark.
_BETWEEN_ITEMS = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


class BadLine(AcosError):
    def __init__(self, source: str, cause: str) -> None:
        super().__init__(f"not one whole JSON object ({cause})")
        self.source = source


def json_items(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """Each item with its line. A damaged line is a `BadLine`, and a damaged document an error."""
    with open_text(path, encoding) as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        head = list(islice(lines, 2))
        if len(head) == 2 and not _opens_document(head[0][1].strip()):
            yield from ((number, _line_item(line)) for number, line in chain(head, lines))
            return
    with open_text(path, encoding) as file:
        text = re.sub(r"\r\n?", "\n", file.read())
    yield from _document_items(path, text)


def _opens_document(line: str) -> bool:
    return line.endswith(("{", "[", "},")) or (line.startswith("[") and not line.endswith("]"))


def _line_item(line: str) -> Any:
    try:
        return _DECODER.decode(line.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        return BadLine(line.rstrip("\r\n"), _cause(error))


def _document_items(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, of which jq writes several, or each item of one that is a list."""
    line, start, end, is_in_list = 1, 0, 0, False
    while (gap := _BETWEEN_ITEMS.match(text, end)) and (gap.end() < len(text) or is_in_list):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        if text.startswith("]" if is_in_list else "[", start):
            end, is_in_list = start + 1, not is_in_list
            continue
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            column = f", column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
            advice = "" if text.rstrip().endswith(("]", "}")) else " Was the file cut short?"
            where = f"{path}:{getattr(error, 'lineno', line)}"
            raise AcosError(f"{where}: not valid JSON ({_cause(error)}{column}).{advice}") from None
        yield line, value


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return f"a number has more than {sys.get_int_max_str_digits():,} digits"


def json_rows(path: Path, encoding: str, is_wanted: IsWanted, remarks: Remarks) -> Iterator[Row]:
    items = json_items(path, encoding)
    head = list(islice(items, 2))
    if len(head) == 1 and isinstance(whole := head[0][1], dict):
        if rows := _rows_of_columns(whole):
            return _numbered(rows)
        if wrapped := _wrapped_list(whole, is_wanted):
            remarks.lines.append(f"Reading the list {wrapped[0]!r}.")
            return _numbered(wrapped[1])
    # Where the items share a line, a row's number says more than its line does.
    if len(head) == 2 and head[0][0] == head[1][0]:
        return _numbered(value for _, value in chain(head, items))
    return starmap(_row, chain(head, items))


def _numbered(values: Iterable[Any]) -> Iterator[Row]:
    return starmap(_row, enumerate(values, 1))


def _lists_of_objects(fields: dict[str, Any], depth: int = 3) -> Iterator[tuple[str, list[Any]]]:
    for name, value in fields.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield name, value
        elif isinstance(value, dict) and depth > 1:
            yield from ((f"{name}.{path}", x) for path, x in _lists_of_objects(value, depth - 1))


def _wrapped_list(fields: dict[str, Any], is_wanted: IsWanted) -> tuple[str, list[Any]] | None:
    """An API puts the reviews under a key. But one review may have lists too, such as quads."""

    def has_text(items: list[Any]) -> bool:
        return any(
            is_wanted(path) for row in _numbered(items[:20]) for path, _ in leaves(row.values)
        )

    texts = {name for name, value in fields.items() if is_wanted(name) and isinstance(value, str)}
    # An API's "message" is its status.
    if "quads" in fields or texts - {"message"}:
        return None
    lists = list(_lists_of_objects(fields))
    chosen = [item for item in lists if has_text(item[1])] or ([] if texts else lists)
    if len(chosen) > 1:
        chosen = [item for item in chosen if is_wanted(item[0])]
    return chosen[0] if len(chosen) == 1 else None


def _rows_of_columns(columns: dict[str, Any]) -> list[dict[str, Any]]:
    """pandas writes {"review": {"0": …, "1": …}, …} unless it is told otherwise."""
    if not all(isinstance(x, dict) and all(map(str.isdigit, x)) for x in columns.values()):
        return []
    index = dict.fromkeys(key for column in columns.values() for key in column)
    return [{name: column.get(key) for name, column in columns.items()} for key in index]


def _row(line: int, value: Any) -> Row:
    """Results keep a bad row's JSON, in the field "line"."""
    if isinstance(value, BadLine):
        return Row(line, {"line": value.source}, str(value))
    if isinstance(value, str):
        return Row(line, {"text": value})
    if not isinstance(value, dict):
        return Row(line, {"line": _as_json(value)}, "not one whole JSON object")
    if fault := _fault(value):
        sound = {name: field for name, field in value.items() if not _fault({name: field})}
        return Row(line, {"line": _as_json(value)} | sound, fault)
    return Row(line, value)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _fault(value: Any, depth: int = 0) -> str | None:
    """What no output could hold."""
    if not isinstance(value, dict | list):
        return None
    if depth >= _MOST_DEPTH:
        return _TOO_DEEP
    if isinstance(value, dict):
        if _SURROGATE.search("".join(value)):
            return "a field's name holds half of a character (a lone surrogate)"
        value = value.values()
    return next(filter(None, (_fault(item, depth + 1) for item in value)), None)
