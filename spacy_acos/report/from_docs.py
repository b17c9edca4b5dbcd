"""The report's figures for Docs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..doc.storage import read_windows
from ..errors import AcosError
from .reviews import Options, Review, read_cells, shown_quad


def summarize_reviews(
    docs: Doc | Iterable[Doc | tuple[Doc, Mapping[str, Any]]],
    *,
    by: str | Sequence[str] = (),
    id_column: str | None = None,
    stars_column: str | None = None,
    date_column: str | None = None,
    date_format: str | None = None,
    themes: bool = True,
    topics: str | Path | None = None,
    ask: str | Sequence[str] = (),
) -> dict[str, Any]:
    """The topics, counts and findings that `spacy-acos report --json` writes. A Doc is a review.

    Pairs from `nlp.pipe(..., as_tuples=True)` in `docs` give their context's keys as columns. `by`,
    `id_column`, `stars_column`, `date_column`, `date_format` and `topics` are as the command's
    flags. `ask` is a topic to ask about, or a list. Without `themes`, no topics are looked for.
    """
    # `import spacy_acos` must stay quick, and these bring in scipy.
    from ..runs.analyzer import language_of_doc
    from ..runs.answers import check_questions
    from .analysis import Analysis
    from .making import keep_topics
    from .summary import summary_of

    reviews, questions = [], check_questions([ask] if isinstance(ask, str) else ask)
    for number, item in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        doc, context = (item, {}) if isinstance(item, Doc) else item
        text = doc.text
        if text.strip() and not any(window.annotated for window in read_windows(doc)):
            raise AcosError(f"Doc number {number} has not been through acos_generator.")
        values = context if isinstance(context, Mapping) else {"id": context}
        # A context is often the whole row, with the review in it.
        text_columns = [
            name for name, v in values.items() if isinstance(v, str) and v == text != ""
        ]
        cells = read_cells(values, text_columns, doc._.acos_domain, doc._.acos_lang)
        quads = [shown_quad(quad.to_dict(), text, doc._.acos_lang) for quad in doc._.quads]
        reviews.append(Review(number, text, cells, quads, is_read=not language_of_doc(doc)))
    options = Options(
        by=[by] if isinstance(by, str) else by,
        id_column=id_column,
        stars_column=stars_column,
        date_column=date_column,
        date_format=date_format,
        themes=themes,
        topics=Path(topics) if topics else None,
        questions=questions,
    )
    analysis = Analysis(reviews, options)
    keep_topics(analysis)
    return summary_of(analysis)
