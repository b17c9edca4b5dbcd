"""The records that a run has done so far, a line each."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import AcosError, counted
from ..tables.writers import plain
from .manifest import UNFINISHED, marked_lines
from .results import RECORD_FIELDS, input_columns
from .source import Source


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        # The bytes that `recover` found to be whole records.
        self._size = 0

    def append(self, records: Iterable[Mapping[str, Any]], count: int) -> None:
        """A torn end stays until a record takes its place, so the file never looks finished."""
        self.path.touch()
        with self.path.open("r+b") as file:
            file.seek(max(self._size - 1, 0))
            # An editor may have dropped the last line break.
            gap = b"\n" if self._size and file.read(1) != b"\n" else b""
            file.seek(self._size)
            for line in marked_lines(records, count):
                file.write(gap + line)
                file.truncate()
                gap = b""
            file.write(gap)
            file.truncate()
            os.fsync(file.fileno())

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with self.path.open("rb") as file:
            yield from (json.loads(line) for line in file if line.strip())

    def recover(self, source: Source) -> int:
        """Check each record against its review, up to a torn end. Gives how many are done."""
        reviews, done = source.reviews(), 0
        with self.path.open("a+b") as file:
            file.seek(0)
            for number, line in enumerate(file, 1):
                if line.strip():
                    record = _record(line)
                    # A kill leaves half a line, and a power cut may leave zeros.
                    is_torn = b"\0" in line or not line.endswith(b"\n")
                    if record is None and (is_torn or line.strip() == UNFINISHED):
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
                self._size += len(line)
        if done:
            source.log(f"Going on after {counted(done, 'row')}.")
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
