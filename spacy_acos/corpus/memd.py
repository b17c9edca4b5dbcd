"""MEMD (Cai et al., 2023): a JSON array of sentences with token offsets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..char_quad import TERMS, CharQuad
from ..errors import AcosError
from ..files.text import open_text
from .record import POLARITIES, Fault, Record, one_sentence, parse_each, token_chars


def read(path: Path, encoding: str) -> Iterator[Record | Fault]:
    with open_text(path, encoding) as file:
        source = file.read()
    try:
        items = list(_array_items(source))
    except json.JSONDecodeError as error:
        raise AcosError(f"{path}:{error.lineno}: not valid JSON ({error.msg})") from None
    return parse_each(path, items, _parse)


def _parse(origin: str, item: dict[str, Any]) -> Record:
    text, labels = item["raw_words"], []
    for quad in item["quadruples"]:
        aspect, opinion = (token_chars(text, quad[n]["from"], quad[n]["to"]) for n in TERMS)
        sentiment = POLARITIES.get(quad["sentiment"], quad["sentiment"])
        labels.append(CharQuad(aspect, str(quad["category"]).upper(), opinion, sentiment))
    return one_sentence(origin, text, labels)


def _array_items(source: str) -> Iterator[tuple[int, Any]]:
    """The items of a JSON array, each with the line on which it starts."""
    items, decoder = json.loads(source), json.JSONDecoder()
    if not isinstance(items, list):
        raise AcosError("expected a JSON array")
    at, line = source.index("["), source.count("\n", 0, source.index("[")) + 1
    end = at + 1
    for item in items:
        while source[end] in ", \t\r\n":
            end += 1
        line, at = line + source.count("\n", at, end), end
        end = decoder.raw_decode(source, at)[1]
        yield line, item
