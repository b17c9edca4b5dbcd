"""The sentiment toward a given Span."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..doc.char_quad import overlap
from ..doc.quad import Quad, get_quads
from ..model.loaded import LoadedModel
from ..text.normalize import Passage
from ..topics.asking import joint_sentiment
from .settings import Settings


class Answer(NamedTuple):
    """What a review says of a topic or a Span."""

    # "positive", "negative", "neutral" or "mixed", or None where it is not mentioned.
    sentiment: str | None
    # From 0 to 1: how sure this answer is, also where it is None.
    score: float
    # The evidence. A thing that is mentioned and not judged has none.
    quads: list[Quad]


def answer_mentions(
    spans: Sequence[Span],
    model: LoadedModel,
    settings: Settings,
    passages: Callable[[list[Doc]], list[list[Passage]]],
) -> list[Answer]:
    """An answer for each of the `spans`, which may be of several Docs that have their quads."""
    return [_answer(span) for span in spans]


def _answer(span: Span) -> Answer:
    quads = [quad for quad in get_quads(span.doc) if _is_about(quad, span)]
    score = max((quad.score for quad in quads), default=0.5)
    return Answer(joint_sentiment(quad.sentiment for quad in quads), score, quads)


def _is_about(quad: Quad, span: Span) -> bool:
    term = quad.aspect
    return term is not None and overlap((term.start, term.end), (span.start, span.end))
