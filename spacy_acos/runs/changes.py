"""What a new export adds to earlier results, and what it changes in them."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from .identity import Identity, match

# A review's checksum has one of its text, one of its text and lasting cells, and one of all cells.
_TEXT, _CONTENT, _SIZE = 6, 14, 16
# A sentence of this length, at its old place, shows a review to be the one that it was cut from.
_TELLING_SENTENCE = 20
# How alike, from 0 to 100, a long text must be to another to count as its edited form.
LEAST_LIKENESS = 80
NO_CHECKSUMS = (
    "Note: {} has no checksums of earlier exports, so your edits cannot be told from an author's. "
    "Its reviews stay as they are, and any that you deleted count as new."
)


def checksum(review: Identity) -> bytes:
    """The manifest has one for each exported review, to tell a user's edits from an author's."""
    return (
        _digest(review.text, _TEXT)
        + _digest([review.text, review.lasting_cells], _CONTENT - _TEXT)
        + _digest(review.cells, _SIZE - _CONTENT)
    )


def text_checksum(text: str) -> bytes:
    return _digest(Identity.of(text, {}, ()).text, _TEXT)


def text_checksums(seen: Iterable[bytes]) -> set[bytes]:
    return {mark[:_TEXT] for mark in seen}


def _digest(value: Any, size: int) -> bytes:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=size).digest()


def split_checksums(joined: bytes) -> list[bytes]:
    return [joined[at : at + _SIZE] for at in range(0, len(joined), _SIZE)]


class Candidate(NamedTuple):
    identity: Identity
    is_bad: bool
    # In a stored review, the sentences of its quads that its text has lost.
    lost_sentences: Sequence[str] = ()
    # Its rows whose cells differ from the first's.
    other_rows: Sequence[Identity] = ()
    # In an exported review, the keys of its columns, filled or not.
    columns: Collection[str] = ()


@dataclass
class Changes:
    """By place in the export, and where there is one, with the place of the stored review."""

    id_column: str | None
    # The checksums of every review that any export had.
    seen: list[bytes]
    new: list[int] = field(default_factory=list)
    new_text: dict[int, int] = field(default_factory=dict)
    new_cells: dict[int, int] = field(default_factory=dict)
    # Of those with a new text, the ones whose stored cells a person has edited.
    only_text: set[int] = field(default_factory=set)


def find_changes(
    stored: Sequence[Candidate],
    export: Sequence[Candidate],
    seen: list[bytes],
    id_column: str | None = None,
    export_seen: list[bytes] | None = None,
) -> Changes:
    """What a person edited or deleted in the results does not come back from the export.

    What is not in `seen` may be edited, and stays. An export that is itself results brings its own.
    """
    before, now = ([checksum(x.identity) for x in xs] for xs in (stored, export))
    rows, texts = set(seen), text_checksums(seen)
    places, id_key = match(
        [review.identity for review in stored],
        [review.identity for review in export],
        id_column,
        unchanged={at for at, mark in enumerate(now) if mark in rows},
    )
    gone = _most_of_each_content(seen) - Counter(mark[:_CONTENT] for mark in before)
    gone_texts = texts - text_checksums(before)
    lost = {" ".join(x.split()) for review in stored for x in review.lost_sentences}
    lost = {sentence for sentence in lost if len(sentence) >= _TELLING_SENTENCE}
    columns = {key for review in export for key in review.identity.cells}

    def lasting(review: Identity) -> frozenset[tuple[str, str]]:
        return frozenset(x for x in review.lasting_cells.items() if x[0] in columns)

    maybe_edited: dict[frozenset[tuple[str, str]], list[str]] = defaultdict(list)
    for at in () if id_key else {*range(len(stored))} - {*places}:
        if before[at][:_TEXT] not in texts:
            maybe_edited[lasting(stored[at].identity)].append(stored[at].identity.text)

    def was_removed(review: Identity, mark: bytes) -> bool:
        if gone[mark[:_CONTENT]] > 0:
            gone[mark[:_CONTENT]] -= 1
            return True
        if review.is_telling and mark[:_TEXT] in gone_texts:
            return True
        alike = maybe_edited.get(lasting(review), []) if review.is_telling else []
        if found := extractOne(review.text, alike, scorer=ratio, score_cutoff=LEAST_LIKENESS):
            alike.remove(found[0])
            return True
        return not id_key and any(sentence in review.text for sentence in lost)

    sound = Counter(mark for mark, review in zip(now, export, strict=True) if not review.is_bad)
    added = sound if export_seen is None else Counter(export_seen)
    changes = Changes(id_key, list((Counter(seen) | added).elements()))
    for at, (place, review, mark) in enumerate(zip(places, export, now, strict=True)):
        if place is None:
            if not was_removed(review.identity, mark):
                changes.new.append(at)
        elif review.is_bad:
            continue
        elif stored[place].is_bad:
            changes.new_text[at] = place
        elif mark in rows:
            continue
        elif before[place][:_TEXT] != mark[:_TEXT]:
            if before[place][:_TEXT] in texts:
                changes.new_text[at] = place
                if not _is_as_exported(stored[place], review, rows):
                    changes.only_text.add(at)
        elif _is_as_exported(stored[place], review, rows):
            changes.new_cells[at] = place
    return changes


def _most_of_each_content(seen: Iterable[bytes]) -> Counter[bytes]:
    """A review whose tallies changed is there once for each export, and is still one review."""
    most: Counter[bytes] = Counter()
    for mark, count in Counter(seen).items():
        most[mark[:_CONTENT]] = max(most[mark[:_CONTENT]], count)
    return most


def _is_as_exported(stored: Candidate, exported: Candidate, rows: set[bytes]) -> bool:
    """Whether nobody has edited its cells. A column that a person added is no edit."""
    for row in (stored.identity, *stored.other_rows):
        shared = {key: cell for key, cell in row.cells.items() if key in exported.columns}
        if checksum(row) not in rows and checksum(row._replace(cells=shared)) not in rows:
            return False
    return True
