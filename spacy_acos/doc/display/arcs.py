"""A sentence, and under it an arc from opinion to aspect for each quad.

displaCy spaces all words of a picture evenly, so one picture for a long sentence would be wider
than any page. A small one for each quad wraps like text, and its arc crosses no other.
"""

import re
from html import escape
from typing import NamedTuple
from unicodedata import category, east_asian_width

import regex
from spacy import displacy

from ..char_quad import TERMS, CharQuad, in_text_order
from ..storage import Window
from .lettering import direction_of, isolated, signed
from .tone import Tones

_INKS = {"positive": "#0b6e58", "neutral": "#555b66", "negative": "#b3400e"}
# In pixels.
_FONT_SIZE = 14
_LINE_HEIGHT = 19
_MARGIN = 6
# displaCy makes an arc a sixth as high as this, which leaves room for the label inside it.
_LEAST_DISTANCE = 156
# Up to 30 letters, each with its marks, and to the end of a word where the script shows one.
_LINE = regex.compile(r"\X{1,30}(?:(?<=\s)|\Z)|\X{1,30}")
_WORD = re.compile(r'<tspan class="displacy-word"[^>]* x="(\d+)">(\d)</tspan>\s*<tspan.*?</tspan>')


class _Node(NamedTuple):
    """One end of an arc, as lines of text."""

    term: list[str]
    tag: list[str]

    @property
    def width(self) -> int:
        return max(map(_width, self.term + self.tag), default=0)

    def markup(self, x: str) -> str:
        lines = [(line, "word", "bold") for line in self.term]
        lines += [(line, "tag", "normal") for line in self.tag]
        return "".join(
            f'<tspan class="displacy-{kind}" font-weight="{weight}" x="{x}" '
            f'dy="{_LINE_HEIGHT if number else 0}">{escape(isolated(line))}</tspan>'
            for number, (line, kind, weight) in enumerate(lines)
        )


def draw_arcs(text: str, window: Window, tone_of: Tones) -> str:
    sentence = text[window.start : window.end]
    direction = direction_of(sentence)
    arcs = "".join(
        _arc(text, quad, tone_of[quad.sentiment], window.elements, direction == "rtl")
        for quad in in_text_order(window.quads)
    )
    return (
        f'<p dir="{direction}" style="margin: 0 0 0.5em">{escape(sentence)}</p>'
        f'<div dir="{direction}" style="display: flex; flex-wrap: wrap; align-items: flex-start; '
        f'gap: 0.7em 2em">{arcs}</div>'
    )


def _arc(text: str, quad: CharQuad, tone: str, elements: tuple[str, ...], is_rtl: bool) -> str:
    nodes = [_node(text, quad, name, elements) for name in TERMS]
    is_opinion_first = bool(quad.aspect and quad.opinion and quad.opinion < quad.aspect)
    is_opinion_left = is_opinion_first != is_rtl
    left, right = reversed(nodes) if is_opinion_left else nodes
    label = signed(isolated(quad.sentiment or ""), tone)
    # Labels have smaller letters with a pixel between them, and the arc stops short of one word.
    label_room = round(0.8 * _width(label)) + len(label) + 12 + 2 * _MARGIN
    distance = max(_LEAST_DISTANCE, label_room, (left.width + right.width) // 2 + 2 * _MARGIN)
    offset = left.width // 2 + _MARGIN
    direction = "right" if is_opinion_left else "left"
    data = {
        # displaCy cannot wrap a word, so numbers hold the places of the nodes.
        "words": [{"text": "0", "tag": ""}, {"text": "1", "tag": ""}],
        "arcs": [{"start": 0, "end": 1, "label": escape(label), "dir": direction}],
    }
    options = {"compact": True, "distance": distance, "offset_x": offset, "word_spacing": 20}
    svg = displacy.render(data, "dep", manual=True, jupyter=False, options=options)
    drawing = svg[svg.index("<text") : svg.rindex("</svg>")]
    drawing = _WORD.sub(lambda word: (left, right)[int(word[2])].markup(word[1]), drawing)
    # The arc runs from a third of the distance down to half of it. What is above is empty.
    top, lines = distance // 3 - _MARGIN, max(len(x.term + x.tag) for x in nodes)
    width = offset + distance + max(right.width // 2, _MARGIN) + _MARGIN
    height = distance // 2 + lines * _LINE_HEIGHT + 2 * _MARGIN - top
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'class="displacy" viewBox="0 {top} {width} {height}" width="{width}" '
        f'style="max-width: 100%; height: auto; color: {_INKS[tone]}; background: #fff; '
        f'direction: ltr; font: {_FONT_SIZE}px Arial, sans-serif">{drawing}</svg>'
    )


def _node(text: str, quad: CharQuad, name: str, elements: tuple[str, ...]) -> _Node:
    chars, is_predicted = getattr(quad, name), name in elements
    term = text[slice(*chars)] if chars else "[implicit]" if is_predicted else "[sentence]"
    if name == "aspect" and quad.referent:
        term = f"{text[slice(*quad.referent)]} [earlier]"
    tag = quad.category if name == "aspect" and quad.category else name if is_predicted else ""
    return _Node(*(_LINE.findall(x) for x in (term, tag)))


def _width(line: str) -> int:
    """At least what a sans-serif font takes. SVG leaves it to us to make room for text."""

    def ems(character: str) -> float:
        if category(character) in ("Mn", "Cf"):
            return 0
        if east_asian_width(character) in ("W", "F"):
            return 1.3
        if character in "MWmw@%" or not character.isascii():
            return 1.05
        return 0.8 if character.isupper() or character in "#&" else 0.62

    return round(_FONT_SIZE * sum(map(ems, line)))
