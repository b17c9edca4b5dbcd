"""Writing results so that a run can stop at any moment and be resumed.

Records are appended to a journal. A JSONL output of records is its own journal. Any other output
is made from the journal at the end.
"""

import os
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, product
from pathlib import Path

from filelock import FileLock, Timeout

from ..atomic import is_same_file, replacing
from ..corpus.label_studio import to_task
from ..errors import AcosError, counted
from ..tables.tables import Table
from ..tables.writers import json_line, plain
from .flat import QUAD_SHAPE, Entry, answer_shape, verdict_shape, write_flat
from .journal import Journal
from .manifest import (
    JOURNAL_SUFFIX,
    LABEL_STUDIO,
    QUADS,
    RUN_SETTINGS,
    WIDE,
    Manifest,
    manifest_path,
    read_manifest,
)
from .results import ERROR, LANG, input_columns, join_record, split_record
from .source import Log, Source, digest

_KINDS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    ".csv": "csv",
    ".xlsx": "xlsx",
}


class Output:
    def __init__(self, path: Path, layout: str, log: Log) -> None:
        suffix = path.suffix.lower()
        if layout == LABEL_STUDIO and suffix != ".json":
            raise AcosError(f"Name the output of --label-studio .json, not {path.name}.")
        if suffix not in _KINDS:
            raise AcosError(
                f"Name the output .jsonl, .csv, .tsv, .xlsx or .parquet, not {path.name}."
            )
        if path.is_dir():
            raise AcosError(f"{path} is a folder. Name a file for the output.")
        self.path, self.kind, self._layout, self.log = path, _KINDS[suffix], layout, log
        self._is_journal = (self.kind, layout) == ("jsonl", QUADS)
        self.journal = Journal(path if self._is_journal else self.beside(JOURNAL_SUFFIX))
        # The manifest of the run that is resumed.
        self._earlier: Manifest | None = None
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
        earlier = self._earlier
        if not earlier or table.text_column or earlier.input[:1] != [digest(table.path)]:
            return table
        return replace(table, text_column=earlier.text_column, sides=table.sides or earlier.sides)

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
                self.log(self.advice)
            raise
        finally:
            if os.name == "posix":
                Path(lock.lock_file).unlink(missing_ok=True)
            lock.release()

    def write(self, source: Source) -> int:
        """Gives the number of bad rows."""
        earlier, done = self._earlier, 0
        source.resumed_domain = earlier.settings.get("domain") if earlier else None
        run = Manifest(
            **source.inputs(),
            model=source.signature,
            complete=False,
            layout=self._layout,
            rows=source.rows,
            categories=source.categories,
        )
        if earlier and earlier.complete and self.path.exists():
            # No row is added, so a new release's weights and defaults do no harm.
            _check_same(earlier, run, RUN_SETTINGS, "model" in source.options.settings)
            if earlier.weights != run.weights:
                self.log(
                    f"Note: {self.path} was made with other weights. --overwrite makes it anew."
                )
            self.log(f"{self.path} is finished, and is left as it is.")
            return earlier.bad_rows
        if earlier:
            _check_same(earlier, run, [*RUN_SETTINGS, *earlier.settings], True)
            done = self.journal.recover(source)
        records = source.records(skip=done)
        if not earlier:
            # An old output stays until the model has shown that it works.
            records = chain(list(islice(records, 1)), records)
            self.journal.path.unlink(missing_ok=True)
        run.write(self.path)
        self.advice = "The rows done so far are kept. Add --resume to go on."
        self.journal.append(records, source.rows - done)
        written = source.rows if self._is_journal else self._lay_out(source)
        run.write(self.path, complete=True, bad_rows=source.bad_rows, seen=source.seen())
        if not self._is_journal:
            self.journal.path.unlink()
        if written < source.rows:
            self.log(f"Left out {counted(source.rows - written, 'row')} with no text to annotate.")
        self.log(f"Wrote {counted(written, 'review')} to {self.path}.")
        return source.bad_rows

    def _lay_out(self, source: Source) -> int:
        def entries() -> Iterator[Entry]:
            # The input is read again, because JSON has lost its values' types.
            for (number, row), record in zip(source.reviews(), self.journal, strict=True):
                yield Entry(number, row.values, split_record(record)[1])

        questions = source.options.questions
        shape = answer_shape(questions) if questions else QUAD_SHAPE
        try:
            with replacing(self.path) as path:
                if self._layout == LABEL_STUDIO:
                    return _write_tasks(path, source, entries())
                if self._layout == WIDE:
                    shape = verdict_shape(source.categories, self.journal)
                write_flat(path, self.kind, entries, shape, source.table, source.text_columns)
                return source.rows
        except AcosError as error:
            self.advice = None
            flags = [f"--ask={question}" for question in questions]
            command = ["extract", self.journal.path, *flags, "-o", self.path.with_suffix(".csv")]
            raise AcosError(
                f"{error} No result is lost. To have them as CSV, run: "
                f"spacy-acos {shlex.join(map(str, command))}"
            ) from None


def _check_same(earlier: Manifest, run: Manifest, settings: Iterable[str], weights: bool) -> None:
    """Refuses to resume another run. Of the model, only the named parts count."""
    same = {
        "input": earlier.input == run.input,
        "text column": earlier.text_column == run.text_column,
        # The first release had no sides, and its finished results gain no row.
        "liked or disliked column": earlier.sides == run.sides
        or (earlier.complete and not earlier.sides),
        "layout (--wide, --ask, --label-studio)": earlier.layout == run.layout,
        "list in --ask": earlier.questions == run.questions,
        "file of topics": earlier.topics == run.topics,
        "model or its settings": (earlier.weights == run.weights or not weights)
        and all(earlier.settings.get(name) == run.settings.get(name) for name in settings),
    }
    for name, is_same in same.items():
        if not is_same:
            is_later_export = name == "input" and earlier.complete
            raise AcosError(
                f"Cannot resume: the {name} changed. Use --overwrite to start anew"
                + (", or --update to add its new rows." if is_later_export else ".")
            )


def _write_tasks(path: Path, source: Source, entries: Iterable[Entry]) -> int:
    """For Label Studio. Gives the number of tasks, of which a row with no text gets none."""
    count = 0
    with path.open("wb") as file:
        file.write(b"[\n")
        for _, values, result in entries:
            text = source.text_of(join_record(values, result))
            if text.strip() and ERROR not in result:
                added = {name: result[name] for name in ("domain", LANG)}
                task = to_task(text, result["quads"], plain(input_columns(values, added)) | added)
                file.write((b"," if count else b"") + json_line(task))
                count += 1
        file.write(b"]\n")
    return count
