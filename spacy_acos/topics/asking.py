"""What each review says of each topic that the user asks about."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..doc.char_quad import Range
from ..errors import AcosError
from .encoder import encode
from .terms import QuadDict, Terms
from .words import tokens

MIXED = "mixed"


class AnalyzedReview(NamedTuple):
    text: str
    lang: str | None
    # As `to_dict()` gives them. One that is not in the review's language may have its own `lang`.
    quads: Sequence[QuadDict]


class CharAnswer(NamedTuple):
    """An answer as plain values. The sentiment is None where the topic is not mentioned."""

    sentiment: str | None
    score: float
    # The places of the evidence among the review's quads.
    evidence: tuple[int, ...] = ()
    quote: Range | None = None


def check_question(question: object) -> str:
    """The question without spare spaces."""
    if not isinstance(question, str):
        raise AcosError(f'A question is a word or a few, such as "login", not {question!r}.')
    if not tokens(question):
        raise AcosError(f'The question {question!r} is empty. Name a topic, such as "login".')
    return " ".join(question.split())


def joint_sentiment(sentiments: Iterable[str | None]) -> str:
    """Neutral gives way to praise or a complaint, and both together are mixed."""
    judged = {"positive", "negative"}.intersection(sentiments)
    return MIXED if len(judged) > 1 else next(iter(judged), "neutral")


def answer_questions(
    reviews: Sequence[AnalyzedReview], questions: Sequence[str]
) -> list[list[CharAnswer]]:
    """For each of the `reviews`, an answer to each of the `questions`."""
    topics = encode([check_question(question) for question in questions])
    answers = []
    for review in reviews:
        fits = topics @ encode([Terms.of(quad).subject for quad in review.quads]).T
        answers.append([_answer(review.quads, row.clip(0, 1).tolist()) for row in fits])
    return answers


def _answer(quads: Sequence[QuadDict], fits: list[float]) -> CharAnswer:
    best = max(fits, default=0.0)
    evidence = tuple(place for place, fit in enumerate(fits) if fit >= 0.5)
    if not evidence:
        return CharAnswer(None, 1 - best)
    quoted = quads[fits.index(best)]
    sentiment = joint_sentiment(quads[place]["sentiment"] for place in evidence)
    return CharAnswer(sentiment, best, evidence, (quoted["sent_start"], quoted["sent_end"]))
