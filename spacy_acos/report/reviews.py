"""A review as the report needs it: its text, its cells, and quads that lie on that text."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..doc.char_quad import TERMS
from ..runs.results import LANG, RECORD_FIELDS, input_columns, language_of, split_record
from ..tables.writers import as_text

_LABELS = ("category", "model_category", "sentiment", "score")
_FIELDS = [(name, f"{name}_start", f"{name}_end") for name in (*TERMS, "sent")]


@dataclass
class Review:
    # Its place in the file, from 1. Bad rows count too.
    number: int
    text: str
    cells: dict[str, str]
    quads: list[dict[str, Any]]
    # One with text that the model could not read may hold any opinion, and is in no share.
    is_read: bool = True
    # Whether a person has checked its quads.
    is_checked: bool = False


def read_review(
    number: int, record: Mapping[str, Any], text: str, text_columns: Collection[str] = ()
) -> Review:
    text, lang = as_text(text), record.get(LANG)
    quads = [shown_quad(quad, text, lang) for quad in record["quads"]]
    cells = read_cells(split_record(record)[0], text_columns, record.get("domain"), lang)
    return Review(number, text, cells, quads, is_read=not language_of(record))


def read_cells(
    values: Mapping[str, Any],
    text_columns: Collection[str],
    domain: str | None = None,
    lang: str | None = None,
) -> dict[str, str]:
    """The user's columns, named as in results, with the domain and the language."""
    others = {as_text(name): value for name, value in values.items() if name not in text_columns}
    named = {**input_columns(others, RECORD_FIELDS), "domain": domain, LANG: lang}
    return {name: _cell_text(value) for name, value in named.items()}


def _cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(as_text(value).split())


def shown_quad(quad: Mapping[str, Any], text: str, lang: str | None) -> dict[str, Any]:
    """With only the words that lie on the review. Those that were removed have no offsets."""
    shown: dict[str, Any] = {name: quad[name] for name in _LABELS if name in quad} | {"lang": lang}
    for name, start, end in _FIELDS:
        is_there = bool(quad.get(name)) and quad.get(start) is not None
        shown[start], shown[end] = (quad[start], quad[end]) if is_there else (None, None)
        shown[name] = text[shown[start] : shown[end]] if is_there else None
    if (referent := quad.get("referent")) and str(referent) in text:
        shown["referent"] = str(referent)
    if not shown["sent"]:
        sentence = text if shown["aspect"] or shown["opinion"] else ""
        shown |= {"sent": sentence, "sent_start": 0, "sent_end": len(sentence)}
    return shown
