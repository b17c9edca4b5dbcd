"""The Quad, and the `doc._` attributes that build it from what is stored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span

from .char_quad import TERMS, CharQuad, Range, extent
from .errors import AcosError
from .span_group import covering_span
from .storage import EXTENSION, Window, read_windows, text_length, write_windows

_SPANS = (*TERMS, "sent")
# The text of a term or sentence, with its start and end.
_Piece = tuple[str, int, int] | tuple[None, None, None]
_IMPLICIT = (None, None, None)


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
    # Where `category` is one of the user's own: the model's, and how well the user's fits.
    model_category: str | None = None
    category_fit: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. Offsets count characters from the start of the Doc's text."""
        return _as_dict(self, *map(self._piece, _SPANS))

    def _piece(self, name: str) -> _Piece:
        span = getattr(self, name)
        if span is None:
            return _IMPLICIT
        first = span.start_char
        start, end = self._exact.get(name, (first, span.end_char))
        if not first <= start < end <= span.end_char:
            # dataclasses.replace gave the quad another span.
            start, end = first, span.end_char
        return span.text[start - first : end - first], start, end


def quad_dicts(text: str, windows: Iterable[Window]) -> list[dict[str, Any]]:
    """`to_dict()` values with no Doc, in the order of the windows and of their quads."""

    def piece(chars: Range | None) -> _Piece:
        return (text[slice(*chars)], *chars) if chars else _IMPLICIT

    return [
        _as_dict(quad, piece(quad.aspect), piece(quad.opinion), piece((window.start, window.end)))
        for window in windows
        for quad in window.quads
    ]


def _as_dict(
    quad: Quad | CharQuad, aspect: _Piece, opinion: _Piece, sent: _Piece
) -> dict[str, Any]:
    def placed(name: str, piece: _Piece) -> dict[str, Any]:
        return dict(zip((name, f"{name}_start", f"{name}_end"), piece, strict=True))

    fields = {
        **placed("aspect", aspect),
        "category": quad.category,
        **placed("opinion", opinion),
        "sentiment": quad.sentiment,
        "score": quad.score,
        **placed("sent", sent),
    }
    if quad.category_fit is not None:
        fields |= {"model_category": quad.model_category, "category_fit": quad.category_fit}
    return fields


def get_quads(doc: Doc) -> list[Quad]:
    quads = []
    for window in read_windows(doc):
        for quad in sorted(window.quads, key=lambda quad: sorted(quad.ranges) or [(1e18, 0)]):
            ranges = (quad.aspect, quad.opinion, (window.start, window.end))
            exact = {name: chars for name, chars in zip(_SPANS, ranges, strict=True) if chars}
            spans = {name: covering_span(doc, chars) for name, chars in exact.items()}
            quads.append(Quad(**quad._asdict() | spans, _exact=exact))
    return quads


def set_quads(doc: Doc, quads: Iterable[Quad | Mapping[str, Any]]) -> None:
    """Store Quads, or dicts shaped as `to_dict()`. An empty list says "no opinion here"."""
    text, domain = doc.text, get_domain(doc)
    whole = (0, len(text))
    grouped: dict[Range, list[CharQuad]] = {}
    for quad in quads:
        fields = quad.to_dict() if isinstance(quad, Quad) else quad
        aspect, opinion, sent = (_checked_range(text, fields, n) for n in _SPANS)
        fit = fields.get("category_fit")
        placed = CharQuad(
            aspect,
            fields.get("category"),
            opinion,
            fields.get("sentiment"),
            float(fields.get("score", 1.0)),
            quad.model_category if isinstance(quad, Quad) else fields.get("model_category"),
            None if fit is None else float(fit),
        )
        grouped.setdefault(extent([sent or whole, *placed.ranges]), []).append(placed)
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
