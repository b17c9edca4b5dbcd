"""The input of `extract` and `report`: a file of reviews, or earlier results."""

import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..runs.earlier import EarlierResults
from ..runs.job import Job
from ..runs.manifest import finished_manifest
from ..runs.results import holds_results
from ..runs.source import Source
from ..tables.tables import FILE_FORMATS, Table
from .options import (
    add_categories_option,
    add_model_options,
    add_overwrite_option,
    add_table_options,
    model_settings,
    tell,
)

SOME_BAD_ROWS = 1


def add_input_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table or text file, or - for standard input")
    parser.add_argument("--format", choices=FILE_FORMATS, help="default: the file's ending, or txt")
    add_table_options(parser)
    add_model_options(
        parser, default_domain="chosen once for the file; auto chooses for each review"
    )
    add_categories_option(parser)
    add_overwrite_option(parser)
    parser.add_argument("--ray", action="store_true", help="run on Ray Data")


def input_paths(args: Namespace) -> list[Path]:
    """What an output must never replace."""
    categories = [Path(os.path.expanduser(args.categories))] if args.categories else []
    return [args.file, *categories]


@contextmanager
def open_table(args: Namespace) -> Iterator[Table]:
    """A pipe is copied to a file, so that it can be counted, fingerprinted and read again."""
    with tempfile.TemporaryDirectory() as folder:
        path = args.file
        if str(path) == "-" or path.is_fifo():
            path = Path(folder) / f"input{''.join(args.file.suffixes)}"
            with path.open("wb") as copy:
                source = sys.stdin.buffer if str(args.file) == "-" else args.file.open("rb")
                shutil.copyfileobj(source, copy)
        yield Table(path, args.format, args.encoding, args.text_column, args.sheet)


@contextmanager
def open_records(
    args: Namespace, *, reuse_results: bool = True, resumed_domain: str | None = None
) -> Iterator[Source]:
    """Tells what is read, and at the end what was left out. The model loads when it is needed."""
    settings = model_settings(args)
    name = "<stdin>" if str(args.file) == "-" else str(args.file)
    source: Source
    with open_table(args) as table:
        is_results = holds_results(table)
        if is_results and reuse_results:
            source = EarlierResults(table, name, settings, tell)
        else:
            if is_results:
                finished_manifest(table.path)
                tell(f"Note: {name} already has quads. Its reviews are read anew.")
            source = Job(
                table, name, settings, tell, on_ray=args.ray, resumed_domain=resumed_domain
            )
        for line in source.describe():
            tell(line)
        yield source
        for line in source.notes():
            tell(line)
