"""The days, weeks, months, quarters and years that a file's dates span."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import pandas as pd

_FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
UNITS = tuple(_FREQUENCIES)
MOST_PERIODS = 24
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    name: str
    first: date
    last: date
    # False where the file begins or ends part of the way through it.
    is_complete: bool

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"first": self.first.isoformat(), "last": self.last.isoformat()}


def split_time(days: Sequence[date], unit: str) -> list[Period]:
    """Periods with no review keep their place, so that time runs evenly."""
    earliest, latest = min(days), max(days)
    # Where reviews come once a week, a month that lacks its last three days is not cut short.
    usual_gap = (latest - earliest) / max(len(set(days)) - 1, 1)
    periods = []
    for span in pd.period_range(earliest, latest, freq=_FREQUENCIES[unit]):
        first, last = span.start_time.date(), span.end_time.date()
        is_complete = max(earliest - first, last - latest) < max(usual_gap, _DAY)
        periods.append(Period(_name(first, unit), first, last, is_complete))
    return periods


def count_periods(days: Sequence[date]) -> dict[str, int]:
    """By unit, the finest first. Dates that name only their month cannot be shown by the week."""
    units = UNITS[2:] if all(day.day == 1 for day in days) else UNITS
    ends = min(days), max(days)
    return {unit: len(pd.period_range(*ends, freq=_FREQUENCIES[unit])) for unit in units}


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


def _name(first: date, unit: str) -> str:
    if unit == "year":
        return str(first.year)
    if unit == "quarter":
        return f"Q{(first.month + 2) // 3} {first.year}"
    return f"{first:%b %Y}" if unit == "month" else f"{first.day} {first:%b %Y}"
