"""The terms of a Doc's quads as a span group, which is what displaCy draws."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .char_quad import TERMS, Range
from .storage import Window


def covering_span(doc: Doc, chars: Range, label: str = "") -> Span:
    span = doc.char_span(*chars, label=label, alignment_mode="expand")
    assert span is not None
    return span


def write_span_group(doc: Doc, windows: Iterable[Window], key: str) -> None:
    terms = {
        (chars, name.upper())
        for window in windows
        for quad in window.quads
        for name in TERMS
        if (chars := getattr(quad, name))
    }
    doc.spans[key] = [covering_span(doc, *term) for term in sorted(terms)]
