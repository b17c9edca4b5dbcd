"""After the model: what a review's layout says, applied to the quads of its windows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from ..doc.char_quad import CharQuad, Range, contains, extent, overlap
from ..doc.storage import Window
from ..formats.codec import ParsedTarget
from ..model.extractor import Request
from ..text.layout.lexicon import (
    is_opinion_alone,
    is_plain_verdict,
    is_unreal,
    plain_words,
    without_article,
)
from ..text.layout.marks import NEGATIVE, NEUTRAL, POSITIVE, Layout, LayoutPoint
from ..text.normalize import normalize

_VERDICTS = {POSITIVE: "great", NEUTRAL: "okay", NEGATIVE: "terrible"}
# Scores from which the model is believed: that an item has both terms, and that a clause of some
# length goes against its side.
_SURE_OF_TERMS, _SURE_AGAINST_SIDE = 0.3, 0.6
_LONGEST_NAME, _SHORTEST_CLAUSE = 3, 4
_CLAUSE_MARK = re.compile("[,;，]")


class Probe(NamedTuple):
    """A point as a sentence, such as "battery was terrible", from which the model can tell its
    category, and whether its subject is only a name."""

    point: LayoutPoint
    text: str
    # Where the point's own words are in it.
    subject: Range | None
    opinion: Range | None

    @classmethod
    def of(cls, point: LayoutPoint, text: str) -> "Probe":
        subject, opinion = (text[slice(*chars)] if chars else "" for chars in point[:2])
        chars = (0, len(subject)) if subject else None
        if point.sentiment:
            return cls(point, f"{subject or 'It'} was {_VERDICTS[point.sentiment]}.", chars, None)
        said = f"{subject}: {opinion}" if subject else opinion
        return cls(point, f"{said}.", chars, (len(said) - len(opinion), len(said)))

    def request(self, domain: str, lang: str) -> Request:
        return Request(normalize(self.text), domain, self.text, lang)

    def placed(self, term: Range | None) -> Range | None:
        """In the review. None for a term that is not among the review's words."""
        for here, there in zip((self.subject, self.opinion), self.point[:2], strict=True):
            if term and here and there and overlap(here, term):
                shift = there[0] - here[0]
                return max(term[0], here[0]) + shift, min(term[1], here[1]) + shift
        return None


