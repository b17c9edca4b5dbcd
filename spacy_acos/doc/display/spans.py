"""A sentence with labels under its terms."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise

from spacy import displacy

from ..char_quad import TERMS, CharQuad, Range, in_text_order, stripped
from ..storage import Window
from .lettering import direction_of, isolated, signed
from .tone import Tones

_FILLS = {"positive": "#8fd3c1", "neutral": "#d5d8de", "negative": "#f7b08f"}
# displaCy's own templates put labels at fixed offsets, where long ones collide. These leave the
# layout to the browser: a term is a column, as wide and as high as its labels.
_TEMPLATE = {
    "span": (
        '<span class="acos-term" style="display: inline-flex; flex-direction: column; gap: 2px; '
        'max-width: calc(100% - 4px); margin: 0 2px 0.4em; line-height: 1.3; font-weight: bold">'
        "<span>{text}</span>{span_slices}{span_starts}</span>"
    ),
    "slice": '<span style="background: {bg}; height: 3px"></span>',
    "start": (
        '<span class="acos-label" dir="ltr" style="background: {bg}; color: #000; '
        'font-size: 0.7em; padding: 1px 4px; border-radius: 3px; align-self: flex-start">'
        "{label}</span>"
    ),
}


def draw_spans(text: str, window: Window, tone_of: Tones) -> str:
    quads = in_text_order(window.quads)
    terms = (stripped(text[start:end], start) for quad in quads for start, end in quad.ranges)
    edges = sorted({window.start, window.end, *(edge for term in terms for edge in term)})
    # A term is one token to displaCy, so that it stays together above its labels.
    tokens = [text[start:end] for start, end in pairwise(edges)]
    places = {edge: place for place, edge in enumerate(edges)}
    spans, colors = [], {}
    for number, quad in enumerate(quads, 1):
        tone = tone_of[quad.sentiment]
        for chars, caption in _captions(text, quad, tone, window.elements):
            if chars:
                start, end = map(places.get, stripped(text[slice(*chars)], chars[0]))
            else:
                start, end = len(tokens), len(tokens) + 1
                tokens.append("[implicit]" if set(TERMS) & set(window.elements) else "[sentence]")
            # displaCy stacks labels in their order as strings. The padding is not shown.
            label = escape(f"{number:4} {caption}")
            spans.append({"start_token": start, "end_token": end, "label": label})
            colors[label] = _FILLS[tone]
    settings = {"direction": direction_of(text[window.start : window.end])}
    data = {"text": "", "tokens": tokens, "spans": spans, "settings": settings}
    options = {"colors": colors, "template": _TEMPLATE}
    html = displacy.render(data, "span", manual=True, jupyter=False, options=options)
    # displaCy puts a space after each plain token, which text with no spaces must not get.
    return html.replace(' <span class="acos-term"', '<span class="acos-term"')


def _captions(
    text: str, quad: CharQuad, tone: str, elements: tuple[str, ...]
) -> Iterator[tuple[Range | None, str]]:
    """An opinion's label names its aspect. A term that stands alone says it all."""
    sentiment = signed(isolated(quad.sentiment or ""), tone)
    category = isolated(quad.category or "")
    if quad.aspect and quad.opinion:
        yield quad.aspect, category or "aspect"
        yield quad.opinion, f"{sentiment or 'opinion'} → {isolated(text[slice(*quad.aspect)])}"
        return
    implicit = [name for name in TERMS if name in elements and not getattr(quad, name)]
    note = f"[implicit {implicit[0]}]" if quad.ranges and implicit else None
    if quad.referent:
        note = f"→ {isolated(text[slice(*quad.referent)])} [earlier]"
    yield quad.aspect or quad.opinion, " ".join(filter(None, [category, sentiment, note]))
