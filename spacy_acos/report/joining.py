"""The reviews of several files as one list. Edits in results stay, as with `extract --update`."""

from collections.abc import Sequence
from typing import NamedTuple

from ..runs.changes import NO_CHECKSUMS, Candidate, find_changes
from ..runs.edits import merge_readings
from ..runs.identity import each_once
from ..runs.results import LANG, QUAD_CELLS
from ..runs.source import Tell
from .reviews import Review, shown_quad


class File(NamedTuple):
    name: str
    reviews: list[Review]
    candidates: list[Candidate]
    # The checksums of the exports that it was made from. None where it is an export.
    seen: list[bytes] | None


def join_files(files: Sequence[File], id_column: str | None, tell: Tell) -> list[Review]:
    name_alike([review.cells for file in files for review in file.reviews])
    last = max((at for at, file in enumerate(files) if file.seen is not None), default=len(files))
    # An export that is named before results only adds what they never had.
    older = [file for file in files[:last] if file.seen is None]
    reviews: list[Review] = []
    known: list[Candidate] = []
    seen: list[bytes] = []
    # Results with checksums come first, since they show which reviews of the others are edited.
    results = sorted((x for x in files if x.seen is not None), key=lambda x: not x.seen)
    for file in (*results, *files[last + 1 :]):
        if file.seen == []:
            tell(NO_CHECKSUMS.format(file.name))
        changes = find_changes(
            known, file.candidates, seen, id_column if known else None, file.seen
        )
        for at, place in (changes.new_text | changes.new_cells).items():
            _follow(reviews[place], file.reviews[at], only_text=at in changes.only_text)
            later = file.candidates[at]
            if at in changes.only_text:
                identity = known[place].identity._replace(text=later.identity.text)
                later = later._replace(identity=identity)
            known[place] = later
        reviews += [file.reviews[at] for at in changes.new]
        known += [file.candidates[at] for at in changes.new]
        seen = changes.seen
    places = each_once([[x.identity for x in file.candidates] for file in older], id_column)
    if seen or known:
        rest = [older[file].candidates[at] for file, at in places]
        new = find_changes(known, rest, seen, id_column if known else None).new if rest else []
        places = [places[at] for at in new]
    return [*(older[file].reviews[at] for file, at in places), *reviews]


def _follow(review: Review, later: Review, *, only_text: bool) -> None:
    lang = later.cells[LANG] or None
    review.cells |= {LANG: later.cells[LANG]} if only_text else later.cells
    if review.text.split() != later.text.split():
        quads = merge_readings(review.quads, review.text, later.quads, later.text)
        review.quads = [shown_quad(quad, later.text, lang) for quad in quads]
        review.text, review.is_read = later.text, later.is_read


def name_alike(rows: Sequence[dict[str, str]]) -> None:
    """An export's `score` is the `input_score` of results."""
    for name in QUAD_CELLS:
        if any(f"input_{name}" in row for row in rows):
            for row in rows:
                if name in row and f"input_{name}" not in row:
                    row[f"input_{name}"] = row.pop(name)
