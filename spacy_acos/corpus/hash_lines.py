"""`text####[tuples]`, as in GAS, ASQP, OATS, DMASTE and others. A tuple's shape tells the task."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..doc.char_quad import Range
from ..errors import AcosError
from ..tables.text import numbered_lines
from .labels import numbered_sentiment, polarity_of
from .locating import locate, token_chars, trimmed_chars
from .record import Item, Record, one_sentence, parse_each

LABELS = re.compile(r"####\s*\[")
_CHARS = re.compile(r"-?\d+, ?-?\d+")
# The first ASTE files repeat the text as `word=TAG`, for aspects and for opinions.
_TAGGED_WORDS = re.compile(r"(?:\S+=[A-Z-]+(?: +|$))+")


def read(path: Path, encoding: str) -> Iterator[Item]:
    items = list(parse_each(path, numbered_lines(path, encoding), _parse))
    records = [item for item in items if isinstance(item, Record)]
    # A line with no tuples does not show which kind of file it is from.
    is_divided = all(record.is_divided for record in records)
    for record in records:
        record.is_divided = is_divided
    return iter(items)


def _parse(origin: str, line: str) -> Record:
    *before, tuples = line.rstrip().split("####")
    if not before:
        raise AcosError("no #### between the text and its labels")
    # DMASTE ends a line with the product's department.
    has_department = len(before) > 1 and "[" not in tuples and before[-1].lstrip().startswith("[")
    if has_department:
        *before, tuples = before
    while len(before) > 1 and _TAGGED_WORDS.fullmatch(before[-1]):
        before.pop()
    text = "####".join(before)
    if LABELS.search(text):
        raise AcosError("it has two lists of labels; give each text a line and one list")
    try:
        listed = ast.literal_eval(tuples.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        listed = None
    if not isinstance(listed, list | tuple):
        raise AcosError(f"after #### comes {tuples!r}, which is not a Python list")
    by_chars = any(map(_counts_chars, listed))
    if not by_chars:
        text = text.lstrip()
    record = one_sentence(origin, text, locate(text, [_quad(text, fields) for fields in listed]))
    # The data sets of these two shapes hold whole reviews.
    return replace(record, is_divided=not (by_chars or has_department))


def _counts_chars(fields: Sequence[Any]) -> bool:
    return len(fields) == 4 and all(isinstance(x, str) and _CHARS.fullmatch(x) for x in fields[1:3])


def _quad(text: str, fields: Sequence[Any]) -> tuple[Any, ...]:
    def term(value: str | Sequence[int]) -> Any:
        if isinstance(value, str):
            return None if value == "NULL" else value
        return None if value in ([], [-1], [-1, -1]) else token_chars(text, value[0], value[-1] + 1)

    def chars(value: str) -> Range | None:
        start, end = map(int, value.split(","))
        return None if start == end == -1 else trimmed_chars(text, start, end)

    def polarity(code: str) -> str:
        if (found := polarity_of(code)) is None:
            raise AcosError(f"unknown sentiment {code!r}: expected POS, NEU or NEG")
        return found

    match fields:
        case [str(category), aspect, opinion, code] if _counts_chars(fields):
            return chars(aspect), category, chars(opinion), numbered_sentiment(str(code))
        case [str(aspect), str(category), str(sentiment), str(opinion)]:
            return term(aspect), category, term(opinion), sentiment
        case [str(aspect), str(category), str(sentiment)]:
            return term(aspect), category, None, sentiment
        case [list(aspect), list(opinion), str(code)]:
            return term(aspect), None, term(opinion), polarity(code)
        case [list(aspect), list(opinion)]:
            return term(aspect), None, term(opinion), None
        case [list(aspect), str(code)]:
            return term(aspect), None, None, polarity(code)
    raise AcosError(f"{fields!r} is not an ASQP, TASD, ASTE, AOPE or UABSA tuple")
