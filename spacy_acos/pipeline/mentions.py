"""The sentiment toward a given Span, from its own sentence and from the quads that refer to it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..doc.char_quad import Range, overlap
from ..doc.quad import Quad, get_quads
from ..doc.storage import read_windows
from ..model.extractor import Request
from ..model.loaded import LoadedModel
from ..text.domains import GENERAL
from ..text.language import ENGLISH
from ..text.layout import find_layout
from ..text.normalize import Passage
from ..topics.asking import joint_sentiment
from .prediction import sides_of

# A quad with this score is believed on its own.
_SURE = 0.5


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
    passages_of: Callable[[list[Doc]], list[list[Passage]]],
) -> list[Answer]:
    """An answer for each of the `spans`, which may be of several Docs that have their quads."""
    by_doc, work = defaultdict(list), defaultdict(list)
    for at, span in enumerate(spans):
        by_doc[span.doc].append((at, (span.start_char, span.end_char)))
    answers: dict[int, Answer] = {}
    for (doc, mentions), passages in zip(by_doc.items(), passages_of([*by_doc]), strict=True):
        text, quads, windows = doc.text, get_quads(doc), read_windows(doc)
        layout = find_layout(text, sides_of(doc))
        laid_out = [*(x.chars for x in layout.sides), *(x.subject for x in layout.points)]
        for at, chars in mentions:
            evidence = [quad for quad in quads if _holds(quad.aspect or quad.referent, chars)]
            answers[at] = _from_quads(evidence)
            # A heading or a rating is outside the sentence, and only the quads know of it.
            if evidence and any(x and overlap(chars, x) for x in laid_out):
                continue
            langs = (x.lang for x in windows if overlap((x.start, x.end), chars))
            lang = next(langs, None) or ENGLISH
            passage = next((x for x in passages if x.covering(chars)), None)
            if (reader := model.reader_of(lang)) and passage:
                work[reader].append((at, Request(passage, GENERAL, text, lang), chars))
            elif not (reader or evidence):
                answers[at] = Answer(None, 0.0, [])
    for reader, items in work.items():
        judged = reader.judge([item[1:] for item in items])
        for (at, _, _), probabilities in zip(items, judged or (), strict=False):
            answers[at] = _joined(probabilities, answers[at].quads)
    return [answers[at] for at in range(len(spans))]


def _holds(term: Span | None, chars: Range) -> bool:
    return term is not None and overlap((term.start_char, term.end_char), chars)


def _tone(quad: Quad) -> str:
    """A model that a user trained may have other names for the sentiments."""
    return joint_sentiment([quad.sentiment])


def _from_quads(quads: list[Quad]) -> Answer:
    score = max((quad.score for quad in quads), default=0.5)
    return Answer(joint_sentiment(quad.sentiment for quad in quads), score, quads)


def _joined(probabilities: dict[str, float], quads: list[Quad]) -> Answer:
    """`probabilities` are for the Span's own sentence, which says nothing of later ones."""
    own = [quad for quad in quads if quad.aspect is not None]
    for name in probabilities if own else ():
        backing = max((quad.score for quad in own if _tone(quad) == name), default=0)
        probabilities[name] += backing
    verdict = max(probabilities, key=probabilities.__getitem__)
    evidence = [x for x in quads if _tone(x) == verdict or x.aspect is None]
    sure = [x for x in own if x.score >= _SURE]
    if joint_sentiment(x.sentiment for x in sure) not in probabilities:
        evidence = [x for x in quads if x in evidence or x in sure]
    # Where quads speak, a verdict that none of them backs gives way.
    sentiment = joint_sentiment(quad.sentiment for quad in evidence) if evidence else verdict
    if sentiment != verdict:
        return _from_quads(evidence)._replace(sentiment=sentiment)
    return Answer(verdict, round(probabilities[verdict] / sum(probabilities.values()), 4), evidence)
