"""The records that a run has done so far, a line each."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import AcosError
from ..tables.writers import json_line, plain
from .results import RECORD_FIELDS, input_columns
from .source import Source


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, records: Iterable[Mapping[str, Any]]) -> None:
        with self.path.open("ab") as file:
            for record in records:
                file.write(json_line(record))
                file.flush()
            os.fsync(file.fileno())

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with self.path.open("rb") as file:
            yield from (json.loads(line) for line in file if line.strip())

    def recover(self, source: Source) -> int:
        """Check each record against its review, and cut off a torn end. Gives how many are done."""
        reviews, done, size, last = source.reviews(), 0, 0, b"\n"
        with self.path.open("a+b") as file:
            file.seek(0)
            for number, line in enumerate(file, 1):
                if line.strip():
                    record = _record(line)
                    # A kill leaves half a line, and a power cut may leave zeros.
                    if record is None and (b"\0" in line or not line.endswith(b"\n")):
                        break
                    review = next(reviews, None)
                    if not (record and review and _is_record_of(record, review.row.values)):
                        raise AcosError(
                            f"Cannot resume: line {number:,} of {self.path} is not the result of "
                            f"row {done + 1:,} of {source.name}. Undo the change, delete the "
                            "lines from there on, or use --overwrite to start anew."
                        )
                    source.count(record)
                    done += 1
                size, last = size + len(line), line
            file.truncate(size)
            if not last.endswith(b"\n"):
                file.write(b"\n")
        return done


def _record(line: bytes) -> dict[str, Any] | None:
    if line.startswith((b"\xff\xfe", b"\xfe\xff")):
        # Saved as UTF-16, whose zeros are no sign of a torn end.
        return {}
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else {}


def _is_record_of(record: Mapping[str, Any], values: Mapping[str, Any]) -> bool:
    columns = plain(input_columns(values, RECORD_FIELDS))
    has_result = isinstance(record.get("quads", ""), list | None)
    return has_result and all(record.get(name) == value for name, value in columns.items())
