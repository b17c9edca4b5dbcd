"""The input of `extract` and `report`: a file of reviews, or earlier results."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import AcosError
from ..runs.answers import check_questions
from ..tables.tables import FILE_FORMATS, Table
from ..tables.vocabulary import name_key
from ..text.layout.marks import NEGATIVE, POSITIVE
from ..topics.category_files import comma_list
from .options import (
    add_categories_option,
    add_model_options,
    add_overwrite_option,
    add_table_options,
)

SOME_BAD_ROWS = 1


def add_input_arguments(parser: ArgumentParser, *, several: bool = False) -> None:
    """With `several`, `file` is a list."""
    parser.add_argument(
        "file", type=Path, nargs="+" if several else None,
        help="a table or text file, or - for standard input",
    )  # fmt: skip
    parser.add_argument("--format", choices=FILE_FORMATS, help="default: the file's ending, or txt")
    add_table_options(parser)
    for side in ("liked", "disliked"):
        parser.add_argument(
            f"--{side}-column", action="append", default=[],
            help=f"a column of what was {side} (default: found by its heading)",
        )  # fmt: skip
    add_model_options(
        parser, default_domain="chosen once for the file; auto chooses for each review"
    )
    add_categories_option(parser)
    parser.add_argument(
        "--ask", action="append", default=[], metavar="TOPICS",
        help='what each review says of these, such as "login, transfers"',
    )  # fmt: skip
    add_overwrite_option(parser)
    parser.add_argument("--ray", action="store_true", help="run on the cluster in RAY_ADDRESS")


def questions(args: Namespace) -> list[str]:
    return check_questions(topic for given in args.ask for topic in comma_list(given) or [given])


def input_paths(args: Namespace) -> list[Path]:
    """What an output must never replace."""
    categories = [Path(os.path.expanduser(args.categories))] if args.categories else []
    return [*(args.file if isinstance(args.file, list) else [args.file]), *categories]


def input_table(args: Namespace, path: Path) -> Table:
    if {*map(name_key, args.liked_column)} & {*map(name_key, args.disliked_column)}:
        raise AcosError("One column cannot be both --liked-column and --disliked-column.")
    sides = dict.fromkeys(args.liked_column, POSITIVE) | dict.fromkeys(
        args.disliked_column, NEGATIVE
    )
    return Table(path, args.format, args.encoding, args.text_column, args.sheet, sides)
