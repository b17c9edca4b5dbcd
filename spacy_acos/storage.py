"""Quads on a Doc, as plain rows with offsets relative to the window that they were read from.

A window is kept where spaCy keeps a Span extension's value. That survives bytes, pickle, DocBin,
`from_docs`, `as_doc` and retokenising, which neither Spans nor a SpanGroup do.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc

from .errors import check_version
from .label import ELEMENTS, Label

FORMAT_VERSION = 1
EXTENSION = "acos_window"


@dataclass
class Window:
    """A stretch of a Doc's characters and its labels, whose offsets count from the Doc's start."""

    start: int
    end: int
    labels: list[Label] = field(default_factory=list)
    domain: str | None = None
    elements: tuple[str, ...] = ELEMENTS
    notes: list[dict[str, Any]] = field(default_factory=list)
    # Keeps "nobody labelled this" apart from "this holds no opinion".
    annotated: bool = True


def text_length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def write_windows(doc: Doc, windows: Iterable[Window]) -> None:
    """Replace whatever is stored on the Doc."""
    for key in _keys(doc):
        del doc.user_data[key]
    for window in windows:
        doc.user_data["._.", EXTENSION, window.start, window.end] = {  # type: ignore[index]
            "version": FORMAT_VERSION,
            "rows": [tuple(label.shift(-window.start)) for label in window.labels],
            "domain": window.domain,
            "elements": window.elements,
            "notes": window.notes,
            "annotated": window.annotated,
        }


def read_windows(doc: Doc) -> list[Window]:
    """The stored windows in text order. Labels keep the order in which they were given."""
    length = text_length(doc)
    windows = []
    for key in sorted(_keys(doc)):
        start, end, stored = key[2], key[3], doc.user_data[key]
        if stored is None:
            continue
        check_version(stored["version"], FORMAT_VERSION, "This Doc's quad storage")
        labels = [Label(*row).shift(start) for row in stored["rows"]]
        if start < 0 or end > length:
            # Span.as_doc copies every window, also those beyond the span.
            start, end = max(start, 0), min(end, length)
            if start >= end:
                continue
            labels = [label for label in labels if _is_within(label, length)]
        elements, notes = tuple(stored["elements"]), list(stored["notes"])
        windows.append(
            Window(start, end, labels, stored["domain"], elements, notes, stored["annotated"])
        )
    return windows


def _is_within(label: Label, length: int) -> bool:
    return bool(label.ranges) and all(start >= 0 and end <= length for start, end in label.ranges)


def _keys(doc: Doc) -> list[Any]:
    return [
        key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", EXTENSION)
    ]
