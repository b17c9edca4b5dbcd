"""What the research commands share."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from statistics import mean, stdev

from spacy_acos.errors import AcosError


def create_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--copies", default="", help="a folder of copies of the data")
    parser.add_argument("--device", default="auto")
    return parser


def run_command(main: Callable[[], None]) -> None:
    try:
        main()
    except AcosError as error:
        sys.exit(f"Error: {error}")


def markdown_table(rows: Sequence[Sequence[object]]) -> str:
    header, *body = rows
    lines = [header, ["---"] * len(header), *body]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def mean_and_spread(scores: Sequence[float]) -> str:
    if not scores:
        return "not run"
    spread = f" ± {stdev(scores):.1f}" if len(scores) > 1 else ""
    return f"{mean(scores):.1f}{spread} (n={len(scores)})"
