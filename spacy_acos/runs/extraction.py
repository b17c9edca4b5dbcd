"""The work of `spacy-acos extract`."""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ..tables.tables import Table
from ..tables.writers import json_line
from .layouts import QUADS
from .manifest import JOURNAL_SUFFIX
from .opening import open_source
from .output import Output
from .source import Source, Tell


@dataclass(frozen=True)
class Extraction:
    """Each way to write it gives the number of bad rows."""

    table: Table
    # The component's.
    settings: Mapping[str, Any]
    tell: Tell
    layout: str = QUADS
    on_ray: bool = False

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
            self._open(output.resumed_domain) as source,
        ):
            return output.write(source, model_is_named="model" in self.settings)

    def to_stream(self, stream: BinaryIO) -> int:
        with self._open() as source, tempfile.TemporaryDirectory() as folder:
            if self.layout == QUADS:
                return source.bad_rows if _pour(map(json_line, source.records()), stream) else 0
            # The columns are known only at the end.
            output = Output(Path(folder) / "output.json", self.layout, lambda _: None)
            output.write(source)
            with output.path.open("rb") as lines:
                return source.bad_rows if _pour(lines, stream) else 0

    def _open(self, resumed_domain: str | None = None) -> AbstractContextManager[Source]:
        # Otherwise the model runs again, as someone who compares two models expects.
        reuse_results = (
            "categories" in self.settings
            or self.layout != QUADS
            or self.table.path.name.endswith(JOURNAL_SUFFIX)
        )
        return open_source(
            self.table,
            self.settings,
            self.tell,
            reuse_results=reuse_results,
            on_ray=self.on_ray,
            resumed_domain=resumed_domain,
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
