import numpy as np
import pytest
from scipy import stats

from spacy_acos.report.statistics import Count, effects, p_values, share_interval


def test_wilson_interval():
    assert share_interval(Count(10, 100)) == pytest.approx((0.0552, 0.1744), abs=1e-4)


@pytest.mark.parametrize(("hits", "side"), [(40, "greater"), (8, "less")])
def test_p_values_are_fishers(hits, side):
    expected = stats.fisher_exact([[hits, 100 - hits], [80, 320]], alternative=side).pvalue
    found = p_values(*np.array([hits, 100, hits + 80, 500]).reshape(4, 1, 1))
    assert found[0] == pytest.approx(expected)


def test_strata_are_summed_exactly():
    """Each stratum has one hit in ten reviews, which is in a part of one by a chance of 0.1."""
    hits = np.array([[1]] * 5 + [[0]] * 3)
    found = p_values(hits, np.ones_like(hits), np.ones_like(hits), np.full_like(hits, 10))
    assert found[0] == pytest.approx(stats.binom.sf(4, 8, 0.1))


def test_a_trait_that_only_goes_with_the_cause_has_no_effect_and_intervals_cover():
    chance, covered = np.random.default_rng(0), np.zeros(2)
    for _ in range(200):
        cause = chance.random(300) < 0.15
        companion = chance.random(300) < np.where(cause, 0.8, 0.05)
        stars = 4.5 - 2 * cause + chance.normal(size=300) * np.where(cause, 1.2, 0.4)
        found = effects(stars, [np.flatnonzero(cause), np.flatnonzero(companion)])
        covered += [e.low <= true <= e.high for e, true in zip(found, (-2, 0), strict=True)]
    assert all(covered >= 184) and all(covered < 200)


def test_traits_that_always_go_together_get_no_estimate():
    twin, other = np.arange(20), np.arange(15, 40)
    stars = np.random.default_rng(0).integers(1, 6, 100).astype(float)
    assert [found is None for found in effects(stars, [twin, twin, other])] == [True, True, False]
