"""The work of `spacy-acos extract`."""

import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..errors import AcosError
from ..tables.tables import Table
from ..tables.writers import json_line
from .manifest import ASK, JOURNAL_SUFFIX, NO_MANIFEST, QUADS, marked_lines, read_manifest
from .opening import open_source
from .output import Output
from .source import RunOptions, Source
from .update import Update


@dataclass(frozen=True)
class Extraction:
    """Each way to write it gives the number of bad rows."""

    table: Table
    options: RunOptions
    layout: str = QUADS
    # Files besides the table that no output may replace.
    other_inputs: Iterable[Path] = ()

    def __post_init__(self) -> None:
        if self.options.topics and self.layout != QUADS:
            raise AcosError(f"--topics does not go with --{self.layout}.")

    def to_file(self, path: Path, *, resume: bool = False, overwrite: bool = False) -> int:
        output = self._output(path)
        with (
            output.claim(resume=resume, overwrite=overwrite),
            self._open(output.resumed_table(self.table)) as source,
        ):
            return output.write(source)

    def update(self, path: Path, *, id_column: str | None = None) -> int:
        """Adds the new and changed rows to the results at `path`, or makes or finishes those."""
        if self.layout not in (QUADS, ASK):
            raise AcosError(
                f"--update needs results with quads. Update those, and run --{self.layout} on them."
            )
        if not (path.is_file() and (read_manifest(path) or NO_MANIFEST).complete):
            return self.to_file(path, resume=True)
        output = self._output(path)
        with output.claim(resume=False, overwrite=True):
            update = Update(output)
            table, options = update.export(self.table), update.options(self.options)
            with open_source(table, options, reuse_quads=bool(options.questions)) as source:
                return update.add(source, id_column)

    def to_stream(self, stream: BinaryIO) -> int:
        with self._open(self.table) as source, tempfile.TemporaryDirectory() as folder:
            if self.layout != QUADS:
                # The columns are known only at the end.
                output = Output(Path(folder) / "output.json", self.layout, lambda _: None)
                output.write(source)
                with output.path.open("rb") as file:
                    is_heard = _pour(file, stream)
            elif stream.isatty():
                # In a terminal, messages come between the lines.
                is_heard = _pour(map(json_line, source.records()), stream)
            else:
                is_heard = _pour(marked_lines(source.records(), source.rows), stream)
            return source.bad_rows if is_heard else 0

    def _output(self, path: Path) -> Output:
        output = Output(path, self.layout, self.options.log)
        output.spare([self.table.path, *self.other_inputs])
        return output

    def _open(self, table: Table) -> AbstractContextManager[Source]:
        # Otherwise the model runs again, as someone who compares two models expects.
        reuse_quads = (
            "categories" in self.options.settings
            or self.options.topics is not None
            or self.layout != QUADS
            or table.path.name.endswith(JOURNAL_SUFFIX)
        )
        return open_source(table, self.options, reuse_quads=reuse_quads)


def _pour(lines: Iterable[bytes], stream: BinaryIO) -> bool:
    """False where the reader has had enough, as `head` does."""
    for line in lines:
        try:
            stream.write(line)
            stream.flush()
        except BrokenPipeError:
            return False
    return True
