"""MEMD (Cai et al., 2023): a JSON array of sentences with token offsets."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import AcosError
from ..files.text import open_text
from ..label import TERMS, Label
from .record import POLARITIES, Fault, Record, array_items, one_sentence, parse_each, token_chars


def read(path: Path, encoding: str) -> Iterator[Record | Fault]:
    with open_text(path, encoding) as file:
        source = file.read()
    try:
        items = [(f"{path}:{line}", item) for line, item in array_items(source)]
    except json.JSONDecodeError as error:
        raise AcosError(f"{path}:{error.lineno}: not valid JSON ({error.msg})") from None
    return parse_each(items, _parse)


def _parse(origin: str, item: dict[str, Any]) -> Record:
    text, labels = item["raw_words"], []
    for quad in item["quadruples"]:
        aspect, opinion = (token_chars(text, quad[n]["from"], quad[n]["to"]) for n in TERMS)
        sentiment = POLARITIES.get(quad["sentiment"], quad["sentiment"])
        labels.append(Label(aspect, str(quad["category"]).upper(), opinion, sentiment))
    return one_sentence(origin, text, labels)
