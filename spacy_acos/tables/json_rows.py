"""Rows from JSON Lines, or from the list in a JSON document. A bad item spoils only itself."""

import json
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from .cells import Remarks, Row
from .names import IsWanted, leaves
from .text import numbered_lines, open_text

# Far above real data, and well within what the writers can follow by recursion.
MAX_DEPTH = 100
_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
# A string that is never closed runs to the end of its line.
_TOKEN = re.compile(_STRING + r"?|[][{},]")
_KEY = re.compile(rf"({_STRING})\s*:\s*")
_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} levels deep"


class _Piece(NamedTuple):
    """The place of a value in a document."""

    start: int
    end: int


class _HugeInteger(str):
    """The digits of an integer that Python refuses to convert."""


def json_rows(path: Path, encoding: str, is_wanted: IsWanted, remarks: Remarks) -> Iterator[Row]:
    lines = numbered_lines(path, encoding)
    head = list(islice(lines, 2))
    if len(head) != 1 and not (head and _opens_document(head[0][1].strip())):
        return (_row(number, line) for number, line in chain(head, lines))
    with open_text(path, encoding) as file:
        text = file.read().replace("\r\n", "\n").replace("\r", "\n")
    return _document_rows(text, is_wanted, remarks)


def _opens_document(line: str) -> bool:
    return line.endswith(("{", "[", "},")) or (line.startswith("[") and not line.endswith("]"))


def _document_rows(text: str, is_wanted: IsWanted, remarks: Remarks) -> Iterator[Row]:
    pieces = list(_values(text))
    if len(pieces) == 1 and text[pieces[0].start] == "{":
        if rows := _rows_of_columns(text, pieces[0]):
            yield from rows
            return
        if wrapped := _wrapped_list(text, pieces[0], is_wanted):
            remarks.lines.append(f"Reading the list {wrapped[0]!r}.")
            pieces = [wrapped[1]]
    items = (
        item
        for piece in pieces
        for item in (_members(text, piece) if text[piece.start] == "[" else [piece])
    )
    head = list(islice(items, 2))
    # Where the items share a line, a row's number says more than its line does.
    shares_lines = len(head) == 2 and "\n" not in text[head[0].start : head[1].start]
    line, counted = 1, 0
    for number, (start, end) in enumerate(chain(head, items), 1):
        line, counted = line + text.count("\n", counted, start), start
        item = text[start:end].rstrip()
        is_bare_review = re.fullmatch(_STRING, item)
        yield _row(
            number if shares_lines else line, f'{{"text": {item}}}' if is_bare_review else item
        )


def _values(text: str) -> Iterator[_Piece]:
    """The top-level values, of which jq writes several. What has no end is the last piece."""
    start, depth = _skip_space(text, 0), 0
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            depth += 1
        elif token[0] in "]}":
            depth -= 1
            if depth == 0:
                yield _Piece(start, token.end())
                start = _skip_space(text, token.end())
        elif token[0] == "," and token.start() == start:
            start = _skip_space(text, token.end())
    if start < len(text):
        yield _Piece(start, len(text))


def _members(text: str, piece: _Piece) -> Iterator[_Piece]:
    """The items of a list, or the `"key": value` pairs of an object; an empty one if it is cut."""
    start, end, depth = _skip_space(text, piece.start + 1), piece.end, 0
    for token in _TOKEN.finditer(text, start, piece.end):
        if token[0] in "[{":
            depth += 1
        elif token[0] in "]}":
            if depth == 0:
                end = token.start()
            depth -= 1
        elif token[0] == "," and depth == 0:
            if start < token.start():
                yield _Piece(start, token.start())
            start = _skip_space(text, token.end())
    if start < end:
        yield _Piece(start, end)
    if depth == 0:
        yield _Piece(end, end)


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _fields(text: str, piece: _Piece) -> Iterator[tuple[str, _Piece]]:
    for start, end in _members(text, piece):
        if (key := _KEY.match(text, start, end)) and key.end() < end:
            yield key[1][1:-1], _Piece(key.end(), end)


def _lists_of_objects(text: str, piece: _Piece, depth: int = 3) -> Iterator[tuple[str, _Piece]]:
    for name, value in _fields(text, piece):
        if text[value.start] == "[" and text.startswith("{", _skip_space(text, value.start + 1)):
            yield name, value
        elif text[value.start] == "{" and depth > 1:
            inner = _lists_of_objects(text, value, depth - 1)
            yield from ((f"{name}.{path}", found) for path, found in inner)


def _wrapped_list(text: str, piece: _Piece, is_wanted: IsWanted) -> tuple[str, _Piece] | None:
    """An API puts the reviews under a key. But one review may have lists too, such as quads."""
    lists = list(_lists_of_objects(text, piece))
    fields = dict(_fields(text, piece))
    if not lists or "quads" in fields:
        return None

    def has_text(found: _Piece) -> bool:
        rows = (_row(0, text[start:end]) for start, end in islice(_members(text, found), 20))
        return any(is_wanted(path) for row in rows for path, _ in leaves(row.values))

    texts = [name for name, value in fields.items() if is_wanted(name) and text[value.start] == '"']
    # An API's "message" is its status.
    if set(texts) - {"message"}:
        return None
    chosen = [item for item in lists if has_text(item[1])] or ([] if texts else lists)
    if len(chosen) > 1:
        chosen = [item for item in chosen if is_wanted(item[0])]
    return chosen[0] if len(chosen) == 1 else None


def _rows_of_columns(text: str, piece: _Piece) -> list[Row]:
    """pandas writes {"review": {"0": …, "1": …}, …} unless it is told otherwise."""
    if not re.match(
        r"\{\s*" + _STRING + r'\s*:\s*\{\s*"\d+"', text[piece.start : piece.start + 500]
    ):
        return []
    columns = _row(0, text[piece.start : piece.end]).values
    if not all(isinstance(column, dict) for column in columns.values()):
        return []
    index = dict.fromkeys(key for column in columns.values() for key in column)
    return [
        Row(number, {name: column.get(key) for name, column in columns.items()})
        for number, key in enumerate(index, 1)
    ]


def _integer(digits: str) -> int | str:
    try:
        return int(digits)
    except ValueError:
        return _HugeInteger(digits)


_DECODER = json.JSONDecoder(parse_int=_integer, strict=False)


def _row(number: int, source: str) -> Row:
    if not source:
        return Row(number, {"line": source}, "the list has no end; was the file cut short?")
    try:
        # Files that were joined end to end each bring their byte order mark.
        values = _DECODER.decode(source.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        extent = f", in the {breaks + 1} lines from here" if (breaks := source.count("\n")) else ""
        return Row(number, {"line": source}, f"not one whole JSON object ({error.msg}){extent}")
    except RecursionError:
        return Row(number, {"line": source}, _TOO_DEEP)
    if not isinstance(values, dict):
        return Row(number, {"line": source}, "not one whole JSON object")
    if fault := _fault(values):
        sound = {name: value for name, value in values.items() if not _fault({name: value})}
        return Row(number, {"line": source} | sound, fault)
    return Row(number, values)


def _fault(value: Any, depth: int = 0) -> str | None:
    """What no output could hold."""
    if isinstance(value, _HugeInteger):
        return f"a number has more than {sys.get_int_max_str_digits():,} digits"
    if not isinstance(value, dict | list):
        return None
    if depth >= MAX_DEPTH:
        return _TOO_DEEP
    if isinstance(value, dict):
        if _SURROGATE.search("".join(value)):
            return "a field's name holds half of a character (a lone surrogate)"
        value = value.values()
    return next(filter(None, (_fault(item, depth + 1) for item in value)), None)
