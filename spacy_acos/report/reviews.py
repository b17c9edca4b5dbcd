"""What a report is made from: reviews with quads that lie on their text, and the user's options."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..doc.char_quad import TERMS
from ..runs.results import LANG, RECORD_FIELDS, input_columns
from ..tables.writers import as_text

_LABELS = ("category", "model_category", "sentiment", "score")
# The parts of a quad that are stretches of its review.
PIECES = (*TERMS, "sent", "referent")
_FIELDS = [(name, f"{name}_start", f"{name}_end") for name in PIECES]


@dataclass(frozen=True)
class Options:
    """What the user named. A column that is not named is looked for."""

    by: Sequence[str] = ()
    keep: Sequence[str] = ()
    id_column: str | None = None
    stars_column: str | None = None
    date_column: str | None = None
    date_format: str | None = None
    themes: bool = True
    # The file of topics, which is read if it is there.
    topics: Path | None = None
    # Pairs of a column and a value.
    where: Sequence[tuple[str, str]] = ()
    corrections: Sequence[Path] = ()
    # The topics that are asked about.
    questions: Sequence[str] = ()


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

    @property
    def lang(self) -> str | None:
        return self.cells.get(LANG) or None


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
    if not shown["sent"]:
        sentence = text if shown["aspect"] or shown["opinion"] else ""
        shown |= {"sent": sentence, "sent_start": 0, "sent_end": len(sentence)}
    return shown
