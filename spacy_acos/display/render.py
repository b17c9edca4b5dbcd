"""Quads drawn by displaCy. It escapes a token's text but not labels, so those are escaped here."""

import re
from collections.abc import Iterable
from html import escape
from itertools import count, pairwise
from typing import Any

from spacy import displacy
from spacy.tokens import Doc
from spacy.util import is_in_jupyter

from ..char_quad import TERMS, overlap
from ..errors import AcosError
from ..storage import Window, read_windows
from .tone import SIGNS, tones

_FILLS = {"positive": "#8fd3c1", "neutral": "#d5d8de", "negative": "#f7b08f"}
_INKS = {"positive": "#0b6e58", "neutral": "#555b66", "negative": "#b3400e"}
_PAGE = (
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Opinions</title></head>'
    '<body style="font: 16px system-ui, sans-serif; margin: 2rem">{}</body></html>'
)
# The room that a character of a label takes, in pixels.
_LABEL_CHARACTER = 7.5


def render(
    docs: Doc | Iterable[Doc],
    style: str = "span",
    *,
    page: bool = False,
    jupyter: bool | None = None,
) -> str | None:
    """Draw quads as labelled spans, or with `style="arc"` as arcs from opinion to aspect.

    Shows the picture in a notebook, and otherwise returns its HTML.
    """
    if style not in ("span", "arc"):
        raise AcosError(f'style must be "span" or "arc", not {style!r}.')
    draw = _spans if style == "span" else _arcs
    html = "".join(
        f'<div style="margin-bottom: 1.5em">{draw(text, window)}</div>'
        for doc in ([docs] if isinstance(docs, Doc) else docs)
        for text, window in _windows(doc)
    )
    if jupyter or (jupyter is None and not page and is_in_jupyter()):
        from IPython.display import HTML, display

        display(HTML(f'<span class="tex2jax_ignore">{html}</span>'))
        return None
    return _PAGE.format(html) if page else html


def _windows(doc: Doc) -> list[tuple[str, Window]]:
    """The stored windows, and bare ones for any text between them."""
    windows, reached, text = [], 0, doc.text
    for window in [*read_windows(doc), Window(len(text), len(text))]:
        windows += [Window(reached, window.start), window]
        reached = max(reached, window.end)
    return [(text, window) for window in windows if text[window.start : window.end].strip()]


def _caption(category: str | None, sentiment: str | None, tone: str) -> str:
    return " ".join(filter(None, [category, sentiment and f"{SIGNS[tone]} {sentiment}"]))


def _spans(text: str, window: Window) -> str:
    edges = sorted(
        {window.start, window.end, *(e for x in window.quads for r in x.ranges for e in r)}
    )
    # A term is one token to displaCy, so that it stays together above its label.
    tokens: list[str] = []
    places = {}
    for start, end in pairwise(edges):
        places[start] = len(tokens)
        is_term = any(overlap((start, end), r) for label in window.quads for r in label.ranges)
        tokens += [text[start:end].strip()] if is_term else text[start:end].split()
    places[edges[-1]] = len(tokens)
    spans, colors = [], {}
    tone_of = tones(label.sentiment for label in window.quads)
    terms = [name for name in TERMS if name in window.elements] or ["aspect"]
    for number, label in enumerate(window.quads, 1):
        tone = tone_of[label.sentiment]
        for name in terms:
            if chars := getattr(label, name):
                start, end = places[chars[0]], places[chars[1]]
            else:
                tokens.append(f"[implicit {name}]" if name in window.elements else "[sentence]")
                start, end = len(tokens) - 1, len(tokens)
            category = label.category if name == terms[0] else None
            sentiment = label.sentiment if name == terms[-1] else None
            caption = escape(f"{number} {_caption(category, sentiment, tone) or name}")
            spans.append({"start_token": start, "end_token": end, "label": caption})
            colors[caption] = _FILLS[tone]
    data = {"text": "", "tokens": tokens, "spans": spans}
    html = displacy.render(data, "span", manual=True, jupyter=False, options={"colors": colors})
    return _widen(html)


def _widen(html: str) -> str:
    """displaCy lets a long label run into the next one. Make each word as wide as its labels."""
    opening = '<span style="font-weight: bold; display: inline-block; position: relative;'
    first, *words = html.split(opening)
    for word in words:
        labels = re.findall(r'border-radius: 3px">\s*([^<]*?)\s*<', word)
        width = max(map(len, labels), default=0) * _LABEL_CHARACTER
        first += f"{opening} min-width: {width:.0f}px;{word}"
    return first


def _arcs(text: str, window: Window) -> str:
    sentence = f"<p>{escape(text[window.start : window.end])}</p>"
    if not window.quads:
        return sentence
    tone_of = tones(label.sentiment for label in window.quads)
    nodes: dict[tuple[Any, ...], dict[str, str]] = {}
    links: list[tuple[Any, ...]] = []
    implicit = count(window.end)
    for label in window.quads:
        ends = []
        for name in TERMS:
            chars = getattr(label, name)
            missing = "[implicit]" if name in window.elements else "[sentence]"
            ends.append((*(chars or (next(implicit), 0)), name))
            tag = name if name in window.elements else ""
            nodes[ends[-1]] = {"text": text[slice(*chars)] if chars else missing, "tag": tag}
        links.append((*ends, _caption(label.category, label.sentiment, tone_of[label.sentiment])))
    order, arcs = sorted(nodes), []
    for aspect, opinion, caption in links:
        start, end = sorted((order.index(aspect), order.index(opinion)))
        direction = "left" if aspect < opinion else "right"
        arcs.append({"start": start, "end": end, "label": escape(caption), "dir": direction})
    longest = max(len(x) for x in [*(n["text"] for n in nodes.values()), *(x[2] for x in links)])
    distance = max(140, round(longest * _LABEL_CHARACTER) + 40)
    options = {"compact": True, "distance": distance, "offset_x": distance // 2, "word_spacing": 30}
    data = {"words": [nodes[key] for key in order], "arcs": arcs}
    svg = displacy.render(data, "dep", manual=True, jupyter=False, options=options)
    inks = (_INKS[tone_of[label.sentiment]] for label in window.quads)
    svg = re.sub('<g class="displacy-arrow"', lambda g: f'{g[0]} color="{next(inks)}"', svg)
    return f'{sentence}<div style="overflow-x: auto">{svg}</div>'
