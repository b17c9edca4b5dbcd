"""Questions of Docs that have their quads: topics in words, and Spans."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.tokens import Doc, Span

from ..doc.quad import get_lang, get_quads
from ..doc.storage import read_windows
from ..errors import AcosError
from ..topics.asking import AnalyzedReview, answer_questions, check_question
from .mentions import Answer

Question = str | Span


def ask_docs(
    docs: Sequence[Doc],
    questions: Iterable[Question] | Callable[[Doc], Iterable[Question]],
    answer_spans: Callable[[list[Span]], list[Answer]],
) -> list[list[Answer]]:
    """For each Doc, its answers in the order of its questions."""
    asked = [_checked(doc, questions(doc) if callable(questions) else questions) for doc in docs]
    spans = [x for of_doc in asked for x in of_doc if isinstance(x, Span)]
    for_spans = iter(answer_spans(spans) if spans else ())
    topics = [[x for x in of_doc if isinstance(x, str)] for of_doc in asked]
    return [
        [for_topics[x] if isinstance(x, str) else next(for_spans) for x in of_doc]
        for of_doc, for_topics in zip(asked, _answer_topics(docs, topics), strict=True)
    ]


def _checked(doc: Doc, questions: Iterable[Question]) -> list[Question]:
    if not isinstance(doc, Doc):
        raise AcosError(f"Ask a Doc, such as nlp(text), not a {type(doc).__name__}.")
    if doc.text.strip() and not any(window.annotated for window in read_windows(doc)):
        raise AcosError("The component has not read this Doc. Run the pipeline on it, then ask.")
    return [_checked_span(doc, x) if isinstance(x, Span) else check_question(x) for x in questions]


def _checked_span(doc: Doc, span: Span) -> Span:
    if span.doc is not doc:
        raise AcosError(f"The Span {span.text!r} is of another Doc. Ask its own, span.doc.")
    if not span.text.strip():
        raise AcosError("The Span that was asked about is empty. Give one that holds a word.")
    return span


def _answer_topics(docs: Sequence[Doc], topics: list[list[str]]) -> Iterator[dict[str, Answer]]:
    distinct = list(dict.fromkeys(topic for of_doc in topics for topic in of_doc))
    reviews = [as_review(doc) for doc, of_doc in zip(docs, topics, strict=True) if of_doc]
    rows = iter(answer_questions(reviews, distinct))
    for doc, of_doc in zip(docs, topics, strict=True):
        quads = get_quads(doc) if of_doc else []
        yield {
            topic: Answer(found.sentiment, found.score, [quads[at] for at in found.evidence])
            for topic, found in zip(distinct, next(rows) if of_doc else (), strict=False)
        }


def as_review(doc: Doc) -> AnalyzedReview:
    langs = {window.start: window.lang for window in read_windows(doc)}
    quads = (quad.to_dict() for quad in get_quads(doc))
    return AnalyzedReview(
        doc.text, get_lang(doc), [{**x, "lang": langs.get(x["sent_start"] or 0)} for x in quads]
    )
