"""Writing results so that a run can stop at any moment and be resumed.

Records are appended to a journal. A JSONL output of records is its own journal. Any other output
is made from the journal at the end.
"""

import hashlib
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..atomic import is_same_file, replacing
from ..errors import AcosError, counted
from ..tables.tables import Table
from .journal import Journal
from .layouts import LABEL_STUDIO, QUADS, WIDE, Entry, write_flat, write_tasks
from .manifest import (
    JOURNAL_SUFFIX,
    RUN_SETTINGS,
    manifest_path,
    read_manifest,
    split_model,
    write_manifest,
)
from .results import split_record
from .source import Source, Tell
from .verdicts import Verdicts

_KINDS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    ".csv": "csv",
    ".xlsx": "xlsx",
}
_WEIGHTS = "weights"

Records = Iterator[dict[str, Any]]


class Output:
    def __init__(self, path: Path, layout: str, tell: Tell) -> None:
        suffix = path.suffix.lower()
        if layout == LABEL_STUDIO and suffix != ".json":
            raise AcosError(f"Name the output of --label-studio .json, not {path.name}.")
        if suffix not in _KINDS:
            raise AcosError(
                f"Name the output .jsonl, .csv, .tsv, .xlsx or .parquet, not {path.name}."
            )
        if path.is_dir():
            raise AcosError(f"{path} is a folder. Name a file for the output.")
        self.path, self.kind, self._layout, self._tell = path, _KINDS[suffix], layout, tell
        self._is_journal = (self.kind, layout) == ("jsonl", QUADS)
        self.journal = Journal(path if self._is_journal else self.beside(JOURNAL_SUFFIX))
        # The manifest of the run that is resumed.
        self._earlier: dict[str, Any] = {}
        # What the user is told if the run stops now.
        self.advice: str | None = None

    def beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)

    def spare(self, inputs: Iterable[Path]) -> None:
        """Refuses an output any of whose files is one of the inputs."""
        files = [self.path, self.journal.path, manifest_path(self.path), self.beside(".lock")]
        for path, given in product(files, inputs):
            if is_same_file(path, given):
                raise AcosError(
                    f"Writing {self.path} would replace {path}, which is read. Name another output."
                )

    def resumed_table(self, table: Table) -> Table:
        """With the columns that the run began with, unless the user names others."""
        if not self._earlier or table.text_column or self._earlier["input"][0] != _digest(table):
            return table
        columns = self._earlier["text_column"]
        table = table if table.sides else replace(table, sides=self._earlier.get("sides", {}))
        return replace(table, text_column=columns)

    @property
    def resumed_domain(self) -> str | None:
        return split_model(self._earlier["model"])[1].get("domain") if self._earlier else None

    @contextmanager
    def claim(self, *, resume: bool, overwrite: bool) -> Iterator[None]:
        """Keeps other runs away. Only then is it safe to look at what is there."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.beside(".lock"), blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise AcosError(f"Another run is writing {self.path}.") from None
        try:
            found = next((path for path in (self.path, self.journal.path) if path.exists()), None)
            if found and resume:
                self._earlier = read_manifest(self.path)
                if not self._earlier:
                    raise AcosError(
                        f"Cannot resume: {manifest_path(self.path)} is missing. Use --overwrite "
                        "to start anew."
                    )
            elif found and not overwrite:
                raise AcosError(
                    f"{found} exists. Pass --resume to go on, --update to add to it, or "
                    "--overwrite to replace it."
                )
            yield
        except BaseException:
            if self.advice:
                self._tell(self.advice)
            raise
        finally:
            if os.name == "posix":
                Path(lock.lock_file).unlink(missing_ok=True)
            lock.release()

    def write(self, source: Source, *, model_is_named: bool = False) -> int:
        """Gives the number of bad rows."""
        run = describe_run(source, self._layout, source.signature, source.categories)
        if self._earlier.get("complete") and self.path.exists():
            self._check_finished(run, model_is_named)
            self._tell(f"{self.path} is finished, and is left as it is.")
            return self._earlier.get("bad_rows", 0)
        done = self._resume(source, run) if self._earlier else 0
        records = source.records(skip=done)
        if not self._earlier:
            records = self._start(records, run)
        self.advice = "The rows done so far are kept. Add --resume to go on."
        self.journal.append(records, source.rows - done)
        written = source.rows if self._is_journal else self._lay_out(source)
        write_manifest(
            self.path, run | {"complete": True, "bad_rows": source.bad_rows} | source.memory
        )
        if not self._is_journal:
            self.journal.path.unlink()
        if written < source.rows:
            self._tell(
                f"Left out {counted(source.rows - written, 'row')} with no text to annotate."
            )
        self._tell(f"Wrote {counted(written, 'review')} to {self.path}.")
        return source.bad_rows

    def _start(self, records: Records, run: Mapping[str, Any]) -> Records:
        # An old output stays until the model has shown that it works.
        first = list(islice(records, 1))
        self.journal.path.unlink(missing_ok=True)
        write_manifest(self.path, {**run, "complete": False})
        return chain(first, records)

    def _resume(self, source: Source, run: Mapping[str, Any]) -> int:
        self._check(run, not _model_changes(self._earlier, run))
        done = self.journal.recover(source)
        write_manifest(self.path, {**run, "complete": False})
        self._tell(f"Going on after {counted(done, 'row')}.")
        return done

    def _check_finished(self, run: Mapping[str, Any], model_is_named: bool) -> None:
        """No row is added, so a new release's weights and defaults do no harm."""
        changed = _model_changes(self._earlier, run)
        self._check(
            run, changed.isdisjoint([*RUN_SETTINGS, _WEIGHTS] if model_is_named else RUN_SETTINGS)
        )
        if _WEIGHTS in changed:
            self._tell(f"Note: {self.path} was made with other weights. --overwrite makes it anew.")

    def _check(self, run: Mapping[str, Any], has_same_model: bool) -> None:
        same = {
            "input": self._earlier["input"] == run["input"],
            "text column": self._earlier["text_column"] == run["text_column"],
            "liked or disliked column": self._earlier.get("sides") == run.get("sides")
            # The first release had no sides, and its finished results gain no row.
            or (self._earlier["complete"] and "sides" not in self._earlier),
            "layout (--wide, --label-studio)": self._earlier.get("layout", QUADS) == run["layout"],
            "file of topics": self._earlier.get("topics") == run.get("topics"),
            "model or its settings": has_same_model,
        }
        for name, is_same in same.items():
            if not is_same:
                is_later_export = name == "input" and self._earlier["complete"]
                raise AcosError(
                    f"Cannot resume: the {name} changed. Use --overwrite to start anew"
                    + (", or --update to add its new rows." if is_later_export else ".")
                )

    def _lay_out(self, source: Source) -> int:
        def entries() -> Iterator[Entry]:
            # The input is read again, because JSON has lost its values' types.
            for (number, row), record in zip(source.reviews(), self.journal, strict=True):
                yield Entry(number, row.values, split_record(record)[1])

        try:
            with replacing(self.path) as path:
                if self._layout == LABEL_STUDIO:
                    return write_tasks(path, source, entries)
                verdicts = Verdicts(source.categories) if self._layout == WIDE else None
                write_flat(path, self.kind, entries, source.table, source.text_columns, verdicts)
                return source.rows
        except AcosError as error:
            self.advice = None
            command = ["extract", self.journal.path, "-o", self.path.with_suffix(".csv")]
            raise AcosError(
                f"{error} No result is lost. To have them as CSV, run: "
                f"spacy-acos {shlex.join(map(str, command))}"
            ) from None


def _model_changes(earlier: Mapping[str, Any], run: Mapping[str, Any]) -> set[str]:
    then, now = (
        settings | {_WEIGHTS: fingerprint}
        for fingerprint, settings in (split_model(earlier["model"]), split_model(run["model"]))
    )
    return {name for name in {*RUN_SETTINGS, *then} if then.get(name) != now.get(name)}


def _digest(table: Table) -> str | None:
    """None for a pipe, which can be read only once."""
    if not table.path.is_file():
        return None
    with table.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def describe_run(source: Source, layout: str, model: str, categories: list[str]) -> dict[str, Any]:
    """The manifest of a run, but for how far it has come."""
    table, columns = source.table, source.text_columns
    return {
        "input": [_digest(table), table.kind, table.sheet, table.encoding],
        "text_column": columns[0] if len(columns) == 1 else columns,
        **({"sides": sides} if columns and (sides := table.column_sides()) else {}),
        "model": model,
        "layout": layout,
        "rows": source.rows,
        "categories": categories,
    } | ({"topics": source.topics.digest} if source.topics else {})
