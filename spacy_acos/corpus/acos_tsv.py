"""ACOS (Cai et al., 2021): a sentence, then a tab before each `0,1 CATEGORY 2 3,4`."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..char_quad import CharQuad
from ..errors import AcosError
from ..files.text import numbered_lines
from .record import Fault, Record, one_sentence, parse_each, token_chars

QUAD = re.compile(r"(-?\d+,-?\d+) +(\S+) +(\S+) +(-?\d+,-?\d+)")
_SENTIMENTS = {"0": "negative", "1": "neutral", "2": "positive"}


def read(path: Path, encoding: str) -> Iterator[Record | Fault]:
    return parse_each(path, numbered_lines(path, encoding), _parse)


def _parse(origin: str, line: str) -> Record:
    text, *quads = line.strip().split("\t")
    text, labels = text.strip(), []
    for quad in filter(str.strip, quads):
        if not (match := QUAD.fullmatch(quad.strip())):
            raise AcosError(f"{quad!r} is not a quad such as '0,1 FOOD#QUALITY 2 3,4'")
        first, category, sentiment, second = match.groups()
        if sentiment not in _SENTIMENTS:
            raise AcosError(f"unknown sentiment {sentiment!r}: expected 0, 1 or 2")
        aspect, opinion = (token_chars(text, *map(int, at.split(","))) for at in (first, second))
        labels.append(CharQuad(aspect, category, opinion, _SENTIMENTS[sentiment]))
    return one_sentence(origin, text, labels)
