"""The cells of `extract --ask`: a verdict and a quote for each question."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..doc.char_quad import Range, overlap
from ..errors import AcosError
from ..topics.asking import MIXED, AnalyzedReview, CharAnswer, answer_questions, check_question
from .edits import fit_quads, sentences_of
from .results import answer_columns, typed_quad

# Between the sentences of one quote.
_GAP = " … "

Cells = dict[str, str | None]


def check_questions(questions: Iterable[str]) -> list[str]:
    checked: dict[str, str] = {}
    for question in map(check_question, questions):
        if question.casefold() in checked:
            raise AcosError(f"{question!r} is asked twice. Keep one of them.")
        checked[question.casefold()] = question
    return list(checked.values())


def answer_cells(reviews: Sequence[AnalyzedReview], questions: Sequence[str]) -> list[Cells]:
    columns, rows = answer_columns(questions), []
    for review, answers in zip(reviews, answer_questions(reviews, questions), strict=True):
        cells = [cell for x in answers for cell in (x.sentiment, quote_of(review, x))]
        rows.append(dict(zip(columns, cells, strict=True)))
    return rows


def quote_of(review: AnalyzedReview, answer: CharAnswer) -> str | None:
    """It bears out its verdict: both sides of a mixed one, and what an "it" stands for."""
    if not answer.quote:
        return None
    evidence = [review.quads[at] for at in answer.evidence if review.quads[at]["sent"]]
    quoted = [quad for quad in evidence if overlap(_place(quad), answer.quote)]
    places = [answer.quote]
    if answer.sentiment == MIXED:
        sides = {x["sentiment"]: x for x in sorted(evidence, key=lambda x: x.get("score") or 1)}
        quoted = [quad for side, quad in sides.items() if side != "neutral"]
        places = [*map(_place, quoted)] or places
    for referent in (_place(quad, "referent") for quad in quoted if quad["referent"]):
        places += [x for x in sentences_of(review.text) if overlap(x, referent)]
    pieces: list[Range] = []
    for start, end in sorted(places):
        if pieces and not review.text[pieces[-1][1] : start].strip():
            pieces[-1] = pieces[-1][0], max(end, pieces[-1][1])
        else:
            pieces.append((start, end))
    return _GAP.join(review.text[start:end].strip() for start, end in pieces)


def _place(quad: Mapping[str, Any], name: str = "sent") -> Range:
    return quad[f"{name}_start"], quad[f"{name}_end"]


def fit_answers(cells: Cells, text: str) -> Cells:
    """With only the words that the text still has. Verdicts stay, as a quad's sentiment does."""

    def fitted(quote: str) -> str | None:
        pieces = [typed_quad({"sent": x, "sent_start": text.find(x)}) for x in quote.split(_GAP)]
        return _GAP.join(x["sent"] for x in fit_quads(pieces, text)[0] if x["sent"]) or None

    quotes = list(cells.items())[1::2]
    return cells | {name: fitted(quote) for name, quote in quotes if quote}
