"""A quad as the seven choices that the pointer decoder makes for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import exp

from ...doc.char_quad import CharQuad, Range
from ...formats.scheme import Scheme
from ...text.align import complete
from ...text.normalize import Passage
from ..generation import Hypothesis
from ..spec import ModelSpec


class Slot(IntEnum):
    """A term's edges count words from 1. Both are 0 for an implicit term."""

    MORE = 0
    OPINION_START = 1
    OPINION_END = 2
    ASPECT_START = 3
    ASPECT_END = 4
    CATEGORY = 5
    SENTIMENT = 6


# The choices at `Slot.MORE`.
STOP, GO_ON = 0, 1
# In labelled choices, for an element that was left out.
UNLABELLED = -1
# The one category, or sentiment, of a task that has none.
NO_LABEL = ""


@dataclass(frozen=True)
class Labels:
    # Each domain's categories, with their descriptions.
    domains: Mapping[str, Mapping[str, str]]
    sentiments: Sequence[str]

    @classmethod
    def of(cls, spec: ModelSpec) -> "Labels":
        schemes = {name: spec.domains[name] for name in spec.listed_domains}
        sentiments = sorted({label for x in schemes.values() for label in x.sentiments})
        return cls({name: _categories(x) for name, x in schemes.items()}, sentiments or [NO_LABEL])

    def cover(self, domain: str, scheme: Scheme) -> bool:
        return self.domains.get(domain) == _categories(scheme)

    @cached_property
    def categories(self) -> list[tuple[str, str]]:
        """(domain, category) for each choice at `Slot.CATEGORY`."""
        return [(domain, name) for domain, names in self.domains.items() for name in names]


def _categories(scheme: Scheme) -> Mapping[str, str]:
    return scheme.categories or {NO_LABEL: NO_LABEL}


def write_choices(
    quads: Iterable[CharQuad], passage: Passage, domain: str, labels: Labels
) -> list[int]:
    """In the order of the text, with wholly implicit quads last."""

    def edges(chars: Range | None) -> Range:
        words = chars and passage.covering(chars)
        return (words[0] + 1, words[1]) if words else (0, 0)

    rows = {
        (
            *edges(quad.opinion),
            *edges(quad.aspect),
            labels.categories.index((domain, quad.category)) if quad.category else UNLABELLED,
            labels.sentiments.index(quad.sentiment) if quad.sentiment else UNLABELLED,
        )
        for quad in quads
    }
    ordered = sorted(rows, key=lambda row: (row[0] or row[2] or len(passage.words) + 1, row))
    return [*(choice for row in ordered for choice in (GO_ON, *row)), STOP]


def read_choices(
    hypothesis: Hypothesis, passage: Passage, labels: Labels, *, whole_terms: bool
) -> list[CharQuad]:
    """A quad's score is the product of its choices' probabilities."""
    quads: dict[tuple[object, ...], CharQuad] = {}
    for made, log_probs in _by_quad(hypothesis):
        quad = chosen_quad(made, passage, labels, whole_terms=whole_terms)
        quads.setdefault(quad[:4], quad._replace(score=exp(sum(log_probs))))
    return list(quads.values())


def chosen_quad(
    made: Sequence[int], passage: Passage, labels: Labels, *, whole_terms: bool
) -> CharQuad:
    """`made` has a choice for each slot."""
    aspect, opinion = (
        (made[start] - 1, made[start + 1]) if made[start] else None
        for start in (Slot.ASPECT_START, Slot.OPINION_START)
    )
    if whole_terms:
        aspect, opinion = complete(aspect, opinion, passage)
    return CharQuad(
        aspect and passage.chars(aspect),
        labels.categories[made[Slot.CATEGORY]][1] or None,
        opinion and passage.chars(opinion),
        labels.sentiments[made[Slot.SENTIMENT]] or None,
    )


def _by_quad(hypothesis: Hypothesis) -> Iterator[tuple[list[int], list[float]]]:
    for end in range(len(Slot), len(hypothesis.tokens) + 1, len(Slot)):
        yield hypothesis.tokens[end - len(Slot) : end], hypothesis.log_probs[end - len(Slot) : end]
