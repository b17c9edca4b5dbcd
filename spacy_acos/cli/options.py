"""Options and output that several commands share."""

import codecs
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import AcosError
from ..files.text import DEFAULT_ENCODING
from ..model.settings import DECODINGS

_SETTINGS = ("model", "domain", "decoding", "threshold", "device")


def add_model_options(parser: ArgumentParser, *, model: bool = True) -> None:
    if model:
        parser.add_argument("--model", help="a saved pipeline, a model's folder or a hub id")
    parser.add_argument("--domain", help="the category scheme (default: chosen for each review)")
    parser.add_argument("--decoding", choices=DECODINGS, help="default: greedy, the fastest")
    parser.add_argument("--threshold", type=float, help="the least score to keep, from 0 to 1")
    parser.add_argument("--device", help="auto, cpu, cuda or cuda:N")


def model_settings(args: Namespace) -> dict[str, Any]:
    return {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("--text-column", help="the column with the reviews")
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
    if output.exists() and source.exists() and output.samefile(source):
        raise AcosError(f"{output} is the input. Name another output.")
    if output.exists() and not overwrite:
        raise AcosError(f"{output} exists. Pass --overwrite to replace it.")


def tell(message: object) -> None:
    print(message, file=sys.stderr)


def format_table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
