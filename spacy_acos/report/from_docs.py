"""The report's figures for Docs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ..doc.storage import read_windows
from ..errors import AcosError
from .options import Options


def summarize_reviews(
    docs: Doc | Iterable[Doc | tuple[Doc, Mapping[str, Any]]],
    *,
    by: str | Sequence[str] = (),
    id_column: str | None = None,
    stars_column: str | None = None,
    date_column: str | None = None,
    date_format: str | None = None,
    themes: bool = True,
) -> dict[str, Any]:
    """The themes, counts and findings that `spacy-acos report --json` writes. A Doc is a review.

    Pairs from `nlp.pipe(..., as_tuples=True)` give their context's keys as columns.
    """
    # `import spacy_acos` must stay quick, and these bring in scipy.
    from .analysis import Analysis
    from .reviews import Review, read_cells
    from .summary import summary_of

    reviews = []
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
        cells = read_cells(values, doc._.acos_domain, text_columns)
        quads = [quad.to_dict() for quad in doc._.quads]
        is_read = bool(quads) or all(note["kind"] != "language" for note in doc._.acos_notes)
        reviews.append(Review(number, text, cells, quads, is_read))
    options = Options(
        by=[by] if isinstance(by, str) else by,
        id_column=id_column,
        stars_column=stars_column,
        date_column=date_column,
        date_format=date_format,
        themes=themes,
    )
    return summary_of(Analysis(reviews, options))
