"""Quads on a Doc, as plain rows with offsets relative to the window that they were read from.

A window is kept where spaCy keeps a Span extension's value. That survives bytes, pickle, DocBin,
`from_docs`, `as_doc` and retokenising, which neither Spans nor a SpanGroup do.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from .char_quad import ELEMENTS, CharQuad
from .errors import check_version
from .notes import Note

FORMAT_VERSION = 1
EXTENSION = "acos_window"


@dataclass
class Window:
    """A stretch of a Doc's characters and its quads, whose offsets count from the Doc's start."""

    start: int
    end: int
    quads: list[CharQuad] = field(default_factory=list)
    domain: str | None = None
    elements: tuple[str, ...] = ELEMENTS
    notes: list[Note] = field(default_factory=list)
    # Keeps "nobody labelled this" apart from "this holds no opinion".
    annotated: bool = True
    # Whether the user chose the domain. One that a run chose is chosen again by the next.
    domain_is_set: bool = False


def text_length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def write_windows(doc: Doc, windows: Iterable[Window]) -> None:
    """Replace whatever is stored on the Doc."""
    for key in _keys(doc):
        del doc.user_data[key]
    for window in windows:
        doc.user_data["._.", EXTENSION, window.start, window.end] = {  # type: ignore[index]
            "version": FORMAT_VERSION,
            "rows": [tuple(quad.shift(-window.start)) for quad in window.quads],
            "domain": window.domain,
            "elements": window.elements,
            "notes": window.notes,
            "annotated": window.annotated,
            "domain_is_set": window.domain_is_set,
        }


def read_windows(doc: Doc) -> list[Window]:
    """The stored windows in text order. Quads keep the order in which they were given."""
    length = text_length(doc)
    windows = []
    for key in sorted(_keys(doc)):
        start, end, stored = key[2], key[3], doc.user_data[key]
        if stored is None:
            continue
        check_version(stored["version"], FORMAT_VERSION, "This Doc's quad storage")
        quads = [CharQuad(*row).shift(start) for row in stored["rows"]]
        if start < 0 or end > length:
            # Span.as_doc copies every window, also those beyond the span.
            start, end = max(start, 0), min(end, length)
            if start >= end:
                continue
            quads = [quad for quad in quads if _is_within(quad, length)]
        elements, notes = tuple(stored["elements"]), list(stored["notes"])
        annotated = stored["annotated"]
        is_set = stored.get("domain_is_set", not annotated)
        windows.append(
            Window(start, end, quads, stored["domain"], elements, notes, annotated, is_set)
        )
    return windows


def _is_within(quad: CharQuad, length: int) -> bool:
    return bool(quad.ranges) and all(start >= 0 and end <= length for start, end in quad.ranges)


def _keys(doc: Doc) -> list[Any]:
    return [
        key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", EXTENSION)
    ]
