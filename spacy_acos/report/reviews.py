"""A review as the report needs it: its text, its cells, and quads that lie on that text."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..doc.char_quad import TERMS
from ..runs.results import RECORD_FIELDS, input_columns, language_of, split_record
from ..tables.writers import as_text


@dataclass
class Review:
    # Its place in the file, from 1. Bad rows count too.
    number: int
    text: str
    cells: dict[str, str]
    quads: list[dict[str, Any]]
    # A review in another language was not read, which is not the same as holding no opinion.
    is_read: bool = True


def read_review(
    number: int, record: Mapping[str, Any], text: str, text_columns: Collection[str] = ()
) -> Review:
    text, quads = as_text(text), []
    for quad in record["quads"]:
        text, placed = _place(quad, text)
        quads.append(placed)
    cells = read_cells(split_record(record)[0], record.get("domain"), text_columns)
    return Review(number, text, cells, quads, is_read=bool(quads) or not language_of(record))


def read_cells(
    values: Mapping[str, Any], domain: str | None, text_columns: Collection[str]
) -> dict[str, str]:
    """The user's columns, named as in results, and the domain."""
    others = {as_text(name): value for name, value in values.items() if name not in text_columns}
    named = {**input_columns(others, RECORD_FIELDS), "domain": domain}
    return {name: _cell_text(value) for name, value in named.items()}


def _cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(as_text(value).split())


def _place(quad: Mapping[str, Any], text: str) -> tuple[str, dict[str, Any]]:
    """Results that went through a spreadsheet may have offsets that no longer fit their text."""
    placed = {**quad, **{name: as_text(quad.get(name)) or None for name in ("sent", *TERMS)}}
    sentence = placed["sent"] or text
    stated = quad.get("sent_start") or 0
    start = stated if text.startswith(sentence, stated) else text.find(sentence)
    if start < 0:
        text = f"{text}\n{sentence}" if text else sentence
        start = len(text) - len(sentence)
    end = start + len(sentence)
    placed |= {"sent": sentence, "sent_start": start, "sent_end": end}
    for name in TERMS:
        term, at = placed[name], -1
        if term:
            at = (quad.get(f"{name}_start") or stated) - stated + start
            if at < start or not text.startswith(term, at, end):
                at = text.find(term, start, end)
        placed[f"{name}_start"], placed[f"{name}_end"] = (
            (at, at + len(term)) if at >= 0 else (None, None)
        )
    return text, placed
