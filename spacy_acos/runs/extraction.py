"""The work of `spacy-acos extract`."""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from ..errors import AcosError
from ..tables.tables import Table
from ..tables.writers import json_line
from .job import Job
from .layouts import QUADS
from .manifest import JOURNAL_SUFFIX, marked_lines, read_manifest
from .opening import open_source
from .output import Output
from .source import Source, Tell
from .update import Update


@dataclass(frozen=True)
class Extraction:
    """Each way to write it gives the number of bad rows."""

    table: Table
    # The component's.
    settings: Mapping[str, Any]
    tell: Tell
    layout: str = QUADS
    on_ray: bool = False
    # A file of topics, by which each quad gets its own.
    topics: Path | None = None

    def __post_init__(self) -> None:
        if self.topics and self.layout != QUADS:
            raise AcosError(f"--topics does not go with --{self.layout}.")

    def to_file(
        self,
        path: Path,
        *,
        resume: bool = False,
        overwrite: bool = False,
        other_inputs: Iterable[Path] = (),
    ) -> int:
        """Neither the table nor any of `other_inputs` is ever replaced."""
        output = Output(path, self.layout, self.tell)
        output.spare([self.table.path, *other_inputs])
        with (
            output.claim(resume=resume, overwrite=overwrite),
            self._open(output.resumed_table(self.table), output.resumed_domain) as source,
        ):
            return output.write(source, model_is_named="model" in self.settings)

    def update(
        self, path: Path, *, id_column: str | None = None, other_inputs: Iterable[Path] = ()
    ) -> int:
        """Adds the new and changed rows to the results at `path`, or makes or finishes those."""
        if self.layout != QUADS:
            raise AcosError(
                f"--update needs results with quads. Update those, and run --{self.layout} on them."
            )
        if not (path.is_file() and read_manifest(path).get("complete", True)):
            return self.to_file(path, resume=True, other_inputs=other_inputs)
        output = Output(path, QUADS, self.tell)
        output.spare([self.table.path, *other_inputs])
        with output.claim(resume=False, overwrite=True):
            update = Update(output, self.tell)
            table = update.export(self.table)
            settings = update.settings(self.settings)
            with open_source(
                table,
                settings,
                self.tell,
                reuse_results=False,
                on_ray=self.on_ray,
                topics=self.topics,
            ) as job:
                return update.add(cast(Job, job), id_column)

    def to_stream(self, stream: BinaryIO) -> int:
        with self._open(self.table) as source, tempfile.TemporaryDirectory() as folder:
            if self.layout == QUADS:
                records = source.records()
                # In a terminal, messages come between the lines.
                lines = (
                    map(json_line, records)
                    if stream.isatty()
                    else marked_lines(records, source.rows)
                )
                return source.bad_rows if _pour(lines, stream) else 0
            # The columns are known only at the end.
            output = Output(Path(folder) / "output.json", self.layout, lambda _: None)
            output.write(source)
            with output.path.open("rb") as file:
                return source.bad_rows if _pour(file, stream) else 0

    def _open(
        self, table: Table, resumed_domain: str | None = None
    ) -> AbstractContextManager[Source]:
        # Otherwise the model runs again, as someone who compares two models expects.
        reuse_results = (
            "categories" in self.settings
            or self.topics is not None
            or self.layout != QUADS
            or self.table.path.name.endswith(JOURNAL_SUFFIX)
        )
        return open_source(
            table,
            self.settings,
            self.tell,
            reuse_results=reuse_results,
            on_ray=self.on_ray,
            resumed_domain=resumed_domain,
            topics=self.topics,
        )


def _pour(lines: Iterable[bytes], stream: BinaryIO) -> bool:
    """False where the reader has had enough, as `head` does."""
    for line in lines:
        try:
            stream.write(line)
            stream.flush()
        except BrokenPipeError:
            return False
    return True
