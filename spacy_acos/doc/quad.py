"""The Quad, and the `doc._` and `span._` attributes that build it from what is stored."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any, NamedTuple, NotRequired, cast
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, Token
from typing_extensions import TypedDict

from ..errors import AcosError
from .char_quad import (
    ELEMENTS,
    TERMS,
    CharQuad,
    Range,
    elements_of,
    extent,
    in_text_order,
    stripped,
)
from .referents import checked_sentence
from .span_group import covering_span, refresh_span_groups
from .storage import EXTENSION, Window, read_windows, write_windows
from .storage.entries import get_plain, set_plain, watch
from .storage.window import uncovered

_SPANS = (*TERMS, "sent", "referent")
# The text, start and end of one of those.
_Words = tuple[str, int, int]


# Before Python 3.12, pydantic takes only this TypedDict, and services describe answers with it.
class QuadDict(TypedDict):
    """A quad as plain JSON values. Offsets count characters from the start of the Doc's text."""

    aspect: str | None
    aspect_start: int | None
    aspect_end: int | None
    category: str | None
    opinion: str | None
    opinion_start: int | None
    opinion_end: int | None
    sentiment: str | None
    score: float
    sent: str | None
    sent_start: int | None
    sent_end: int | None
    referent: str | None
    referent_start: int | None
    referent_end: int | None
    model_category: NotRequired[str | None]
    category_fit: NotRequired[float]


@dataclass(frozen=True)
class Quad:
    """One opinion. A term is None where it is implicit, and so is an element the task lacks."""

    aspect: Span | None = None
    category: str | None = None
    opinion: Span | None = None
    sentiment: str | None = None
    score: float = 1.0
    sent: Span | None = None
    # A Span covers whole tokens, so its exact text and offsets are kept beside it.
    _exact: Mapping[str, tuple[Span, _Words]] = field(
        default_factory=dict, repr=False, compare=False
    )
    # Where `category` is one of the user's own: the model's, and how well the user's fits.
    model_category: str | None = None
    category_fit: float | None = None
    # Where the aspect is implicit: the words in an earlier sentence that it stands for.
    referent: Span | None = None

    def to_dict(self) -> QuadDict:
        words = {}
        for name in _SPANS:
            if (span := getattr(self, name)) is not None:
                words[name] = span.text, span.start_char, span.end_char
        # dataclasses.replace may have given the quad another span.
        words |= {name: x for name, (span, x) in self._exact.items() if span is getattr(self, name)}
        return cast(QuadDict, _as_dict(self, words))


def quad_dicts(text: str, windows: Iterable[Window]) -> list[dict[str, Any]]:
    """`to_dict()` values with no Doc, for the quads of `windows` on `text`, in their order."""
    return [_as_dict(quad, _words(text, quad, x)) for x in windows for quad in x.quads]


def _as_dict(quad: Quad | CharQuad, words: Mapping[str, _Words]) -> dict[str, Any]:
    def placed(name: str) -> dict[str, Any]:
        text, start, end = words.get(name, (None, None, None))
        return {name: text, f"{name}_start": start, f"{name}_end": end}

    fields = {
        **placed("aspect"),
        "category": quad.category,
        **placed("opinion"),
        "sentiment": quad.sentiment,
        "score": quad.score,
        **placed("sent"),
        **placed("referent"),
    }
    if quad.category_fit is not None:
        fields |= {"model_category": quad.model_category, "category_fit": quad.category_fit}
    return fields


def _words(text: str, quad: CharQuad, window: Window) -> dict[str, _Words]:
    ranges = quad.aspect, quad.opinion, window.chars, quad.referent
    return {name: (text[slice(*x)], *x) for name, x in zip(_SPANS, ranges, strict=True) if x}


def _build_quad(doc: Doc, text: str, quad: CharQuad, window: Window) -> Quad:
    exact = {name: (covering_span(doc, x[1:]), x) for name, x in _words(text, quad, window).items()}
    spans: dict[str, Any] = {name: span for name, (span, _) in exact.items()}
    return Quad(**quad._asdict() | spans, _exact=exact)


def _stored_quads(doc: Doc) -> list[tuple[CharQuad, Window]]:
    return [(quad, window) for window in read_windows(doc) for quad in in_text_order(window.quads)]


def get_quads(doc: Doc) -> list[Quad]:
    text = doc.text
    return [_build_quad(doc, text, *stored) for stored in _stored_quads(doc)]


class _Index(NamedTuple):
    """Lets each sentence of a long Doc find its quads without reading all of them."""

    text: str
    quads: list[tuple[CharQuad, Window]]
    # Each quad's start, end and place in `quads`, sorted.
    extents: list[tuple[int, int, int]]
    is_current: Callable[[Doc], bool]


_INDEXES: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _index_of(doc: Doc) -> _Index:
    index = _INDEXES.get(doc)
    if index is None or not index.is_current(doc):
        text, quads, extents = doc.text, _stored_quads(doc), []
        for place, (quad, window) in enumerate(quads):
            needed = quad.ranges or [window.chars]
            extents.append((*extent(stripped(text[a:b], a) for a, b in needed), place))
        index = _INDEXES[doc] = _Index(text, quads, sorted(extents), watch(doc))
    return index


def get_span_quads(span: Span) -> list[Quad]:
    """Those whose terms are all in the span. One with no term needs its whole sentence there."""
    text, quads, extents, _ = _index_of(span.doc)
    first = bisect_left(extents, span.start_char, key=itemgetter(0))
    near = extents[first : bisect_right(extents, span.end_char, key=itemgetter(0))]
    places = sorted(place for _, end, place in near if end <= span.end_char)
    return [_build_quad(span.doc, text, *quads[place]) for place in places]


