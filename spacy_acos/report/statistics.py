"""Intervals and tests on numbers of reviews."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, stats

from .counts import Count

_CONFIDENCE = 0.95
_ROWS_AT_ONCE = 4096


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def share_interval(count: Count) -> tuple[float, float]:
    """Wilson's interval, which holds for small counts and for shares near 0 or 1."""
    interval = stats.binomtest(*count).proportion_ci(_CONFIDENCE, method="wilson")
    return float(interval.low), float(interval.high)


def p_values(hits: np.ndarray, sizes: np.ndarray, all_hits: int, all_size: int) -> np.ndarray:
    """Fisher's exact test of each part against the rest of the whole, on the side where it lies.

    Parts that are within 1.5 standard errors get 1: they are never findings, and the test is slow.
    """
    share = all_hits / all_size
    excess = hits - sizes * share
    variance = sizes * share * (1 - share) * (1 - sizes / all_size)
    found = np.ones(len(hits))
    apart = (excess**2 > 1.5**2 * variance) & (variance > 0)
    if (above := apart & (excess > 0)).any():
        found[above] = stats.hypergeom.sf(hits[above] - 1, all_size, all_hits, sizes[above])
    if (below := apart & (excess < 0)).any():
        found[below] = stats.hypergeom.cdf(hits[below], all_size, all_hits, sizes[below])
    return found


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
