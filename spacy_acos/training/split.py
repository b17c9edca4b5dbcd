"""Holding out a dev set, by review."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..corpus.record import Record, quads_of
from ..errors import AcosError, counted
from ..text.normalize import normalize

_DEV_SHARE = 0.2
# More would cost minutes to score, and tell little more.
_MOST_DEV_REVIEWS = 200
_LEAST_REVIEWS = 10


def hold_out(records: Sequence[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """Training and dev records. Copies of a text stay together, and every label is trained on."""
    copies: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        copies[normalize(record.text).key].append(record)
    if len(copies) < _LEAST_REVIEWS:
        raise AcosError(
            f"The labels are for {counted(len(copies), 'distinct text')}. Training needs at least "
            f"{_LEAST_REVIEWS}, and about 200 sentences to beat --categories."
        )
    wanted = min(round(_DEV_SHARE * len(copies)), _MOST_DEV_REVIEWS)
    left = Counter(label for group in copies.values() for label in _labels(group))
    held: set[str] = set()
    # Sorted, so that the order of the rows does not decide.
    for key in random.Random(seed).sample(sorted(copies), len(copies)):
        labels = _labels(copies[key])
        if len(held) < wanted and all(left[label] > 1 for label in labels):
            held.add(key)
            left.subtract(labels)
    return (
        [record for key, group in copies.items() if key not in held for record in group],
        [record for key, group in copies.items() if key in held for record in group],
    )


def _labels(records: Iterable[Record]) -> set[str | None]:
    return {label for quad in quads_of(records) for label in (quad.category, quad.sentiment)}
