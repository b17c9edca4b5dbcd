"""Differences in complaints that stand after allowing for how many were looked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from .counts import LEAST_REVIEWS, Count, Partition
from .statistics import p_values
from .subjects import Subject

# The chance of a false finding that each family of tests may spend, split evenly among its tests
# (Bonferroni). They add up to 8%. The question that everyone asks gets the most.
_RISKS = {
    ("groups", "all"): 0.05,
    ("groups", "each"): 0.01,
    ("time", "all"): 0.01,
    ("time", "each"): 0.01,
}
# Of each test's part, this much goes to "worse", since a report is read for what to fix.
_WORSE_PART = 0.8


@dataclass
class Finding:
    """A group or a period against the rest, or the time since a period began against before."""

    kind: Literal["group", "period", "trend"]
    subject: Subject
    column: str | None
    # Among the column's groups, or among the periods.
    place: int
    here: Count
    elsewhere: Count
    p_value: float

    @property
    def verdict(self) -> str:
        return "worse" if self.here.share > self.elsewhere.share else "better"


class _Difference(NamedTuple):
    place: int
    here: Count
    elsewhere: Count
    p_value: float

    @property
    def gap(self) -> float:
        return self.here.share - self.elsewhere.share


def find(
    subjects: Sequence[Subject], columns: dict[str, Partition], periods: Partition | None
) -> list[Finding]:
    """What is tested depends on totals alone, never on how the reviews fall into groups."""
    tested = [
        subject
        for subject in subjects
        if subject.polarity == "negative"
        and not subject.is_vague
        and len(subject.reviews) >= LEAST_REVIEWS
    ]
    columns = {name: groups for name, groups in columns.items() if _count_tests(groups.sizes)}
    findings = []
    for subject in tested:
        family = "all" if subject.kind == "all" else "each"
        peers = sum((other.kind == "all") == (subject.kind == "all") for other in tested)
        for name, groups in columns.items():
            level = _RISKS["groups", family] / peers / len(columns) / _count_tests(groups.sizes)
            found = _standouts(groups.tally(subject), groups.sizes, level)
            findings += [Finding("group", subject, name, *difference) for difference in found]
        if periods and (tests := _count_tests(periods.sizes) + len(_splits(periods.sizes))):
            findings += _in_time(subject, periods, _RISKS["time", family] / peers / tests)
    return findings


def _is_comparable(sizes: np.ndarray, whole: int) -> np.ndarray:
    return (sizes >= LEAST_REVIEWS) & (whole - sizes >= LEAST_REVIEWS)


def _count_tests(sizes: np.ndarray) -> int:
    return int(_is_comparable(sizes, sizes.sum()).sum())


def _compare(
    places: np.ndarray, hits: np.ndarray, sizes: np.ndarray, whole: Count, level: float
) -> list[_Difference]:
    """The parts that differ from the rest of the whole, the clearest first."""
    if not len(places):
        return []
    found = []
    for place, hit, size, p in zip(places, hits, sizes, p_values(hits, sizes, *whole), strict=True):
        here = Count(int(hit), int(size))
        is_worse = here.share > whole.share
        if p <= level * (_WORSE_PART if is_worse else 1 - _WORSE_PART):
            elsewhere = Count(whole.reviews - here.reviews, whole.out_of - here.out_of)
            found.append(_Difference(int(place), here, elsewhere, float(p)))
    # Two groups have one p-value, but for rounding, and then the worse is named.
    return sorted(found, key=lambda d: (float(f"{d.p_value:.3e}"), -d.gap))


def _whole(hits: np.ndarray, sizes: np.ndarray) -> Count:
    return Count(int(hits.sum()), int(sizes.sum()))


def _stands_among(
    difference: _Difference, is_kept: np.ndarray, hits: np.ndarray, sizes: np.ndarray, level: float
) -> bool:
    at = np.array([difference.place])
    again = _compare(at, hits[at], sizes[at], _whole(hits[is_kept], sizes[is_kept]), level)
    return bool(again) and again[0].gap * difference.gap > 0


def _standouts(hits: np.ndarray, sizes: np.ndarray, level: float) -> list[_Difference]:
    """One bad branch makes the others look good, so each must also stand without those named."""
    places = np.flatnonzero(_is_comparable(sizes, sizes.sum()))
    is_unnamed = np.ones(len(sizes), dtype=bool)
    found: list[_Difference] = []
    for difference in _compare(places, hits[places], sizes[places], _whole(hits, sizes), level):
        if not found or _stands_among(difference, is_unnamed, hits, sizes, level):
            found.append(difference)
            is_unnamed[difference.place] = False
    return found


def _from_each_on(counts: np.ndarray) -> np.ndarray:
    return counts[::-1].cumsum()[::-1]


def _splits(sizes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(_is_comparable(_from_each_on(sizes), sizes.sum()) & (sizes > 0))


def _step(hits: np.ndarray, sizes: np.ndarray, level: float) -> _Difference | None:
    """The clearest split into before and since, where the change has lasted."""
    places, later_hits, later_sizes = _splits(sizes), _from_each_on(hits), _from_each_on(sizes)
    whole = _whole(hits, sizes)
    for step in _compare(places, later_hits[places], later_sizes[places], whole, level):
        half = np.flatnonzero(2 * later_sizes >= step.here.out_of)[-1]
        if (later_hits[half] / later_sizes[half] - step.elsewhere.share) / step.gap > 1 / 3:
            return step
    return None


def _in_time(subject: Subject, periods: Partition, level: float) -> Iterator[Finding]:
    """One bad month is no trend, and the months after a lasting rise are not each a finding."""
    hits, sizes = periods.tally(subject), periods.sizes
    spikes, step = _standouts(hits, sizes, level), _step(hits, sizes, level)
    if step:
        is_usual = np.ones(len(sizes), dtype=bool)
        is_usual[[spike.place for spike in spikes if spike.p_value < step.p_value / 2]] = False
        if not is_usual.all():
            again = _step(hits * is_usual, sizes * is_usual, level)
            step = step if again and again.gap * step.gap > 0 else None
    if step:
        yield Finding("trend", subject, None, *step)
        is_since = np.arange(len(sizes)) >= step.place
        spikes = [
            spike
            for spike in spikes
            if _stands_among(spike, is_since == is_since[spike.place], hits, sizes, level)
        ]
    yield from (Finding("period", subject, None, *spike) for spike in spikes)
