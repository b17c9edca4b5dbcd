"""How many stars a topic or a category costs or earns, other things being equal."""

from collections.abc import Sequence

import numpy as np

from .statistics import LEAST_REVIEWS, Estimate, Partition, effects
from .subjects import POLARITIES, Opinions, Subject

_MOST_TRAITS = 300


def star_effects(
    subjects: Sequence[Subject],
    stars: Sequence[float | None],
    opinions: Opinions,
    groups: Partition | None,
) -> dict[Subject, Estimate]:
    """`stars` has None for a review that has none or was not read."""
    outcome = np.array(stars, dtype=float)
    is_rated = ~np.isnan(outcome)
    if len(set(outcome[is_rated])) < 2:
        return {}
    rows = np.cumsum(is_rated) - 1

    def rated(reviews: np.ndarray) -> np.ndarray:
        return rows[reviews[is_rated[reviews]]]

    # "Terrible app" is the stars said again in words. To hold it equal would hide their causes.
    measured = [s for s in subjects if not s.is_vague and len(rated(s.reviews)) >= LEAST_REVIEWS]
    measured = measured[:_MOST_TRAITS]
    if not measured:
        return {}
    is_other = np.ones(len(opinions.quads), dtype=bool)
    for subject in [*measured, *(subject for subject in subjects if subject.is_vague)]:
        is_other[subject.members] = False
    reviews, polarities = np.array(opinions.reviews), np.array(opinions.polarities)
    held_equal = [np.unique(reviews[is_other & (polarities == side)]) for side in POLARITIES]
    if groups:
        largest = np.argsort(-groups.sizes, kind="stable")[:_MOST_TRAITS]
        held_equal += [np.flatnonzero(groups.places == place) for place in largest]
    traits = [rated(subject.reviews) for subject in measured]
    traits += [found for found in map(rated, held_equal) if len(found) >= LEAST_REVIEWS]
    estimates = zip(measured, effects(outcome[is_rated], traits), strict=False)
    return {subject: estimate for subject, estimate in estimates if estimate}
