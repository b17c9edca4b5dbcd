"""Differences in complaints that stand after allowing for how many were looked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

from .statistics import LEAST_REVIEWS, Count, Partition, p_values
from .subjects import Subject

# The chance of a false finding that each family of tests may spend, split evenly among its tests
# (Bonferroni). They add up to 8%. The question that everyone asks gets the most.
_GROUP_RISKS, _TIME_RISKS = {"all": 0.05, "each": 0.01}, {"all": 0.01, "each": 0.01}
# Of each test's part, this much goes to "worse", since a report is read for what to fix.
_WORSE_PART = 0.8
# A column is held equal unless its mix is this likely to be steady.
_STEADY = 0.1


class Difference(NamedTuple):
    # Among a column's groups, or among the periods.
    place: int
    here: Count
    elsewhere: Count
    # The two shares, had both sides the same mix of groups.
    like_for_like: tuple[float, float]
    p_value: float

    @property
    def gap(self) -> float:
        return self.like_for_like[0] - self.like_for_like[1]


@dataclass
class Finding:
    """A group or a period against the rest, or the time since a period began against before."""

    kind: Literal["group", "period", "trend"]
    subject: Subject
    column: str | None
    difference: Difference

    @property
    def verdict(self) -> str:
        return "worse" if self.difference.gap > 0 else "better"


class _Tally(NamedTuple):
    """Reviews with a complaint, and all reviews, by stratum (rows) and by place (columns)."""

    hits: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, subject: Subject, parts: Partition, strata: np.ndarray) -> "_Tally":
        shape = (strata.max() + 1, len(parts.sizes))
        cells = np.where(parts.places >= 0, strata * shape[1] + parts.places, -1)
        counts = (
            np.bincount(chosen[chosen >= 0], minlength=shape[0] * shape[1]).reshape(shape)
            for chosen in (cells[subject.reviews], cells)
        )
        return cls(*counts)

    def at(self, places: np.ndarray | list[int]) -> "_Tally":
        return _Tally(self.hits[:, places], self.sizes[:, places])

    def only(self, is_kept: np.ndarray) -> "_Tally":
        return _Tally(self.hits * is_kept, self.sizes * is_kept)

    def whole(self) -> "_Tally":
        return _Tally(*(counts.sum(1, keepdims=True) for counts in self))

    def from_each_on(self) -> "_Tally":
        return _Tally(*map(_from_each_on, self))

    def total(self) -> Count:
        return Count(int(self.hits.sum()), int(self.sizes.sum()))


def find(
    subjects: Sequence[Subject],
    columns: dict[str, Partition],
    periods: Partition | None,
    held_equal: Sequence[Partition] = (),
) -> list[Finding]:
    """What is tested depends on totals alone, never on how the complaints fall into groups.

    Periods are compared within the groups of `columns` and of `held_equal`.
    """
    tested = [
        subject
        for subject in subjects
        if subject.polarity == "negative"
        and not subject.is_vague
        and len(subject.reviews) >= LEAST_REVIEWS
    ]
    strata = _strata([*columns.values(), *held_equal], periods) if periods else np.zeros(0)
    columns = {name: groups for name, groups in columns.items() if _count_tests(groups.sizes)}
    # The topics that are asked about would get too little among all the others, so they get half.
    families = [subject.kind if subject.kind in ("all", "asked") else "found" for subject in tested]
    sizes, findings = Counter(families), []
    for subject, family in zip(tested, families, strict=True):
        risk = "all" if family == "all" else "each"
        peers = 1 if family == "all" else sizes[family] * len(sizes.keys() - {"all"})
        for name, groups in columns.items():
            level = _GROUP_RISKS[risk] / peers / len(columns) / _count_tests(groups.sizes)
            found = _standouts(_Tally.of(subject, groups, np.zeros_like(groups.places)), level)
            findings += [Finding("group", subject, name, difference) for difference in found]
        if periods and (tests := _count_tests(periods.sizes) + len(_splits(periods.sizes))):
            level = _TIME_RISKS[risk] / peers / tests
            findings += _in_time(subject, _Tally.of(subject, periods, strata), level)
    return findings


def _strata(columns: Sequence[Partition], periods: Partition) -> np.ndarray:
    """Each review's mix of groups. A column whose mix is steady would only thin the strata out."""
    shifting = [groups.places for groups in columns if _shifts(groups.places, periods.places)]
    keys = np.column_stack([np.zeros_like(periods.places), *shifting])
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel()


