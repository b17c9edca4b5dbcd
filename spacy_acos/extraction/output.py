"""Writing results so that a run can stop at any moment and be resumed.

Records are appended to a journal, a line each, so its whole lines are the rows that are done. A
JSONL output is its own journal. Any other is made from the journal at the end.
"""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import AcosError
from ..files.results import (
    ERROR,
    FORMAT_VERSION,
    QUAD_FIELDS,
    ROW,
    flatten,
    manifest_path,
    read_manifest,
)
from ..files.tables import kind_of
from ..files.writers import json_line, type_of, write_table
from .job import Analyzer, Job


class Output:
    def __init__(self, path: Path) -> None:
        self.path, self._kind = path, kind_of(path)
        if self._kind == "txt":
            raise AcosError(
                f"Name the output .jsonl, .csv, .tsv, .xlsx or .parquet, not {path.name}."
            )
        self.journal = path if self._kind == "jsonl" else self._beside("partial.jsonl")

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{suffix}")

    def write(self, job: Job, model: str, analyzer: Analyzer, *, resume: bool) -> int:
        """`model` identifies the weights and settings. Gives the number of bad rows."""
        lock = FileLock(self._beside("lock"), blocking=False)
        try:
            with lock:
                try:
                    return self._write(job, model, analyzer, resume)
                finally:
                    if os.name == "posix":
                        Path(lock.lock_file).unlink(missing_ok=True)
        except Timeout:
            raise AcosError(f"Another run is writing {self.path}.") from None

    def _write(self, job: Job, model: str, analyzer: Analyzer, resume: bool) -> int:
        with job.table.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        reading = [job.table.kind, job.table.sheet, job.table.encoding]
        identity = {"input": [digest, *reading], "text_column": job.column, "model": model}
        if resume and (self.path.exists() or self.journal.exists()):
            manifest = self._matching_manifest(identity)
            if manifest["complete"] and self.path.exists() and self.path != self.journal:
                return manifest["bad_rows"]
        else:
            self.journal.unlink(missing_ok=True)
        self._note(identity, complete=False)
        done, bad_rows = self._recover()
        with self.journal.open("ab") as journal:
            for record in job.records(analyzer, skip=done):
                journal.write(json_line(record))
                journal.flush()
                bad_rows += ERROR in record
            os.fsync(journal.fileno())
        if self.path != self.journal:
            self._flatten(job)
        self._note(identity, complete=True, bad_rows=bad_rows)
        if self.path != self.journal:
            self.journal.unlink()
        return bad_rows

    def _matching_manifest(self, identity: dict[str, Any]) -> dict[str, Any]:
        manifest = read_manifest(self.path)
        if not manifest:
            raise AcosError(f"Cannot resume: {manifest_path(self.path)} is missing.")
        names = {"input": "input", "text_column": "text column", "model": "model or its settings"}
        for key, name in names.items():
            if manifest[key] != identity[key]:
                raise AcosError(
                    f"Cannot resume: the {name} changed. Use --overwrite to start anew."
                )
        return manifest

    def _note(self, identity: dict[str, Any], **state: Any) -> None:
        unfinished = self._beside("tmp")
        unfinished.write_text(json.dumps({"format_version": FORMAT_VERSION, **identity, **state}))
        unfinished.replace(manifest_path(self.path))

    def _recover(self) -> tuple[int, int]:
        """Cut off a torn last line. Gives the rows that are done, and how many were bad."""
        done = bad_rows = size = 0
        with self.journal.open("a+b") as journal:
            journal.seek(0)
            for line in journal:
                if not line.endswith(b"}\n") or b"\0" in line:
                    break
                done, size = done + 1, size + len(line)
                bad_rows += ERROR in json.loads(line)
            journal.truncate(size)
        return done, bad_rows

    def _flatten(self, job: Job) -> None:
        def rows() -> Iterator[dict[str, Any]]:
            # The input is read again, because JSON has lost its dates' types.
            with self.journal.open("rb") as journal:
                for number, (row, line) in enumerate(zip(job.table, journal, strict=True), 1):
                    yield from flatten(number, row.values, json.loads(line))

        unfinished = self._beside("tmp")
        try:
            write_table(unfinished, self._kind, _columns(rows()), rows)
            unfinished.replace(self.path)
        except AcosError as error:
            raise AcosError(f"{error} All results are in {self.journal}.") from None
        finally:
            unfinished.unlink(missing_ok=True)


def _columns(rows: Iterable[dict[str, Any]]) -> dict[str, set[type]]:
    types: dict[str, set[type]] = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            types[name].update(() if value is None else [type_of(value)])
    added = {ROW: int, "domain": str, **QUAD_FIELDS} | ({ERROR: str} if ERROR in types else {})
    own = {name: seen for name, seen in types.items() if name not in added}
    return own | {name: {kind} for name, kind in added.items()}
