"""The terms of a Doc's quads as a span group, which is what displaCy draws."""

from collections import defaultdict
from collections.abc import Iterable

from spacy.tokens import Doc, Span, SpanGroup

from .char_quad import TERMS, Range, in_text_order
from .display.tone import tones
from .storage import Window
from .storage.entries import read_spans_keys, write_spans_keys

_DEFAULT_KEY = "acos"
# displaCy's own page names no charset, so anything but ASCII would be garbled.
_SIGNS = {"positive": "+", "neutral": "~", "negative": "-"}
# A term's characters, its label and its kb_id.
_Term = tuple[Range, str, str]


def covering_span(doc: Doc, chars: Range, label: str = "", kb_id: str = "") -> Span:
    span = doc.char_span(*chars, label=label, kb_id=kb_id, alignment_mode="expand")
    return doc[0:0] if span is None else span


def write_span_group(doc: Doc, windows: Iterable[Window], key: str) -> None:
    doc.spans[key] = _TermGroup(doc, key, _terms(list(windows)))
    write_spans_keys(doc, [key])


def refresh_span_groups(doc: Doc, windows: list[Window]) -> None:
    """A Doc that never had a group gets none."""
    for key in read_spans_keys(doc) or {_DEFAULT_KEY} & set(doc.spans):
        doc.spans[key] = _TermGroup(doc, key, _terms(windows))


def _terms(windows: list[Window]) -> list[_Term]:
    """displaCy shows a kb_id after the label. "2−" marks both terms of a complaint, the second."""
    tone_of = tones({quad.sentiment for window in windows for quad in window.quads})
    marks = defaultdict(list)
    for window in windows:
        for number, quad in enumerate(in_text_order(window.quads), 1):
            sign = _SIGNS[tone_of[quad.sentiment]] if quad.sentiment else ""
            for name in TERMS:
                if chars := getattr(quad, name):
                    marks[chars, name.upper()].append(f"{number}{sign}")
    return [(chars, label, ",".join(found)) for (chars, label), found in sorted(marks.items())]


class _TermGroup(SpanGroup):
    """A plain group keeps token numbers, which point at other words after merging or splitting."""

    def __init__(self, doc: Doc, key: str, terms: list[_Term]) -> None:
        super().__init__(doc, name=key, spans=[covering_span(doc, *term) for term in terms])
        self._terms, self._token_count = terms, len(doc)

    def _follow_tokens(self) -> None:
        if self._token_count != len(self.doc):
            self._token_count = len(self.doc)
            self.from_bytes(_TermGroup(self.doc, self.name, self._terms).to_bytes())

    def __getitem__(self, i: int) -> Span:
        self._follow_tokens()
        return super().__getitem__(i)

    def to_bytes(self) -> bytes:
        self._follow_tokens()
        return super().to_bytes()
