"""From a file of reviews, or of earlier results, to its records."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..tables.tables import Table
from .earlier import EarlierResults
from .job import Job
from .manifest import finished_manifest
from .results import StoredResults, holds_results, is_from_extract
from .source import Source, Tell
from .topics import TopicSorter


@contextmanager
def open_source(
    table: Table,
    settings: Mapping[str, Any],
    tell: Tell,
    *,
    reuse_results: bool = True,
    on_ray: bool = False,
    resumed_domain: str | None = None,
    topics: Path | None = None,
) -> Iterator[Source]:
    """Tells what is read, and at the end what was left out. The model loads when it is needed.

    The path of `table` may be `-` or a pipe. `settings` are the component's. Without
    `reuse_results`, the reviews of earlier results are read anew.
    """
    if on_ray:
        from ..ray import cluster_address

        # Before anything is read.
        cluster_address()
    name = "<stdin>" if str(table.path) == "-" else str(table.path)
    sorter = TopicSorter(topics) if topics else None
    source: Source
    with _rereadable(replace(table, gathers=True)) as table:
        is_results = holds_results(table)
        if is_results and reuse_results:
            source = EarlierResults(table, name, settings, tell)
        else:
            stored = StoredResults(table) if is_results and is_from_extract(table) else None
            if is_results:
                finished_manifest(table)
                tell(f"Note: {name} already has quads. Its reviews are read anew.")
            source = Job(
                table,
                name,
                settings,
                tell,
                stored=stored,
                on_ray=on_ray,
                resumed_domain=resumed_domain,
            )
        source.topics = sorter
        for line in source.describe():
            tell(line)
        yield source
        for line in source.notes():
            tell(line)


@contextmanager
def _rereadable(table: Table) -> Iterator[Table]:
    """A pipe is copied to a file, so that it can be counted, fingerprinted and read again."""
    is_stdin = str(table.path) == "-"
    if not (is_stdin or table.path.is_fifo()):
        yield table
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"input{''.join(table.path.suffixes)}"
        with path.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer if is_stdin else table.path.open("rb"), copy)
        yield replace(table, path=path)