class Settler:
    """One text's windows, which are in order and are changed in place."""

    def __init__(self, text: str, layout: Layout, windows: list[Window]) -> None:
        self._text, self._layout, self._windows = text, layout, windows
        # The opinions whose sentiment no heading changes.
        self._given = {point.opinion for point in layout.points if point.opinion}

    def probes(self) -> Iterator[tuple[Probe, Window]]:
        """For the points that the model's first reading does not settle."""
        subjects = (point.subject for point in self._layout.points if point.subject)
        names = {without_article(self._text, subject) for subject in subjects}
        for point in self._layout.points:
            chars = point.opinion or point.chars
            at = bisect_right(self._windows, chars[0], key=attrgetter("end"))
            for window in self._windows[at : at + 1]:
                is_read = not point.opinion and any(_reads(x, chars, names) for x in window.quads)
                if window.start < chars[1] and not is_read:
                    yield Probe.of(point, self._text), window

    def settle(self, probe: Probe, window: Window, target: ParsedTarget) -> None:
        """`target` is the model's reading of the probe."""
        subject, opinion, sentiment = probe.point
        found = [
            quad._replace(aspect=probe.placed(quad.aspect), opinion=probe.placed(quad.opinion))
            for quad in sorted(target.quads, key=attrgetter("score"), reverse=True)
        ]
        if not found:
            return
        best, name = found[0], subject and without_article(self._text, subject)
        is_name = name and best.aspect == name and not _is_opinion_in(best, name)
        # As in "Nice view 5/5" and "runs narrow", which are more than a name.
        own = [x for x in found if subject and x.opinion and contains(subject, x.opinion)]
        own = [] if is_name else own
        if name and len(self._text[slice(*name)].split()) > _LONGEST_NAME:
            name = best.aspect
        if sentiment is None:  # A ticked box.
            ticked = [x._replace(aspect=name or x.aspect) for x in found if x not in own]
            window.quads = ticked or window.quads
        elif opinion:  # A rating.
            replaced = [opinion] if own or not subject else [opinion, subject]
            aspect = own[0].aspect if own else name
            window.quads = [x for x in window.quads if not _rests_on(x, replaced)]
            window.quads.append(best._replace(aspect=aspect, opinion=opinion, sentiment=sentiment))
        elif subject:  # A list's item.
            name = None if is_opinion_alone(self._text[slice(*subject)]) else name
            bare = best._replace(
                aspect=name, opinion=None if name else subject, sentiment=sentiment
            )
            if (is_name and name) or not any(_is_opinion_in(x, subject) for x in window.quads):
                window.quads = (own or [bare]) + self._beside(subject, window)

    def _beside(self, item: Range, window: Window) -> list[CharQuad]:
        """The window's quads that are not about the item."""
        around = self._text[window.start : item[0]] + self._text[item[1] : window.end]
        quads = (quad for quad in window.quads if quad.ranges or plain_words(around))
        return [quad for quad in quads if not any(overlap(item, x) for x in quad.ranges)]

    def finish(self) -> None:
        for window in self._windows:
            quads = (self._on_its_side(quad, window) for quad in window.quads)
            window.quads = list({quad[:4]: quad for quad in quads}.values())
        self._widen()

    def _on_its_side(self, quad: CharQuad, window: Window) -> CharQuad:
        """It takes its side's sentiment, unless its own words clearly say otherwise."""
        chars = quad.opinion or quad.aspect or (window.start, window.end)
        at = bisect_left(self._layout.sides, chars[1], key=lambda side: side.chars[0])
        side = self._layout.sides[at - 1] if at else None
        if not (side and overlap(side.chars, chars)) or quad.opinion in self._given:
            return quad
        if quad.opinion and quad.sentiment != side.sentiment:
            clause = _clause(self._text, quad.opinion, side.chars)
            is_sure = quad.score >= _SURE_AGAINST_SIDE and len(clause.split()) >= _SHORTEST_CLAUSE
            is_plain = is_plain_verdict(self._text[slice(*quad.opinion)], quad.sentiment)
            if (is_sure or is_plain) and not is_unreal(clause, quad.sentiment):
                return quad
        return quad._replace(sentiment=side.sentiment)

    def _widen(self) -> None:
        """A window holds its quads' terms, such as the heading over a ticked box."""
        joined: list[Window] = []
        for window in self._windows:
            terms = (term for quad in window.quads for term in quad.ranges)
            window.start, window.end = extent([(window.start, window.end), *terms])
            while joined and joined[-1].end > window.start:
                last = joined.pop()
                window.start, window.end = extent([(x.start, x.end) for x in (last, window)])
                window.quads, window.notes = last.quads + window.quads, last.notes + window.notes
            joined.append(window)
        self._windows[:] = joined


def _is_opinion_in(quad: CharQuad, chars: Range) -> bool:
    return bool(quad.opinion and overlap(quad.opinion, chars))


def _reads(quad: CharQuad, item: Range, names: set[Range]) -> bool:
    """Whether it shows that an item is more than a name. One item is no opinion on the next."""
    if not quad.aspect or quad.aspect in names or not _is_opinion_in(quad, item):
        return False
    return quad.score >= _SURE_OF_TERMS or not contains(item, quad.aspect)


def _rests_on(quad: CharQuad, ranges: list[Range]) -> bool:
    term = quad.opinion or quad.aspect
    return not term or any(overlap(term, chars) for chars in ranges)


def _clause(text: str, term: Range, within: Range) -> str:
    before, after = text[within[0] : term[0]], text[term[1] : within[1]]
    said = text[max(term[0], within[0]) : min(term[1], within[1])]
    return _CLAUSE_MARK.split(before)[-1] + said + _CLAUSE_MARK.split(after)[0]
