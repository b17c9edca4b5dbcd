"""What the reviews say of the topics that the user asks about."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from ..runs.answers import quote_of
from ..topics.asking import MIXED, AnalyzedReview, CharAnswer, answer_questions
from .reviews import Review
from .subjects import POLARITIES, Opinions, Subject

_REVIEWS_AT_ONCE = 1_000
_LONGEST_GOOD_QUOTE = 200


@dataclass
class Asked:
    name: str
    # By the places of the reviews that mention it, the best to quote first.
    answers: dict[int, CharAnswer]
    quotes: dict[int, str]
    # By polarity. Their reviews are counted by the verdicts, and a mixed one is on both sides.
    sides: dict[str, Subject]


def ask(questions: Sequence[str], reviews: Sequence[Review], opinions: Opinions) -> list[Asked]:
    read = {
        at: AnalyzedReview(x.text, x.lang, x.quads) for at, x in enumerate(reviews) if x.is_read
    }
    found: dict[str, dict[int, CharAnswer]] = {question: {} for question in questions}
    places = list(read) if questions else []
    for start in range(0, len(places), _REVIEWS_AT_ONCE):
        batch = places[start : start + _REVIEWS_AT_ONCE]
        rows = answer_questions([read[at] for at in batch], questions)
        for at, row in zip(batch, rows, strict=True):
            for question, answer in zip(questions, row, strict=True):
                if answer.sentiment:
                    found[question][at] = answer
    return [_asked(name, answers, read, opinions) for name, answers in found.items()]


def _asked(
    name: str, answers: dict[int, CharAnswer], read: dict[int, AnalyzedReview], opinions: Opinions
) -> Asked:
    quotes = {at: quote_of(read[at], answer) or "" for at, answer in answers.items()}

    def rank(at: int) -> tuple[bool, bool, float, float]:
        is_long = len(quotes[at]) > _LONGEST_GOOD_QUOTE
        # Among sure answers, those that name the topic convince a reader best.
        naming = partial_ratio(name, quotes[at], processor=str.casefold)
        return answers[at].sentiment == MIXED, is_long, -round(answers[at].score, 1), -naming

    answers = {at: answers[at] for at in sorted(answers, key=rank)}
    sides = {}
    for side in POLARITIES:
        places = [at for at, answer in answers.items() if is_on_side(answer, side)]
        evidence = (
            bisect_left(opinions.reviews, at) + x for at in places for x in answers[at].evidence
        )
        members = [at for at in evidence if opinions.polarities[at] == side]
        sides[side] = Subject("asked", name, side, members, np.array(sorted(places), dtype=int))
    return Asked(name, answers, quotes, sides)


def is_on_side(answer: CharAnswer, side: str) -> bool:
    return answer.sentiment == side or (answer.sentiment == MIXED and side != "neutral")
