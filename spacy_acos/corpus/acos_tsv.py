"""ACOS (Cai et al., 2021): a sentence, then a tab before each `0,1 CATEGORY 2 3,4`."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from ..doc.char_quad import CharQuad
from ..errors import AcosError, summarize
from ..tables.text import numbered_lines
from .labels import numbered_sentiment
from .locating import token_chars
from .record import Item, Record, Remark, one_sentence, parse_each

_QUAD = re.compile(r"(-?\d+,-?\d+) +(\S+) +(\S+) +(-?\d+,-?\d+)")
# Stricter, to tell a quad from prose such as "1,000 to about 2,000".
_QUAD_IN_LINE = re.compile(r"-?\d+,-?\d+ +\S+ +\d +-?\d+,-?\d+")


def holds_quad(line: str) -> bool:
    return bool(_QUAD_IN_LINE.search(line))


def read(path: Path, encoding: str) -> Iterator[Item]:
    items = list(parse_each(path, numbered_lines(path, encoding), _parse))
    # The published files have no such line, so it may be a heading.
    if bare := [item.origin for item in items if isinstance(item, Record) and not item.all_quads]:
        yield Remark(summarize("These lines have no quad, and are read as no opinion", bare, 3))
    yield from items


def _parse(origin: str, line: str) -> Record:
    # A spreadsheet quotes the cells that have a comma, as every quad does.
    if re.search(r'\t"-?\d+,', line):
        text, *cells = next(csv.reader([line], delimiter="\t"))
    else:
        text, *cells = line.strip().split("\t")
    text, quads = text.strip(), []
    if stray := _QUAD_IN_LINE.search(text):
        raise AcosError(f"the quad {stray[0]!r} needs a text and a tab before it")
    for cell in filter(str.strip, cells):
        if not (match := _QUAD.fullmatch(cell.strip())):
            raise AcosError(f"{cell!r} is not a quad such as '0,1 FOOD#QUALITY 2 3,4'")
        first, category, code, second = match.groups()
        sentiment = numbered_sentiment(code)
        aspect, opinion = (token_chars(text, *map(int, at.split(","))) for at in (first, second))
        quads.append(CharQuad(aspect, category, opinion, sentiment))
    return one_sentence(origin, text, quads)
