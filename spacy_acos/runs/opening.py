"""From a file of reviews, or of earlier results, to its records."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..tables.tables import Table
from .earlier import EarlierResults
from .job import Job
from .manifest import finished_manifest
from .source import RunOptions, Source
from .stored import StoredResults, holds_results, is_from_extract, questions_in


@contextmanager
def open_source(table: Table, options: RunOptions, *, reuse_quads: bool = True) -> Iterator[Source]:
    """Tells what is read, and at the end what was left out. The model loads when it is needed.

    The path of `table` may be `-` or a pipe. Without `reuse_quads`, the reviews of earlier results
    are read anew.
    """
    if options.on_ray:
        from ..ray import cluster_address

        # Before anything is read.
        cluster_address()
    name = "<stdin>" if str(table.path) == "-" else str(table.path)
    with _rereadable(replace(table, gathers=True)) as table:
        source = _source(table, name, options, reuse_quads)
        yield source
        for line in source.notes():
            options.log(line)


def _source(table: Table, name: str, options: RunOptions, reuse_quads: bool) -> Source:
    if questions_in(table):
        options.log(f"Note: {name} has answers and no quads. Its reviews are read anew.")
        return Job(table, name, options, StoredResults(table))
    if not holds_results(table):
        return Job(table, name, options)
    if reuse_quads:
        return EarlierResults(table, name, options)
    finished_manifest(table)
    options.log(f"Note: {name} already has quads. Its reviews are read anew.")
    return Job(table, name, options, StoredResults(table) if is_from_extract(table) else None)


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
