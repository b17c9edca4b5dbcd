"""Options and output that several commands share."""

import codecs
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..atomic import is_same_file
from ..errors import AcosError
from ..model.inference_settings import DECODINGS
from ..tables.text import DEFAULT_ENCODING
from ..topics.category_files import read_categories

_SETTINGS = ("model", "domain", "decoding", "threshold", "device")


def add_model_options(parser: ArgumentParser, *, default_domain: str) -> None:
    parser.add_argument("--model", help="fast, small, a saved pipeline, a folder or a hub id")
    parser.add_argument("--domain", help=f"the category scheme (default: {default_domain})")
    parser.add_argument("--decoding", choices=DECODINGS, help="default: greedy, the fastest")
    parser.add_argument("--threshold", type=float, help="the least score to keep, from 0 to 1")
    parser.add_argument("--device", help="auto, cpu, cuda or cuda:N")


def add_categories_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--categories", help='your own, as "price, delivery" or a YAML, JSON or CSV file'
    )


def model_settings(args: Namespace) -> dict[str, Any]:
    """The component's settings that were given."""
    settings = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    if getattr(args, "categories", None) is not None:
        settings["categories"] = read_categories(args.categories)
    return settings


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--text-column", action="append", help="the column with the reviews; repeat it to join more"
    )
    parser.add_argument("--sheet", help="the sheet of an xlsx workbook")
    parser.add_argument(
        "--encoding", type=_encoding, default=DEFAULT_ENCODING, help="such as cp1252"
    )


def _encoding(name: str) -> str:
    try:
        return DEFAULT_ENCODING if codecs.lookup(name).name == "utf-8" else name
    except LookupError:
        raise ArgumentTypeError(f"unknown encoding {name!r}") from None


def add_overwrite_option(parser: ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace an existing output")


def check_output(output: Path, source: Path, overwrite: bool) -> None:
    if is_same_file(output, source):
        raise AcosError(f"{output} is the input. Name another output.")
    if output.exists() and not overwrite:
        raise AcosError(f"{output} exists. Pass --overwrite to replace it.")


def log(message: object) -> None:
    # Above the progress bar, if there is one.
    tqdm.write(str(message), sys.stderr)


def format_table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
