"""Make an HTML report from results, or straight from a file of reviews."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..atomic import replacing
from ..errors import AcosError, counted
from ..report.columns import choose_columns
from ..report.options import Options
from ..report.reviews import read_cells, read_review
from ..runs.manifest import manifest_path
from ..runs.results import ERROR
from ..runs.source import Source
from .options import check_output, tell
from .records import SOME_BAD_ROWS, add_input_arguments, input_paths, open_records


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, default=Path("report.html"), help="default: report.html")
    add("--json", type=Path, metavar="FILE", help="also write the themes, counts and findings")
    add("--title", help="the page's heading (default: from the file's name)")
    add("--by", action="append", metavar="COLUMN", help="a column of groups to compare; repeatable")
    add("--keep", action="append", metavar="COLUMN", help="a column to show with each review")
    add("--id-column", metavar="COLUMN", help="the reviews' ids (default: found)")
    add("--stars-column", metavar="COLUMN", help="the reviews' stars (default: found)")
    add("--date-column", metavar="COLUMN", help="the dates for the trend (default: found)")
    add("--date-format", help="such as %%d/%%m/%%Y, where dates are ambiguous")
    add("--no-themes", action="store_true", help="leave out themes, which need a download")


def run(args: Namespace) -> int:
    # These bring in scipy, which the other commands need not wait for.
    from ..report.analysis import Analysis
    from ..report.page import render_page
    from ..report.summary import summary_of
    from ..report.terminal import summary_lines

    _check_outputs(args)
    options = Options(
        by=args.by or (),
        keep=args.keep or (),
        id_column=args.id_column,
        stars_column=args.stars_column,
        date_column=args.date_column,
        date_format=args.date_format,
        themes=not args.no_themes,
    )
    with open_records(args) as source:
        if not source.is_results:
            _check_columns(source, options)
        reviews = [
            read_review(number, record, source.text_of(record), source.text_columns)
            for number, record in enumerate(source.records(), 1)
            if ERROR not in record
        ]
    analysis = Analysis(reviews, options, source.bad_rows)
    summary = summary_of(analysis)
    name = "reviews" if str(args.file) == "-" else args.file.name
    outputs = {args.output: render_page(analysis, args.title or f"Opinions in {name}")}
    if args.json:
        outputs[args.json] = json.dumps(summary, ensure_ascii=False, indent=2) + "\n"
    for path, text in outputs.items():
        with replacing(path) as unfinished:
            unfinished.write_bytes(text.encode(errors="replace"))

    # Where a report itself goes to standard output, the lines must not follow it there.
    show = tell if Path("/dev/stdout") in outputs else print
    show("\n".join(summary_lines(summary)))
    columns = analysis.columns
    if columns.names:
        tell(f"Columns in the page: {', '.join(columns.names)}.")
    if columns.left_out:
        tell(f"Columns left out: {', '.join(columns.left_out)}. --by or --keep adds one.")
    if source.bad_rows:
        tell(f"Left out: {counted(source.bad_rows, 'bad row')}.")
    tell(f"Wrote {' and '.join(map(str, outputs))}.")
    return SOME_BAD_ROWS if source.bad_rows else 0


def _check_outputs(args: Namespace) -> None:
    if args.json and args.json.resolve() == args.output.resolve():
        raise AcosError(f"{args.json} is named for both the page and --json. Name another.")
    inputs = input_paths(args)
    for output in filter(None, (args.output, args.json)):
        if output.is_dir():
            raise AcosError(f"{output} is a folder. Name a file.")
        for source in (*inputs, manifest_path(args.file)):
            check_output(output, source, overwrite=True)
        check_output(output, args.file, args.overwrite)
        output.parent.mkdir(parents=True, exist_ok=True)


def _check_columns(source: Source, options: Options) -> None:
    """A wrong column or date format is told before the model's long run."""
    rows = (row.values for _, row in source.reviews() if not row.fault)
    if cells := [read_cells(values, None, source.text_columns) for values in rows]:
        choose_columns(cells, options)
