"""Extract the quads of every review in a file."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from ..errors import AcosError, counted
from ..runs.layouts import LABEL_STUDIO, QUADS, WIDE
from ..runs.manifest import JOURNAL_SUFFIX
from ..runs.output import Output
from ..runs.results import ERROR
from ..tables.writers import json_line
from .options import is_same_file, tell
from .records import SOME_BAD_ROWS, add_input_arguments, input_paths, open_records


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path,
        help=".jsonl, .csv, .tsv, .xlsx or .parquet (default: JSONL on standard output)",
    )  # fmt: skip
    parser.add_argument("--resume", action="store_true", help="go on with an interrupted run")
    layouts = parser.add_mutually_exclusive_group()
    for layout, text in (
        (WIDE, "a row for each review, with a verdict for each category"),
        (LABEL_STUDIO, "a .json of tasks, to correct the quads in Label Studio"),
    ):
        layouts.add_argument(
            f"--{layout}", dest="layout", action="store_const", const=layout, help=text
        )
    parser.set_defaults(layout=QUADS)


def run(args: Namespace) -> int:
    has_file = args.output and str(args.output) != "-"
    if args.resume and (not has_file or args.overwrite):
        raise AcosError("--resume needs an output file, and does not go with --overwrite.")
    bad_rows = _to_file(args) if has_file else _to_standard_output(args)
    if bad_rows:
        tell(f"{counted(bad_rows, 'bad row')} got no quads. The {ERROR} field says why.")
    return SOME_BAD_ROWS if bad_rows else 0


def _reuses_results(args: Namespace) -> bool:
    """Otherwise the model runs again, as someone who compares two models expects."""
    is_journal = args.file.name.endswith(JOURNAL_SUFFIX)
    return args.categories is not None or args.layout != QUADS or is_journal


def _to_file(args: Namespace) -> int:
    output = Output(args.output, args.layout, tell)
    for path, given in product(output.files, input_paths(args)):
        if is_same_file(path, given):
            raise AcosError(
                f"Writing {output.path} would replace {path}, which is read. Name another output."
            )
    with (
        output.claim(resume=args.resume, overwrite=args.overwrite),
        open_records(
            args, reuse_results=_reuses_results(args), resumed_domain=output.resumed_domain
        ) as source,
    ):
        try:
            return output.write(source, model_is_named=bool(args.model))
        except BaseException:
            if output.is_resumable:
                tell("The rows done so far are kept. Add --resume to go on.")
            raise


def _to_standard_output(args: Namespace) -> int:
    with (
        open_records(args, reuse_results=_reuses_results(args)) as source,
        tempfile.TemporaryDirectory() as folder,
    ):
        lines: Iterator[bytes]
        if args.layout == QUADS:
            lines = map(json_line, source.records())
        else:
            # The columns are known only at the end.
            output = Output(Path(folder) / "output.json", args.layout, lambda _: None)
            output.write(source)
            lines = _lines(output.path)
        for line in lines:
            try:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
            except BrokenPipeError:
                # The reader has had enough, as `head` does.
                return 0
        return source.bad_rows


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from file
