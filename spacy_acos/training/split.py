"""A user's labels as a training set and a dev set, under one domain's name."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..corpus.record import Record, quads_of
from ..errors import AcosError, counted
from ..pipeline.settings import AUTO
from ..text.normalize import normalize
from .checks import report_faults

DEFAULT_DOMAIN = "custom"
_DEV_SHARE = 0.2
# More would cost minutes to score, and tell little more.
_MOST_DEV_REVIEWS = 200
_LEAST_REVIEWS = 10
_NO_CATEGORY = "a quad has no category, which only the model small can do without"


class Split(NamedTuple):
    train: Sequence[Record]
    dev: Sequence[Record]
    domain: str


def split_labels(
    labelled: Sequence[Record],
    dev: Sequence[Record] | None,
    domain: str | None,
    seed: int,
    *,
    needs_categories: bool,
    skip_bad: bool,
) -> Split:
    """Where no `dev` is given, `seed` chooses it from `labelled`. `domain` replaces their own.

    Where the model `needs_categories`, a text in which a quad lacks one is a fault, which
    `skip_bad` skips.
    """
    everything = [*labelled, *(dev or ())]
    domain = _name_domain(everything, domain)
    has_categories = any(quad.category for quad in quads_of(labelled))

    def is_partial(record: Record) -> bool:
        return has_categories and not all(quad.category for quad in record.all_quads)

    def usable(records: Sequence[Record]) -> list[Record]:
        kept = (x for x in records if not (needs_categories and is_partial(x)))
        return [replace(record, domain=domain) for record in kept]

    if needs_categories:
        faults = [f"{x.origin}: {_NO_CATEGORY}" for x in everything if is_partial(x)]
        report_faults(faults, skip_bad=skip_bad)
    train, held = (usable(labelled), usable(dev)) if dev else hold_out(usable(labelled), seed)
    # A right quad would count as wrong against one that has no category.
    if whole := [record for record in held if not is_partial(record)]:
        train += [] if dev else filter(is_partial, held)
        held = whole
    if not quads_of(train):
        raise AcosError("The labels hold no quad, so there is nothing to learn.")
    return Split(train, held, domain)


def _name_domain(records: Sequence[Record], given: str | None) -> str:
    named = sorted({record.domain for record in records if record.domain})
    if given is None and len(named) > 1:
        raise AcosError(
            f"The labels are of several domains ({', '.join(named)}). Pass --domain to train on "
            "them as one."
        )
    domain = next(iter(named), DEFAULT_DOMAIN) if given is None else given.strip()
    # spaCy's config changes a dollar sign each time that it is saved.
    if domain in ("", AUTO) or "$" in domain:
        raise AcosError(f"{domain!r} cannot be a domain's name. Name your field: --domain bikes")
    return domain


def hold_out(records: Sequence[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """`records` for training and for dev, as `seed` deals them.

    Copies of a text stay together, and every label is trained on.
    """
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
