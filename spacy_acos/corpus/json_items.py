"""The items of a JSON array, or of JSON lines, each with the line on which it starts."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import AcosError
from ..tables.tables import require_column
from ..tables.text import open_text
from .record import Fault

_BETWEEN_ITEMS = re.compile(r"[,\s]*")


def read_items(path: Path, encoding: str) -> tuple[list[tuple[int, Any]], list[Fault]]:
    """A damaged line is a fault. A damaged array is an error, as its items cannot be told apart."""
    with open_text(path, encoding) as file:
        source = re.sub(r"\r\n?", "\n", file.read())
    try:
        whole = json.loads(source)
    except (ValueError, RecursionError) as error:
        if source.lstrip().startswith("["):
            line = getattr(error, "lineno", 1)
            raise AcosError(f"{path}:{line}: not valid JSON ({error})") from None
        return _lines(path, source)
    return list(_array(source)) if isinstance(whole, list) else [(1, whole)], []


def text_field(given: Sequence[str], names: Iterable[str]) -> str:
    if len(given) > 1:
        raise AcosError("its spans are on one text, so give --text-column once")
    return require_column(given[0], names)


def _array(source: str) -> Iterator[tuple[int, Any]]:
    decoder, line, start, end = json.JSONDecoder(), 1, 0, source.index("[") + 1
    while (gap := _BETWEEN_ITEMS.match(source, end)) and source[gap.end()] != "]":
        line, start = line + source.count("\n", start, gap.end()), gap.end()
        item, end = decoder.raw_decode(source, start)
        yield line, item


def _lines(path: Path, source: str) -> tuple[list[tuple[int, Any]], list[Fault]]:
    items, faults = [], []
    for number, line in enumerate(source.split("\n"), 1):
        try:
            if line.strip():
                items.append((number, json.loads(line)))
        except (ValueError, RecursionError) as error:
            cause = f"not one whole JSON object a line ({getattr(error, 'msg', error)})"
            faults.append(Fault(f"{path}:{number}", cause))
    return items, faults
