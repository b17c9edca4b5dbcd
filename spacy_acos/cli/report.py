"""Make an HTML report from results, or straight from a file of reviews."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..report.page import Report
from .options import check_output, tell
from .records import SOME_BAD_ROWS, add_input_arguments, open_records


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, default=Path("report.html"))
    parser.add_argument("--by", help="the column to break down by at first")
    parser.add_argument("--date-column", help="the column for the trend (default: found)")
    parser.add_argument("--date-format", help="such as %%d/%%m/%%Y, where dates are ambiguous")
    parser.add_argument("--title", help="default: the file's name")


def run(args: Namespace) -> int:
    check_output(args.output, args.file, args.overwrite)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    report = Report(args.title or args.file.name, args.by, args.date_column, args.date_format)
    with open_records(args) as source:
        # A wrong column or date format is told before the long part.
        report.check(row.values for _, row in source.reviews() if not row.fault)
        for record in source.records():
            report.add(record)
    args.output.write_bytes(report.render().encode(errors="replace"))
    tell(f"Wrote {args.output}.")
    if report.bad_rows:
        tell(f"{report.bad_rows:,} bad rows are left out of it.")
    return SOME_BAD_ROWS if report.bad_rows else 0
