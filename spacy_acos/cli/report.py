"""Make an HTML report from results, or straight from a file of reviews."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import AcosError
from ..extraction.job import Job
from ..files.results import ERROR, holds_results, read_manifest, read_results
from ..files.tables import Table
from ..report.page import Report
from .extract import SOME_BAD_ROWS, add_input_arguments, create_analyzer, open_table
from .options import check_output, tell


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
    with open_table(args) as table:
        if holds_results(table):
            if not read_manifest(table.path).get("complete", True):
                raise AcosError(f"{args.file} is unfinished. Run `extract` again with --resume.")
            records = _stored_records(table)
        else:
            job = Job.of(table, str(args.file))
            # A wrong column or date format is told before the long part.
            report.check(row.values for row in table if not row.fault)
            records = job.records(create_analyzer(args)[0])
        for record in records:
            report.add(record)
    args.output.write_bytes(report.render().encode(errors="replace"))
    tell(f"Wrote {args.output}.")
    if report.bad_rows:
        tell(f"{report.bad_rows:,} bad rows are left out of it.")
    return SOME_BAD_ROWS if report.bad_rows else 0


def _stored_records(table: Table) -> Iterator[dict[str, Any]]:
    for line, values, fault in read_results(table):
        quads = values.get("quads")
        is_sound = isinstance(quads, list) and all(isinstance(quad, dict) for quad in quads)
        fault = fault or values.get(ERROR) or (None if is_sound else "there is no list of quads")
        if fault:
            tell(f"{table.path}:{line}: {fault}")
        yield {ERROR: fault} if fault else values
