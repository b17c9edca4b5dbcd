"""Convert labelled data into a training corpus, and check it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..corpus.conversion import Conversion, convert, output_paths
from ..corpus.labels import read_categories
from ..corpus.reading import LAYOUTS, ReadOptions
from ..errors import counted
from .options import add_overwrite_option, add_table_options, format_table, log


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument(
        "-o", "--output", type=Path, required=True,
        help="a .spacy file, or a folder that gets one for each FILE",
    )  # fmt: skip
    parser.add_argument("--domain", help="the name of this data's category scheme")
    parser.add_argument("--lang", default="en", help="the language of spaCy's tokenizer")
    add_read_options(parser)
    add_overwrite_option(parser)


def add_read_options(parser: ArgumentParser) -> None:
    parser.add_argument("--layout", choices=LAYOUTS, help="default: told from the file")
    parser.add_argument("--categories", type=Path, help="JSON with the allowed categories as keys")
    parser.add_argument("--sentiments", nargs="+", help="the allowed sentiments")
    parser.add_argument("--skip-bad", action="store_true", help="skip and count bad rows")
    add_table_options(parser)


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(
        layout=args.layout,
        encoding=args.encoding,
        text_column=args.text_column,
        sheet=args.sheet,
        categories=args.categories and read_categories(args.categories),
        sentiments=args.sentiments,
    )


def run(args: Namespace) -> int:
    others = [args.categories] if args.categories else []
    outputs = output_paths(args.files, args.output, overwrite=args.overwrite, other_inputs=others)
    conversion = convert(
        args.files,
        outputs,
        read_options(args),
        log=log,
        domain=args.domain,
        skip_bad=args.skip_bad,
        lang=args.lang,
    )
    print_conversion(conversion)
    return 0


def print_conversion(conversion: Conversion) -> None:
    for output, count in conversion.written.items():
        print(f"Wrote {counted(count, 'Doc')} to {output}")
    print(format_table(conversion.statistics.items()))
    for warning in conversion.warnings:
        log(f"Warning: {warning}")
