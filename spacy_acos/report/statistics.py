"""Numbers of reviews, with their intervals and tests."""

from collections.abc import Sequence
from functools import reduce
from itertools import starmap
from typing import NamedTuple

import numpy as np
from scipy import sparse, special, stats

# With fewer reviews than this, a share is not shown and nothing is compared.
LEAST_REVIEWS = 10
_CONFIDENCE = 0.95
_ROWS_AT_ONCE = 4096


class Count(NamedTuple):
    reviews: int
    out_of: int

    @property
    def share(self) -> float:
        return self.reviews / self.out_of


class Partition:
    """The reviews that were read, sorted into the groups of a column or into periods."""

    def __init__(self, places: Sequence[int], size: int, is_read: Sequence[bool]) -> None:
        self.places = np.where(is_read, np.array(places, dtype=int), -1)
        self.sizes = np.bincount(self.places[self.places >= 0], minlength=size)

    def tally(self, reviews: np.ndarray) -> np.ndarray:
        places = self.places[reviews]
        return np.bincount(places[places >= 0], minlength=len(self.sizes))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def share_interval(count: Count) -> tuple[float, float]:
    """Wilson's interval, which holds for small counts and for shares near 0 or 1."""
    interval = stats.binomtest(*count).proportion_ci(_CONFIDENCE, method="wilson")
    return float(interval.low), float(interval.high)


def p_values(
    hits: np.ndarray, sizes: np.ndarray, all_hits: np.ndarray, all_sizes: np.ndarray
) -> np.ndarray:
    """The exact test of each part against the rest of the whole, on the side where it lies.

    Each array has a row for each stratum, and the first two a column for each part. With one
    stratum this is Fisher's test, and with more it is the exact form of Mantel and Haenszel's.
    Parts that are within 1.5 standard errors get 1: they are never findings, and the test is slow.
    """
    share, part = (x / all_sizes.clip(1) for x in (all_hits, sizes))
    variances = sizes * share * (1 - share) * (1 - part)
    excess, variance = (hits - sizes * share).sum(0), variances.sum(0)
    found = np.ones(hits.shape[1])
    for at in np.flatnonzero((excess**2 > 1.5**2 * variance) & (variance > 0)):
        if variance[at] > 25 and (z := abs(excess[at]) / np.sqrt(variance[at])) > 8:
            # So far past any level, the normal curve will do.
            found[at] = special.ndtr(-z)
            continue
        varies = variances[:, at] > 0
        strata = zip(all_sizes[varies, 0], all_hits[varies, 0], sizes[varies, at], strict=True)
        chances = reduce(np.convolve, starmap(_chances, strata))
        seen = hits[varies, at].sum()
        found[at] = chances[seen:].sum() if excess[at] > 0 else chances[: seen + 1].sum()
    return found


def _chances(all_size: int, all_hits: int, size: int) -> np.ndarray:
    """Of each number of hits in a part. scipy's `hypergeom` takes many times as long."""
    hits = np.arange(min(all_hits, size) + 1)
    cells = [hits, all_hits - hits, size - hits, all_size - all_hits - size + hits]
    return special.softmax(-special.gammaln(np.array(cells) + 1).sum(0))


def effects(outcome: np.ndarray, traits: Sequence[np.ndarray]) -> list[Estimate | None]:
    """What having each trait adds to the outcome, the others being equal, by least squares.

    A trait is the rows that have it. The errors are robust (HC3), since stars vary far more among
    complainers. None is for a trait that cannot be told apart from others.
    """
    columns = [*traits, np.arange(len(outcome))]
    sizes = np.array([len(rows) for rows in columns])
    design = sparse.csc_array(
        (np.ones(sizes.sum()), np.concatenate(columns), np.r_[0, sizes.cumsum()]),
        shape=(len(outcome), len(columns)),
    ).tocsr()
    gram = (design.T @ design).toarray()
    inverse = np.linalg.pinv(gram, rcond=1e-10, hermitian=True)
    values = inverse @ (design.T @ outcome)
    residuals = outcome - design @ values
    variances = np.zeros(len(columns))
    for start in range(0, len(outcome), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        weights = design[rows] @ inverse
        leverage = (design[rows] * weights).sum(axis=1)
        variances += (residuals[rows] / np.maximum(1 - leverage, 1e-6)) ** 2 @ weights**2
    # A trait's own rows carry its estimate, so they set the degrees of freedom.
    freedom = np.minimum(np.minimum(sizes, len(outcome) - sizes) - 1, len(outcome) - len(columns))
    margins = stats.t.ppf((1 + _CONFIDENCE) / 2, np.maximum(freedom, 1)) * np.sqrt(variances)
    is_known = np.isclose(np.diag(inverse @ gram), 1) & (freedom > 0)
    return [
        Estimate(float(value), float(value - margin), float(value + margin)) if known else None
        for value, margin, known in zip(values, margins, is_known, strict=True)
    ][:-1]