def _refuse_span_quads(span: Span, quads: Any) -> None:
    raise AcosError("A Span's quads cannot be set. Set doc._.quads.")


def set_quads(doc: Doc, quads: Iterable[Quad | Mapping[str, Any]]) -> None:
    """Stores `quads` on `doc`: Quads, or dicts shaped as `to_dict()`. [] says "no opinion"."""
    text = doc.text
    whole = (0, len(text))
    grouped: dict[Range, list[CharQuad]] = {}
    for given in quads:
        quad, sent = _checked_quad(text, given)
        grouped.setdefault(extent([sent or whole, *quad.ranges]), []).append(quad)
    before = read_windows(doc)
    shared, usual_lang = _shared_domain(before), get_lang(doc)
    # The parts of a joined Doc may differ in their domains.
    domains = {x.chars: (x.domain, x.domain_is_set) for x in before}
    langs = {x.chars: x.lang for x in before}
    windows, elements = [], _elements(before, grouped.values())
    for chars, found in sorted(grouped.items()) or [(whole, [])]:
        domain, is_set = domains.get(chars, shared)
        lang = langs.get(chars) or usual_lang
        windows.append(Window(*chars, found, domain, elements, domain_is_set=is_set, lang=lang))
    domain, is_set = shared
    write_windows(doc, _with_domain_set(text, windows, domain) if domain and is_set else windows)
    refresh_span_groups(doc, windows)


def _elements(before: list[Window], groups: Iterable[list[CharQuad]]) -> tuple[str, ...]:
    """What the model's task lacks does not turn implicit when its quads are filtered."""
    known = {name for window in before for name in window.elements} or set(ELEMENTS)
    known.update(*map(elements_of, groups))
    return tuple(name for name in ELEMENTS if name in known)


def _checked_quad(text: str, given: Quad | Mapping[str, Any]) -> tuple[CharQuad, Range | None]:
    """The quad, and where its sentence is."""
    if isinstance(given, Quad):
        given = {**given.to_dict(), "model_category": given.model_category}
    aspect, opinion, sent, referent = (_checked_range(text, given, name) for name in _SPANS)
    fit = given.get("category_fit")
    quad = CharQuad(
        aspect,
        given.get("category"),
        opinion,
        given.get("sentiment"),
        float(given.get("score", 1.0)),
        given.get("model_category"),
        None if fit is None else float(fit),
        referent,
    )
    return quad, checked_sentence(text, quad, sent)


def _checked_range(text: str, fields: Mapping[str, Any], name: str) -> Range | None:
    term, start, end = (fields.get(name + suffix) for suffix in ("", "_start", "_end"))
    if term is None and start is None and end is None:
        return None
    if start is None or end is None:
        raise AcosError(f"The {name} {term!r} needs both {name}_start and {name}_end.")
    if not 0 <= start < end <= len(text) or term not in (None, text[start:end]):
        raise AcosError(f"The {name} {term!r} is not at characters {start}-{end} of this Doc.")
    return int(start), int(end)


def _shared_domain(windows: list[Window]) -> tuple[str | None, bool]:
    """The domain of all the windows, if they have one, and whether the user set it."""
    if len({window.domain for window in windows}) != 1:
        return None, False
    return windows[0].domain, all(window.domain_is_set for window in windows)


def get_domain(doc: Doc) -> str | None:
    """None before the component has run, and for a Doc joined from several domains."""
    return _shared_domain(read_windows(doc))[0]


def set_domain(doc: Doc, domain: str | None) -> None:
    """None leaves the choice to the component again."""
    if not isinstance(domain, str | None):
        raise AcosError(f"doc._.acos_domain must be a domain's name or None, not {domain!r}.")
    windows = [window for window in read_windows(doc) if window.annotated]
    if domain is None:
        write_windows(doc, [replace(x, domain=None, domain_is_set=False) for x in windows])
    else:
        write_windows(doc, _with_domain_set(doc.text, windows, domain))


def _with_domain_set(text: str, windows: list[Window], domain: str) -> list[Window]:
    """Text between the windows gets one too, so that a slice of it keeps the domain."""
    between = (Window(*chars, annotated=False) for chars in uncovered(text, windows))
    covering = [*windows, *between] or [Window(0, len(text), annotated=False)]
    return [replace(window, domain=domain, domain_is_set=True) for window in covering]


def get_lang(doc: Doc) -> str | None:
    """The language of most of the text. None before the component has run, or with no words."""
    lengths: Counter[str] = Counter()
    for window in read_windows(doc):
        if window.lang:
            lengths[window.lang] += window.end - window.start
    return max(lengths, key=lengths.__getitem__, default=None)


def get_notes(doc: Doc) -> list[dict[str, Any]]:
    return [
        {**note, "sent_start": window.start, "sent_end": window.end}
        for window in read_windows(doc)
        for note in window.notes
    ]


Doc.set_extension("quads", getter=get_quads, setter=set_quads, force=True)
Doc.set_extension("acos_domain", getter=get_domain, setter=set_domain, force=True)
Doc.set_extension("acos_lang", getter=get_lang, force=True)
Doc.set_extension("acos_notes", getter=get_notes, force=True)
Span.set_extension("quads", getter=get_span_quads, setter=_refuse_span_quads, force=True)
# What to_json and from_json use. JSON of version 1 has the Span's.
Doc.set_extension(EXTENSION, getter=get_plain, setter=set_plain, force=True)
Span.set_extension(EXTENSION, default=None, force=True)
Token.set_extension(EXTENSION, default=None, force=True)
