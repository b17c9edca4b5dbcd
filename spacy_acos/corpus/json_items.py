"""The items of a JSON array, or of JSON lines, each with the line on which it starts."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import AcosError
from ..tables.json_rows import json_items
from ..tables.names import require_column
from .record import Fault


def read_items(path: Path, encoding: str) -> tuple[list[tuple[int, Any]], list[Fault]]:
    items = list(json_items(path, encoding))
    faults = [Fault(f"{path}:{item.line}", item.fault) for item in items if item.fault]
    return [(item.line, item.value) for item in items if not item.fault], faults


def text_field(given: Sequence[str], names: Iterable[str]) -> str:
    if len(given) > 1:
        raise AcosError("its spans are on one text, so give --text-column once")
    return require_column(given[0], names)
