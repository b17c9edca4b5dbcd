"""A person's labels in place of the model's quads."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..corpus.reading import read_records
from ..corpus.record import LabelledSentence, Record
from ..doc.char_quad import TERMS
from ..errors import AcosError, summarize
from ..runs.edits import fit_quads
from .reviews import PIECES, Review, shown_quad


def read_corrections(paths: Sequence[Path]) -> dict[str, Record]:
    """By their text. Of two for one review, the later file's holds."""
    corrections: dict[str, Record] = {}
    for path in paths:
        records, faults = read_records(path)
        if faults:
            raise AcosError(summarize(f"{path} has bad rows", list(map(str, faults))))
        corrections |= {_spaced(record.text): record for record in records}
    return corrections


def correct(reviews: Sequence[Review], corrections: dict[str, Record]) -> int:
    """Changes the reviews in place, and gives the number of corrections that fit none."""
    unused = set(corrections)
    for review in reviews if corrections else ():
        if record := corrections.get(_spaced(review.text)):
            unused.discard(_spaced(review.text))
            review.quads = list(_quads(record, review))
            review.is_read = review.is_checked = True
    return len(unused)


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _quads(record: Record, review: Review) -> Iterator[dict[str, Any]]:
    def key(quad: dict[str, Any]) -> tuple[Any, ...]:
        return *(quad.get(name) for name in (*TERMS, "category")), quad["sent"].strip()

    before = {key(quad): quad for quad in review.quads}
    for start, end, quads in [
        *record.sentences,
        LabelledSentence(0, len(record.text), record.quads),
    ]:
        for quad in quads:
            fields: dict[str, Any] = {"category": quad.category, "sentiment": quad.sentiment}
            places = quad.aspect, quad.opinion, (start, end), quad.referent
            for name, chars in zip(PIECES, places, strict=True):
                fields[name] = chars and record.text[slice(*chars)]
                fields[f"{name}_start"], fields[f"{name}_end"] = chars or (None, None)
            [fitted], _ = fit_quads([fields], review.text)
            placed = shown_quad(fitted, review.text, review.lang)
            # One that was not moved keeps the model's category, and with it its topic.
            yield before.get(key(placed), {}) | placed
