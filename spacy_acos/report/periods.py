"""The days, weeks, months, quarters and years that a file's dates span."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

UNITS = ("day", "week", "month", "quarter", "year")
MOST_PERIODS = 24
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    name: str
    first: date
    last: date
    # False where the file begins or ends part of the way through it.
    is_complete: bool


def split_time(days: Sequence[date], unit: str) -> list[Period]:
    """Periods with no review keep their place, so that time runs evenly."""
    earliest, latest = min(days), max(days)
    # Where reviews come once a week, a month that lacks its last three days is not cut short.
    usual_gap = (latest - earliest) / max(len(set(days)) - 1, 1)
    periods = []
    for first, following in pairwise(_edges(earliest, latest, unit)):
        missing = max(earliest - first, following - _DAY - latest)
        is_complete = missing < max(usual_gap, _DAY)
        periods.append(Period(_name(first, unit), first, following - _DAY, is_complete))
    return periods


def count_periods(days: Sequence[date]) -> dict[str, int]:
    """By unit, the finest first. Dates that name only their month cannot be shown by the week."""
    units = UNITS[2:] if all(day.day == 1 for day in days) else UNITS
    return {unit: len(_edges(min(days), max(days), unit)) - 1 for unit in units}


def choose_unit(days: Sequence[date], least_reviews: int) -> str:
    """The finest that gives few periods, or a coarser one where they would be nearly empty."""
    counts = count_periods(days)
    chosen, *coarser = [unit for unit, count in counts.items() if count <= MOST_PERIODS] or ["year"]
    for unit in coarser:
        if len(days) < least_reviews * counts[chosen] and counts[unit] >= 3:
            chosen = unit
    return chosen


def places_in(periods: Sequence[Period], days: Sequence[date | None]) -> list[int]:
    """Each day's place in `periods`, or -1 where there is no date."""
    firsts = [period.first for period in periods]
    return [bisect_right(firsts, day) - 1 if day else -1 for day in days]


def _edges(earliest: date, latest: date, unit: str) -> list[date]:
    edges = [_first_day(earliest, unit)]
    while edges[-1] <= latest:
        edges.append(_following(edges[-1], unit))
    return edges


def _first_day(day: date, unit: str) -> date:
    if unit in _MONTHS_IN:
        return date(day.year, day.month - (day.month - 1) % _MONTHS_IN[unit], 1)
    return day - timedelta(days=day.weekday() if unit == "week" else 0)


def _following(first: date, unit: str) -> date:
    if unit in _MONTHS_IN:
        years, month = divmod(first.month - 1 + _MONTHS_IN[unit], 12)
        return date(first.year + years, month + 1, 1)
    return first + timedelta(days=7 if unit == "week" else 1)


def _name(first: date, unit: str) -> str:
    if unit == "year":
        return str(first.year)
    if unit == "quarter":
        return f"Q{(first.month + 2) // 3} {first.year}"
    return f"{first:%b %Y}" if unit == "month" else f"{first.day} {first:%b %Y}"
