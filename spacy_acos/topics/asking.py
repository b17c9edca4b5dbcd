"""What each review says of each topic that the user asks about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..doc.char_quad import Range, extent, stripped
from ..doc.display.tone import tones
from ..errors import AcosError
from .categories import Category
from .matching import IN_CLAUSE, Fits, Matcher, chance_of
from .statements import Statement, review_statements
from .terms import QuadDict, has_other_script
from .words import tokens

MIXED = "mixed"
# Of the evidence, by its scores. A doubtful quad against several sure ones does not make it mixed.
_LEAST_SHARE = 0.3
# In characters. Of a longer one, the clause is quoted.
_LONGEST_QUOTED_SENTENCE = 200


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
    judged = {"positive", "negative"}.intersection(tones(sentiments).values())
    return MIXED if len(judged) > 1 else next(iter(judged), "neutral")


def answer_questions(
    reviews: Sequence[AnalyzedReview], questions: Sequence[str]
) -> list[list[CharAnswer]]:
    """For each of the `reviews`, an answer to each of the `questions`."""
    topics = [Category(check_question(question)) for question in questions]
    statements = [review_statements(*review) for review in reviews]
    every = [statement for of_review in statements for statement in of_review]
    fits = np.zeros((len(Fits._fields), len(every), len(topics)))
    # A word in Latin letters may be a dish or a brand, and is no reason for another encoder.
    for side in (False, True):
        if columns := [at for at, x in enumerate(topics) if has_other_script(x.name) == side]:
            fits[..., columns] = _matcher(*(topics[at] for at in columns)).match(every, side)
    ends = np.cumsum([len(of_review) for of_review in statements], dtype=int)
    return [
        [answer_from(review, of_review, Fits(*column)) for column in part.transpose(2, 0, 1)]
        for review, of_review, part in zip(
            reviews, statements, np.split(fits, ends, axis=1), strict=False
        )
    ]


@lru_cache(maxsize=64)
def _matcher(*topics: Category) -> Matcher:
    return Matcher(topics)


def answer_from(review: AnalyzedReview, statements: Sequence[Statement], fits: Fits) -> CharAnswer:
    """From how well each of the `review`'s `statements` `fits` one topic."""
    quads, chances = review.quads, chance_of(fits.log_odds).tolist()
    best = max(chances, default=0.0)
    if best < 0.5:
        return CharAnswer(None, round(1 - best, 3))
    about = [at for at, chance in enumerate(chances) if chance >= 0.5]
    evidence = _evidence(statements, len(quads), about, fits.naming)
    tone_of = tones(quad.get("sentiment") for quad in quads)
    said = {at: tone_of[quads[at].get("sentiment")] for at in evidence}
    votes: dict[str, float] = defaultdict(float)
    for at, tone in said.items():
        votes[tone] += statements[at].score * max(chances[at], 0.5)
    sentiment = _by_votes(votes)
    agreeing = [at for at in evidence if said[at] == sentiment]
    quoted = max(
        agreeing or evidence or about, key=lambda at: chances[at] + statements[at].score / 2
    )
    quote = _quote(statements[quoted], review.text)
    return CharAnswer(sentiment, round(best, 3), tuple(evidence), quote)


def _evidence(
    statements: Sequence[Statement], quad_count: int, about: list[int], naming: np.ndarray
) -> list[int]:
    """The quads that speak of the topic, among the statements that are `about` it."""
    # In "great food slow service", the clause of both quads names the service.
    claimed = {statements[at].parts for at in about if at < quad_count and naming[at] > IN_CLAUSE}
    if evidence := [
        at
        for at in about
        if at < quad_count and (naming[at] != IN_CLAUSE or statements[at].parts not in claimed)
    ]:
        return evidence
    # A clause with no quad shares its sentence's, unless each of the two has a subject of its own.
    sentences = {statements[at].sentence_start for at in about}
    continued = {statements[at].sentence_start for at in about if statements[at].is_fragment}
    return [
        at
        for at, statement in enumerate(statements[:quad_count])
        if statement.sentence_start in (continued if statement.aspect else sentences)
    ]


def _by_votes(votes: Mapping[str, float]) -> str:
    praise, complaint = votes.get("positive", 0.0), votes.get("negative", 0.0)
    least = _LEAST_SHARE * (praise + complaint)
    return joint_sentiment(sentiment for sentiment, vote in votes.items() if vote >= least)


def _quote(statement: Statement, text: str) -> Range | None:
    """None where the text has lost the sentence."""
    sentence, start = statement.sentence, statement.sentence_start
    if not (sentence and text.startswith(sentence, start)):
        return None
    is_long = len(sentence) > _LONGEST_QUOTED_SENTENCE
    return extent(statement.parts) if is_long and statement.parts else stripped(sentence, start)
