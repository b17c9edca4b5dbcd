"""ACOS (Cai et al., 2021): a sentence, then a tab before each `0,1 CATEGORY 2 3,4`."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..char_quad import CharQuad
from ..errors import AcosError
from ..files.text import numbered_lines
from .record import Item, Record, numbered_sentiment, one_sentence, parse_each, token_chars

QUAD = re.compile(r"(-?\d+,-?\d+) +(\S+) +(\S+) +(-?\d+,-?\d+)")
UNTABBED_QUAD = re.compile(r"-?\d+,-?\d+ +\S+ +[012] +-?\d+,-?\d+")


def read(path: Path, encoding: str) -> Iterator[Item]:
    return parse_each(path, numbered_lines(path, encoding), _parse)


def _parse(origin: str, line: str) -> Record:
    text, *cells = line.strip().split("\t")
    text, quads = text.strip(), []
    if stray := UNTABBED_QUAD.search(text):
        raise AcosError(f"the quad {stray[0]!r} needs a text and a tab before it")
    for cell in filter(str.strip, cells):
        if not (match := QUAD.fullmatch(cell.strip())):
            raise AcosError(f"{cell!r} is not a quad such as '0,1 FOOD#QUALITY 2 3,4'")
        first, category, code, second = match.groups()
        sentiment = numbered_sentiment(code)
        aspect, opinion = (token_chars(text, *map(int, at.split(","))) for at in (first, second))
        quads.append(CharQuad(aspect, category, opinion, sentiment))
    return one_sentence(origin, text, quads)
