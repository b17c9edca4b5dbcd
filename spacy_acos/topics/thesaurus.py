"""Topics that reviews often have, with their other names and what belongs to them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple


class ThesaurusEntry(NamedTuple):
    names: list[str]
    related: list[str]


@cache
def read_thesaurus() -> list[ThesaurusEntry]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    return [
        ThesaurusEntry(*(part.split(", ") for part in line.split(": ")))
        for line in lines
        if line and not line.startswith("#")
    ]
