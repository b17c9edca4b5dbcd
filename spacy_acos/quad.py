"""The Quad, and the `doc._` attributes that build it from what is stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span

from .char_quad import TERMS, CharQuad, Range, extent
from .errors import AcosError
from .span_group import covering_span
from .storage import EXTENSION, Window, read_windows, text_length, write_windows


@dataclass(frozen=True)
class Quad:
    """One opinion. A term is None where it is implicit, and so is an element the task lacks."""

    aspect: Span | None = None
    category: str | None = None
    opinion: Span | None = None
    sentiment: str | None = None
    score: float = 1.0
    sent: Span | None = None
    # A Span covers whole tokens, so the exact characters are kept beside it.
    _exact: Mapping[str, Range] = field(default_factory=dict, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. Offsets count characters from the start of the Doc's text."""
        return {
            **self._span_fields("aspect"),
            "category": self.category,
            **self._span_fields("opinion"),
            "sentiment": self.sentiment,
            "score": self.score,
            **self._span_fields("sent"),
        }

    def _span_fields(self, name: str) -> dict[str, Any]:
        span = getattr(self, name)
        text = start = end = None
        if span is not None:
            first = span.start_char
            start, end = self._exact.get(name, (first, span.end_char))
            if not first <= start < end <= span.end_char:
                # dataclasses.replace gave the quad another span.
                start, end = first, span.end_char
            text = span.text[start - first : end - first]
        return {name: text, f"{name}_start": start, f"{name}_end": end}


def get_quads(doc: Doc) -> list[Quad]:
    quads = []
    for window in read_windows(doc):
        for label in sorted(window.quads, key=lambda label: sorted(label.ranges) or [(1e18, 0)]):
            ranges = (label.aspect, label.opinion, (window.start, window.end))
            exact = {n: chars for n, chars in zip((*TERMS, "sent"), ranges, strict=True) if chars}
            aspect, opinion, sent = (covering_span(doc, c) if c else None for c in ranges)
            quads.append(
                Quad(aspect, label.category, opinion, label.sentiment, label.score, sent, exact)
            )
    return quads


def set_quads(doc: Doc, quads: Iterable[Quad | Mapping[str, Any]]) -> None:
    """Store Quads, or dicts shaped as `to_dict()`. An empty list says "no opinion here"."""
    text, domain = doc.text, get_domain(doc)
    whole = (0, len(text))
    grouped: dict[Range, list[CharQuad]] = {}
    for quad in quads:
        fields = quad.to_dict() if isinstance(quad, Quad) else quad
        aspect, opinion, sent = (_checked_range(text, fields, n) for n in (*TERMS, "sent"))
        score = float(fields.get("score", 1.0))
        label = CharQuad(aspect, fields.get("category"), opinion, fields.get("sentiment"), score)
        grouped.setdefault(extent([sent or whole, *label.ranges]), []).append(label)
    windows = [Window(*chars, labels, domain) for chars, labels in grouped.items()]
    write_windows(doc, windows or [Window(*whole, domain=domain)])


def _checked_range(text: str, fields: Mapping[str, Any], name: str) -> Range | None:
    term, start, end = (fields.get(name + suffix) for suffix in ("", "_start", "_end"))
    if term is None and start is None and end is None:
        return None
    if start is None or end is None:
        raise AcosError(f"The {name} {term!r} needs both {name}_start and {name}_end.")
    if not 0 <= start < end <= len(text) or term not in (None, text[start:end]):
        raise AcosError(f"The {name} {term!r} is not at characters {start}-{end} of this Doc.")
    return int(start), int(end)


def get_domain(doc: Doc) -> str | None:
    """None before the component has run, and for a Doc joined from several domains."""
    domains = {window.domain for window in read_windows(doc)}
    return domains.pop() if len(domains) == 1 else None


def set_domain(doc: Doc, domain: str | None) -> None:
    windows = read_windows(doc) or [Window(0, text_length(doc), annotated=False)]
    for window in windows:
        window.domain, window.domain_is_set = domain, domain is not None
    write_windows(doc, windows)


def get_notes(doc: Doc) -> list[dict[str, Any]]:
    return [
        {**note, "sent_start": window.start, "sent_end": window.end}
        for window in read_windows(doc)
        for note in window.notes
    ]


Doc.set_extension("quads", getter=get_quads, setter=set_quads, force=True)
Doc.set_extension("acos_domain", getter=get_domain, setter=set_domain, force=True)
Doc.set_extension("acos_notes", getter=get_notes, force=True)
Span.set_extension(EXTENSION, default=None, force=True)
