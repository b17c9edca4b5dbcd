"""MEMD (Cai et al., 2023): a JSON array of sentences with token offsets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..doc.char_quad import TERMS, CharQuad
from ..errors import AcosError
from ..tables.json_rows import json_items
from .labels import polarity_of
from .locating import token_chars
from .record import Item, Record, checked_text, one_sentence, parse_each


def read(path: Path, encoding: str) -> Iterator[Item]:
    return parse_each(path, json_items(path, encoding), _parse)


def _parse(origin: str, item: dict[str, Any]) -> Record:
    text, quads = checked_text(item["raw_words"]), []
    if not isinstance(item["quadruples"], list):
        raise AcosError("quadruples is not a list")
    for fields in item["quadruples"]:
        aspect, opinion = (token_chars(text, fields[n]["from"], fields[n]["to"]) for n in TERMS)
        sentiment = polarity_of(fields["sentiment"]) or fields["sentiment"]
        quads.append(CharQuad(aspect, str(fields["category"]).strip().upper(), opinion, sentiment))
    return one_sentence(origin, text, quads)