def _shifts(groups: np.ndarray, periods: np.ndarray) -> bool:
    """The first test sees a group that comes and goes, and the second a slow drift."""
    groups, periods = groups[periods >= 0], periods[periods >= 0]
    counts = stats.contingency.crosstab(groups, periods).count if len(groups) else np.zeros((0, 0))
    if min(counts.shape) < 2:
        return False
    drift = stats.kruskal(*(periods[groups == group] for group in np.unique(groups)))
    return min(stats.chi2_contingency(counts).pvalue, drift.pvalue) < _STEADY


def _is_comparable(sizes: np.ndarray, whole: int) -> np.ndarray:
    return (sizes >= LEAST_REVIEWS) & (whole - sizes >= LEAST_REVIEWS)


def _count_tests(sizes: np.ndarray) -> int:
    return int(_is_comparable(sizes, sizes.sum()).sum())


def _like_for_like(here: _Tally, elsewhere: _Tally) -> tuple[float, float]:
    """With Mantel and Haenszel's weights, by which a group on one side only counts for nothing."""
    weights = here.sizes * elsewhere.sizes / (here.sizes + elsewhere.sizes).clip(1)
    first, second = (
        float((weights * side.hits / side.sizes.clip(1)).sum() / max(weights.sum(), 1e-9))
        for side in (here, elsewhere)
    )
    return first, second


def _compare(places: np.ndarray, parts: _Tally, whole: _Tally, level: float) -> list[Difference]:
    """The parts that differ from the rest of the whole, the clearest first."""
    found = []
    for place, p in zip(places, p_values(*parts.at(places), *whole), strict=True):
        if p > level:
            continue
        here = parts.at([place])
        rest = _Tally(whole.hits - here.hits, whole.sizes - here.sizes)
        shares = _like_for_like(here, rest)
        if p <= level * (_WORSE_PART if shares[0] > shares[1] else 1 - _WORSE_PART):
            found.append(Difference(int(place), here.total(), rest.total(), shares, float(p)))
    # Two groups have one p-value, but for rounding, and then the worse is named.
    return sorted(found, key=lambda d: (float(f"{d.p_value:.3e}"), -d.gap))


def _stands_among(difference: Difference, tally: _Tally, level: float) -> bool:
    again = _compare(np.array([difference.place]), tally, tally.whole(), level)
    return bool(again) and again[0].gap * difference.gap > 0


def _standouts(tally: _Tally, level: float) -> list[Difference]:
    """One bad branch makes the others look good, so each must also stand without those named."""
    sizes = tally.sizes.sum(0)
    places = np.flatnonzero(_is_comparable(sizes, sizes.sum()))
    is_unnamed = np.ones(len(sizes), dtype=bool)
    found: list[Difference] = []
    for difference in _compare(places, tally, tally.whole(), level):
        if not found or _stands_among(difference, tally.only(is_unnamed), level):
            found.append(difference)
            is_unnamed[difference.place] = False
    return found


def _from_each_on(counts: np.ndarray) -> np.ndarray:
    return counts[..., ::-1].cumsum(-1)[..., ::-1]


def _splits(sizes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(_is_comparable(_from_each_on(sizes), sizes.sum()) & (sizes > 0))


def _step(tally: _Tally, level: float) -> Difference | None:
    """The clearest split into before and since, where the change has lasted."""
    sizes, later = tally.sizes.sum(0), tally.from_each_on()
    for step in _compare(_splits(sizes), later, tally.whole(), level):
        half = np.flatnonzero(2 * _from_each_on(sizes) >= step.here.out_of)[-1]
        before = tally.only(np.arange(len(sizes)) < step.place).whole()
        lately, earlier = _like_for_like(later.at([half]), before)
        if (lately - earlier) / step.gap > 1 / 3:
            return step
    return None


def _in_time(subject: Subject, tally: _Tally, level: float) -> Iterator[Finding]:
    """One bad month is no trend, and the months after a lasting rise are not each a finding."""
    spikes, step = _standouts(tally, level), _step(tally, level)
    places = np.arange(tally.sizes.shape[1])
    if step and (odd := [spike.place for spike in spikes if spike.p_value < step.p_value / 2]):
        again = _step(tally.only(~np.isin(places, odd)), level)
        step = step if again and again.gap * step.gap > 0 else None
    if step:
        yield Finding("trend", subject, None, step)
        is_since = places >= step.place
        spikes = [
            spike
            for spike in spikes
            if _stands_among(spike, tally.only(is_since == is_since[spike.place]), level)
        ]
    yield from (Finding("period", subject, None, spike) for spike in spikes)
