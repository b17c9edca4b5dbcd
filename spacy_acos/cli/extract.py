"""Extract the quads of every review in a file."""

import json
import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import AcosError
from ..extraction.analysis import Result, analyze, chunks
from ..extraction.job import Analyzer, Job
from ..extraction.output import Output
from ..files.results import ERROR
from ..files.tables import FILE_FORMATS, Table
from ..files.writers import json_line
from ..loading import generator_of, load_pipeline
from .options import (
    add_model_options,
    add_overwrite_option,
    add_table_options,
    check_output,
    model_settings,
    tell,
)

SOME_BAD_ROWS = 1


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path,
        help=".jsonl, .csv, .tsv, .xlsx or .parquet (default: JSONL on standard output)",
    )  # fmt: skip
    parser.add_argument("--resume", action="store_true", help="go on with an interrupted run")


def add_input_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table or text file, or - for standard input")
    parser.add_argument("--format", choices=FILE_FORMATS, help="default: the file's ending, or txt")
    add_table_options(parser)
    add_model_options(parser)
    add_overwrite_option(parser)
    parser.add_argument("--ray", action="store_true", help="run on Ray Data")


@contextmanager
def open_table(args: Namespace) -> Iterator[Table]:
    """A pipe is copied to a file, so that it can be counted, fingerprinted and read again."""
    with tempfile.TemporaryDirectory() as folder:
        path = args.file
        if str(path) == "-" or path.is_fifo():
            path = Path(folder) / f"input{args.file.suffix}"
            with path.open("wb") as copy:
                source = sys.stdin.buffer if str(args.file) == "-" else args.file.open("rb")
                shutil.copyfileobj(source, copy)
        yield Table(path, args.format, args.encoding, args.text_column, args.sheet)


def create_analyzer(args: Namespace) -> tuple[Analyzer, str]:
    """The analyzer, and what identifies its weights and settings."""
    settings = model_settings(args)
    nlp = load_pipeline(**settings)
    component = generator_of(nlp)
    # Fails now on an unknown domain, before any file is written or any actor started.
    component.predict([])
    if args.model and Path(args.model).exists():
        settings["model"] = str(Path(args.model).resolve())

    def analyzer(texts: Iterable[str]) -> Iterator[Result]:
        if args.ray:
            from ..ray import analyze_on_ray

            yield from analyze_on_ray(texts, settings)
            return
        for chunk in chunks(texts, component.loaded_model.device_type):
            yield from analyze(nlp, chunk)
        for kind, what in (("dropped", "generated quads"), ("truncated", "sentences' targets")):
            if component.counts[kind]:
                tell(f"Note: {component.counts[kind]} {what} were {kind}.")

    config = dict(nlp.config["components"][component.name])
    del config["model"], config["device"]
    return analyzer, f"{component.loaded_model.fingerprint} {json.dumps(config, sort_keys=True)}"


def run(args: Namespace) -> int:
    output = Output(args.output) if args.output and str(args.output) != "-" else None
    if args.resume and (not output or args.overwrite):
        raise AcosError("--resume needs an output file, and does not go with --overwrite.")
    if output:
        check_output(output.path, args.file, overwrite=True)
        if not (args.resume or args.overwrite) and (
            output.path.exists() or output.journal.exists()
        ):
            found = output.path if output.path.exists() else output.journal
            raise AcosError(
                f"{found} exists. Pass --resume to go on, or --overwrite to replace it."
            )
    with open_table(args) as table:
        job = Job.of(table, str(args.file))
        analyzer, model = create_analyzer(args)
        if output:
            try:
                bad_rows = output.write(job, model, analyzer, resume=args.resume)
            except (KeyboardInterrupt, OSError):
                tell("The rows done so far are kept. Add --resume to go on.")
                raise
            tell(f"Wrote {job.rows:,} reviews to {output.path}.")
        else:
            bad_rows = 0
            for record in job.records(analyzer):
                sys.stdout.buffer.write(json_line(record))
                bad_rows += ERROR in record
            sys.stdout.flush()
    if bad_rows:
        tell(f"{bad_rows:,} bad rows have no quads. Their {ERROR} field says why.")
    return SOME_BAD_ROWS if bad_rows else 0
