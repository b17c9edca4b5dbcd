"""Extract the quads of every review in a file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import AcosError, counted
from ..runs.extraction import Extraction
from ..runs.manifest import ASK, LABEL_STUDIO, QUADS, WIDE
from ..runs.results import ERROR
from ..runs.source import RunOptions
from .inputs import SOME_BAD_ROWS, add_input_arguments, input_paths, input_table, questions
from .options import log, model_settings


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path,
        help=".jsonl, .csv, .tsv, .xlsx or .parquet (default: JSONL on standard output)",
    )  # fmt: skip
    parser.add_argument("--resume", action="store_true", help="go on with an interrupted run")
    parser.add_argument(
        "--update", action="store_true", help="add a later export's new and changed rows to -o"
    )
    parser.add_argument("--id-column", help="the reviews' ids, for --update (default: found)")
    parser.add_argument(
        "--topics", type=Path, metavar="FILE", help="give each quad its topic, from a report's file"
    )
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
    if (args.resume or args.update) and (not has_file or args.overwrite):
        flag = "--update" if args.update else "--resume"
        raise AcosError(f"{flag} needs an output file, and does not go with --overwrite.")
    if args.id_column and not args.update:
        raise AcosError("--id-column is only used with --update.")
    if args.ask and args.layout != QUADS:
        raise AcosError(f"--ask has a row for each review, and does not go with --{args.layout}.")
    options = RunOptions(model_settings(args), log, args.ray, args.topics, questions(args))
    layout = ASK if args.ask else args.layout
    extraction = Extraction(input_table(args, args.file), options, layout, input_paths(args))
    if args.update:
        bad_rows = extraction.update(args.output, id_column=args.id_column)
    elif has_file:
        bad_rows = extraction.to_file(args.output, resume=args.resume, overwrite=args.overwrite)
    else:
        bad_rows = extraction.to_stream(sys.stdout.buffer)
    if bad_rows:
        log(f"{counted(bad_rows, 'bad row')} got no quads. The {ERROR} field says why.")
    return SOME_BAD_ROWS if bad_rows else 0
