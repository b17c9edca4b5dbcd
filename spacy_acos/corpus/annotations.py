"""Labelled spans and the links between them, as annotation tools have them, into quads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ..doc.char_quad import TERMS, CharQuad, Range
from ..errors import AcosError, summarize
from ..tables.names import require_column
from ..tables.vocabulary import name_key
from .element_names import names_of
from .record import Record, Remark

# The role of a span that marks the sentence of a quad with no explicit term.
IMPLICIT = "implicit"

_ROLES = {
    **dict.fromkeys([*names_of("aspect"), *names_of("referent"), "asp", "at", "a", "t"], "aspect"),
    **dict.fromkeys([*names_of("opinion"), "op", "opi", "opn", "ot", "sentiment"], "opinion"),
    IMPLICIT: IMPLICIT,
}
_SENTIMENT = r"(?:very[ _-])?(?:pos(?:itive)?|neg(?:ative)?|neu(?:t|tral)?|conflict|mixed)"
_JOINT = r"\s*[-_:/|#,]\s*"
# A space parts only whole words from a category, so that "POS terminal" stays one.
_WORD_JOINT = rf"(?:{_JOINT}|(?<=\w{{5}})\s+)"
_WITH_SENTIMENT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<sentiment>{_SENTIMENT})(?:{_WORD_JOINT}(?P<rest>.+))?",
        rf"(?P<rest>.+?)(?:{_JOINT}|\s+)(?P<sentiment>{_SENTIMENT})",
        rf"(?P<rest>.+?)\s*\((?P<sentiment>{_SENTIMENT})\)",
    )
]


class SpanLabel(NamedTuple):
    role: str | None = None
    category: str | None = None
    sentiment: str | None = None


def parse_label(label: str) -> SpanLabel:
    """A label such as "Opinion", "ASP-POS" or "FOOD:negative". What is left is the category."""
    rest, sentiment = label.strip(), None
    if match := next(filter(None, (x.fullmatch(rest) for x in _WITH_SENTIMENT)), None):
        rest, sentiment = match["rest"] or "", match["sentiment"]
    if role := _ROLES.get(name_key(rest)):
        return SpanLabel(role, None, sentiment)
    first, *others = re.split(_JOINT, rest, maxsplit=1)
    if others and len(first) > 2 and (role := _ROLES.get(name_key(first))):
        return SpanLabel(role, others[0], sentiment)
    return SpanLabel(None, rest or None, sentiment)


@dataclass(eq=False)
class LabelledSpan:
    chars: Range
    role: str = "aspect"
    categories: list[str] = field(default_factory=list)
    sentiments: list[str] = field(default_factory=list)

    def add(self, label: SpanLabel) -> None:
        self.role = label.role or self.role
        if label.category and label.category not in self.categories:
            self.categories.append(label.category)
        if label.sentiment and label.sentiment not in self.sentiments:
            self.sentiments.append(label.sentiment)

    @property
    def is_bare(self) -> bool:
        return not self.categories and not self.sentiments


class Link(NamedTuple):
    first: LabelledSpan
    second: LabelledSpan
    labels: Sequence[SpanLabel] = ()


@dataclass
class Findings:
    """What a reader met in a whole file, for its remarks."""

    span_labels: set[str] = field(default_factory=set)
    unused: set[str] = field(default_factory=set)

    def span_label(self, label: str) -> SpanLabel:
        self.span_labels.add(label)
        return parse_label(label)

    def link(self, first: LabelledSpan, second: LabelledSpan, labels: Sequence[str]) -> Link:
        """A link's name without a sentiment, such as "describes", is no category."""
        self.unused |= {f"the relation label {x!r}" for x in labels if not parse_label(x).sentiment}
        return Link(first, second, [x for x in map(parse_label, labels) if x.sentiment])

    def remarks(self) -> Iterator[Remark]:
        lines = []
        for label in sorted(self.span_labels):
            role, category, sentiment = parse_label(label)
            named = (("category", category), ("sentiment", sentiment))
            if parts := [f"{element} {value!r}" for element, value in named if value]:
                lines.append(f"{label!r} as {', '.join([role or 'aspect', *parts])}")
        if lines:
            yield Remark(summarize("Read the spans' labels", lines, 8))
        if self.unused:
            yield Remark(f"Not used: {', '.join(sorted(self.unused))}.")


def text_field(given: Sequence[str], names: Iterable[str]) -> str:
    """The one of `names` that the user has `given`."""
    if len(given) > 1:
        raise AcosError("its spans are on one text, so give --text-column once")
    return require_column(given[0], names)


def to_record(
    origin: str, text: str, spans: Sequence[LabelledSpan], links: Sequence[Link] | None
) -> Record:
    """`links` is None for a layout that cannot have any."""
    record = Record(origin, text)
    aspects, opinions = ([span for span in spans if span.role == role] for role in TERMS)
    if links is None:
        if len(aspects) > 1 and len(opinions) > 1:
            raise AcosError("it has several aspects and several opinions, and nothing links them")
        links = [Link(*pair) for pair in product(aspects, opinions)]
    for link in links:
        _add_linked(record, link)
    linked = {span for link in links for span in (link.first, link.second)}
    for span in spans:
        if span in linked:
            continue
        if span.is_bare and (span.role == IMPLICIT or (aspects and opinions)):
            raise AcosError(
                f"the span {text[slice(*span.chars)]!r} has no link, category or sentiment"
            )
        aspect, opinion = (span.chars if span.role == role else None for role in TERMS)
        for quad in _quads(aspect, span.categories, opinion, span.sentiments):
            record.add(quad, span.chars if span.role == IMPLICIT else None)
    return record


def _add_linked(record: Record, link: Link) -> None:
    text = record.text
    aspect, opinion = sorted((link.first, link.second), key=lambda span: span.role)
    both = f"{text[slice(*aspect.chars)]!r} and {text[slice(*opinion.chars)]!r}"
    # A quad with no term is on its sentence, which may be linked to a referent.
    is_sentence = opinion.role == IMPLICIT and aspect.chars[1] <= opinion.chars[0]
    if aspect.role != "aspect" or not (opinion.role == "opinion" or is_sentence):
        raise AcosError(f"{both} are linked, but are not an aspect and an opinion")
    on_link = LabelledSpan(aspect.chars)
    for label in link.labels:
        on_link.add(label)

    def agreed(what: str, *given: list[str]) -> list[str]:
        first, *others = [values for values in given if values] or [[]]
        if any(set(values) != set(first) for values in others):
            raise AcosError(f"{both} are linked, but differ in their {what}")
        return first

    categories = agreed("category", aspect.categories, opinion.categories) or on_link.categories
    sentiments = agreed("sentiment", aspect.sentiments, opinion.sentiments, on_link.sentiments)
    term, sentence = (None, opinion.chars) if is_sentence else (opinion.chars, None)
    for quad in _quads(aspect.chars, categories, term, sentiments):
        record.add(quad, sentence)


def _quads(
    aspect: Range | None, categories: list[str], opinion: Range | None, sentiments: list[str]
) -> list[CharQuad]:
    if len(categories) > 1 and len(sentiments) > 1:
        raise AcosError(
            "a span has several categories and several sentiments; mark it once for each"
        )
    missing: list[str | None] = [None]
    pairs = product(categories or missing, sentiments or missing)
    return [CharQuad(aspect, category, opinion, sentiment) for category, sentiment in pairs]
