"""Make an HTML report from results, or straight from files of reviews."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path

from ..errors import AcosError, counted
from ..report.reviews import Options
from ..runs.manifest import manifest_path
from ..runs.source import RunOptions
from .inputs import SOME_BAD_ROWS, add_input_arguments, input_paths, input_table, questions
from .options import check_output, log, model_settings


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser, several=True)
    add = parser.add_argument
    add("-o", "--output", type=Path, default=Path("report.html"), help="default: report.html")
    add("--json", type=Path, metavar="FILE", help="also write the topics, counts and findings")
    add("--title", help="the page's heading (default: from the file's name)")
    add("--topics", type=Path, metavar="FILE", help="a YAML file that keeps them; made if new")
    repeat = partial(add, action="append", default=[])
    repeat("--corrections", type=Path, metavar="FILE", help="labels that the page saved")
    repeat("--where", type=_condition, metavar="COLUMN=VALUE", help="only these reviews")
    repeat("--by", metavar="COLUMN", help="a column of groups to compare; repeatable")
    repeat("--keep", metavar="COLUMN", help="a column to show with each review")
    add("--id-column", metavar="COLUMN", help="the reviews' ids (default: found)")
    add("--stars-column", metavar="COLUMN", help="the reviews' stars (default: found)")
    add("--date-column", metavar="COLUMN", help="the dates for the trend (default: found)")
    add("--date-format", help="such as %%d/%%m/%%Y, where dates are ambiguous")
    add("--no-topics", "--no-themes", action="store_true", help="do without the sentence encoder")


def _condition(text: str) -> tuple[str, str]:
    column, is_pair, value = text.partition("=")
    if not (is_pair and column.strip()):
        raise ArgumentTypeError(f"{text!r} is not COLUMN=VALUE")
    return column.strip(), value.strip()


def run(args: Namespace) -> int:
    # These bring in scipy, which the other commands need not wait for.
    from ..report.making import analyze_files, write_report
    from ..report.summary import summary_of
    from ..report.terminal import summary_lines

    _check_outputs(args)
    options = Options(
        by=args.by,
        keep=args.keep,
        id_column=args.id_column,
        stars_column=args.stars_column,
        date_column=args.date_column,
        date_format=args.date_format,
        themes=not args.no_topics,
        topics=args.topics,
        where=args.where,
        corrections=args.corrections,
        questions=questions(args),
    )
    tables = [input_table(args, path) for path in args.file]
    analysis = analyze_files(tables, RunOptions(model_settings(args), log, args.ray), options)
    summary = summary_of(analysis)
    names = ["reviews" if str(path) == "-" else path.name for path in args.file]
    named = " and ".join(names) if len(names) < 3 else f"{len(names)} files"
    write_report(analysis, summary, args.title or f"Opinions in {named}", args.output, args.json)

    outputs = list(filter(None, (args.output, args.json)))
    # Where a report itself goes to standard output, the lines must not follow it there.
    show = log if Path("/dev/stdout") in outputs else print
    show("\n".join(summary_lines(summary)))
    columns = analysis.columns
    if columns.names:
        log(f"Columns in the page: {', '.join(columns.names)}.")
    if columns.left_out:
        log(f"Columns left out: {', '.join(columns.left_out)}. --by or --keep adds one.")
    if analysis.bad_rows:
        log(f"Left out: {counted(analysis.bad_rows, 'bad row')}.")
    if args.topics and analysis.new_entries:
        log(f"Added {counted(len(analysis.new_entries), 'topic')} to {args.topics}.")
    log(f"Wrote {' and '.join(map(str, outputs))}.")
    return SOME_BAD_ROWS if analysis.bad_rows else 0


def _check_outputs(args: Namespace) -> None:
    if args.topics and args.no_topics:
        raise AcosError("--topics and --no-topics cannot go together.")
    outputs = list(filter(None, (args.output, args.json, args.topics)))
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise AcosError("The page, --json and --topics each need a file of their own.")
    inputs = [*input_paths(args), *map(manifest_path, args.file), *args.corrections]
    for output in outputs:
        if output.is_dir():
            raise AcosError(f"{output} is a folder. Name a file.")
        for source in inputs:
            check_output(output, source, args.overwrite or output is args.topics)
        output.parent.mkdir(parents=True, exist_ok=True)
