"""What a new export adds to earlier results, and what it changes in them."""

import json
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple

from .identity import Identity, match

# A review's checksum has one of its text, one of its text and lasting cells, and one of all cells.
_TEXT, _CONTENT, _SIZE = 6, 14, 16
# A sentence of this length, at its old place, shows a review to be the one that it was cut from.
_TELLING_SENTENCE = 20


def checksum(review: Identity) -> bytes:
    """The manifest has one for each exported review, to tell a user's edits from an author's."""
    return (
        _digest(review.text, _TEXT)
        + _digest([review.text, review.lasting_cells], _CONTENT - _TEXT)
        + _digest(review.cells, _SIZE - _CONTENT)
    )


def _digest(value: Any, size: int) -> bytes:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=size).digest()


def pack(checksums: Iterable[bytes]) -> str:
    return b64encode(b"".join(checksums)).decode()


def unpack(packed: str) -> list[bytes]:
    joined = b64decode(packed)
    return [joined[at : at + _SIZE] for at in range(0, len(joined), _SIZE)]


class Candidate(NamedTuple):
    identity: Identity
    is_bad: bool
    # In a stored review, the sentences of its quads that its text has lost.
    lost_sentences: Sequence[str] = ()


@dataclass
class Changes:
    """By place in the export, and where there is one, with the place of the stored review."""

    id_column: str | None
    # The checksums of every review that any export had.
    seen: list[bytes]
    new: list[int] = field(default_factory=list)
    new_text: dict[int, int] = field(default_factory=dict)
    new_cells: dict[int, int] = field(default_factory=dict)


def find_changes(
    stored: Sequence[Candidate],
    export: Sequence[Candidate],
    seen: list[bytes] | None,
    id_column: str | None = None,
) -> Changes:
    """What a person edited or deleted in the results does not come back from the export."""
    before, now = ([checksum(x.identity) for x in xs] for xs in (stored, export))
    if seen is None:
        seen = [mark for mark, x in zip(before, stored, strict=True) if not x.lost_sentences]
    rows, texts = set(seen), {mark[:_TEXT] for mark in seen}
    places, id_key = match(
        [review.identity for review in stored],
        [review.identity for review in export],
        id_column,
        unchanged={at for at, mark in enumerate(now) if mark in rows},
    )
    gone = _most_of_each_content(seen) - Counter(mark[:_CONTENT] for mark in before)
    gone_texts = texts - {mark[:_TEXT] for mark in before}
    lost = {" ".join(x.split()) for review in stored for x in review.lost_sentences}
    lost = {sentence for sentence in lost if len(sentence) >= _TELLING_SENTENCE}

    def was_removed(review: Identity, mark: bytes) -> bool:
        if gone[mark[:_CONTENT]] > 0:
            gone[mark[:_CONTENT]] -= 1
            return True
        if review.is_telling and mark[:_TEXT] in gone_texts:
            return True
        return not id_key and any(sentence in review.text for sentence in lost)

    sound = Counter(mark for mark, review in zip(now, export, strict=True) if not review.is_bad)
    changes = Changes(id_key, list((Counter(seen) | sound).elements()))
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
        elif _is_as_exported(stored[place].identity, review.identity, rows):
            changes.new_cells[at] = place
    return changes


def _most_of_each_content(seen: Iterable[bytes]) -> Counter[bytes]:
    """A review whose tallies changed is there once for each export, and is still one review."""
    most: Counter[bytes] = Counter()
    for mark, count in Counter(seen).items():
        most[mark[:_CONTENT]] = max(most[mark[:_CONTENT]], count)
    return most


def _is_as_exported(stored: Identity, exported: Identity, rows: set[bytes]) -> bool:
    """Whether nobody has edited its cells. A column that a person added is no edit."""
    shared = {key: cell for key, cell in stored.cells.items() if key in exported.cells}
    return checksum(stored) in rows or checksum(stored._replace(cells=shared)) in rows
