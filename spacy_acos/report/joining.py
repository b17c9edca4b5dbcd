"""The reviews of several files as one list. Edits in results stay, as with `extract --update`."""

from collections.abc import Sequence
from typing import NamedTuple

from ..runs.changes import NO_CHECKSUMS, Candidate, Changes, find_changes
from ..runs.edits import merge_readings
from ..runs.results import LANG, QUAD_CELLS
from ..runs.source import Log
from .reviews import Review, shown_quad


class File(NamedTuple):
    name: str
    reviews: list[Review]
    candidates: list[Candidate]
    # The checksums of the exports that it was made from. None where it is an export.
    seen: list[bytes] | None


def join_files(files: Sequence[File], id_column: str | None, log: Log) -> list[Review]:
    name_alike([review.cells for file in files for review in file.reviews])
    last = max((at for at, file in enumerate(files) if file.seen is not None), default=-1)
    # Results with checksums come first, since they show which reviews of the others are edited.
    results = sorted((x for x in files if x.seen is not None), key=lambda x: not x.seen)
    for file in results:
        if not file.seen:
            log(NO_CHECKSUMS.format(file.name))
    joined = _joined([*results, *files[last + 1 :]], id_column)
    # An export that is named before results only adds what they never had.
    older = _joined([file for file in files[: last + 1] if file.seen is None], id_column)
    new = _changes(joined, older._replace(seen=None), id_column).new
    return [*(older.reviews[at] for at in new), *joined.reviews]


def _changes(known: File, later: File, id_column: str | None) -> Changes:
    named = id_column if known.reviews and later.reviews else None
    return find_changes(known.candidates, later.candidates, known.seen or [], named, later.seen)


def _joined(files: Sequence[File], id_column: str | None) -> File:
    known = File("", [], [], [])
    for file in files:
        changes = _changes(known, file, id_column)
        for at, place in (changes.new_text | changes.new_cells).items():
            _follow(known.reviews[place], file.reviews[at], only_text=at in changes.only_text)
            later = file.candidates[at]
            if at in changes.only_text:
                identity = known.candidates[place].identity._replace(text=later.identity.text)
                later = later._replace(identity=identity)
            known.candidates[place] = later
        known.reviews.extend(file.reviews[at] for at in changes.new)
        known.candidates.extend(file.candidates[at] for at in changes.new)
        known = known._replace(seen=changes.seen)
    return known


def _follow(review: Review, later: Review, *, only_text: bool) -> None:
    review.cells |= {LANG: later.cells[LANG]} if only_text else later.cells
    if review.text.split() != later.text.split():
        quads = merge_readings(review.quads, review.text, later.quads, later.text)
        review.quads = [shown_quad(quad, later.text, later.lang) for quad in quads]
        review.text, review.is_read = later.text, later.is_read


def name_alike(rows: Sequence[dict[str, str]]) -> None:
    """An export's `score` is the `input_score` of results."""
    for name in QUAD_CELLS:
        if any(f"input_{name}" in row for row in rows):
            for row in rows:
                if name in row and f"input_{name}" not in row:
                    row[f"input_{name}"] = row.pop(name)
