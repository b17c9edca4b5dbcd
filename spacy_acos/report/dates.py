"""A column's dates, however each is written. An ambiguous one is never guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_PLAIN = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"^(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        r"^(?P<year>\d{4})[-/](?P<month>\d\d)$",
        r"^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)$",
        rf"\b{_DAY}[-/. ]+(?:of )?{_MONTH}[-/, ]+(?P<year>\d{{4}}|\d\d)(?![\d:])",
        rf"\b{_MONTH} {_DAY},? (?:[\d:]{{8}} (?:\S+ )?)?(?P<year>\d{{4}})\b",
        rf"\b{_MONTH}[-, ]+(?P<year>\d{{4}})\b",
    )
]
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?:[T, ]|$)")
_TIME = re.compile(r"[T ,]+\d{1,2}:\d{2}.*")
_UNIX_TIME = re.compile(r"(1\d{9})(\d{3}|\.\d+)?")
# Excel counts days. These are the years from 1982 to 2064.
_EXCEL_DAY = re.compile(r"([345]\d{4})([.,]\d+)?")
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


@dataclass
class Dates:
    """Distinct values, by what became of them."""

    read: dict[str, date] = field(default_factory=dict)
    ambiguous: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def read_dates(values: Iterable[str], format: str | None = None) -> Dates:
    dates = Dates()
    # Excel rewrites only the dates that it understands, so each separator has its own order.
    year_last: dict[str, dict[str, tuple[date | None, date | None]]] = defaultdict(dict)
    for value in dict.fromkeys(filter(None, values)):
        if day := (format and _by_format(value, format)) or _plain(value):
            dates.read[value] = day
        elif match := _YEAR_LAST.match(value):
            first, separator, second, year = match.groups()
            year_last[separator][value] = (_date(year, second, first), _date(year, first, second))
        else:
            dates.unknown.append(value)
    for readings in year_last.values():
        order = _order_of_format(format) if format else _proven_order(readings.values())
        for value, pair in readings.items():
            possible = {day for day in pair if day}
            if len(possible) == 1:
                dates.read[value] = possible.pop()
            elif order is not None and (day := pair[order]):
                dates.read[value] = day
            else:
                (dates.ambiguous if possible else dates.unknown).append(value)
    return dates


def _proven_order(pairs: Iterable[tuple[date | None, date | None]]) -> int | None:
    """0 where some dates can only have the day first and none the month, and 1 for the reverse."""
    orders = {pair.index(None) ^ 1 for pair in pairs if pair.count(None) == 1}
    return orders.pop() if len(orders) == 1 else None


def _order_of_format(format: str) -> int | None:
    return 0 if format.startswith("%d") else 1 if format.startswith("%m") else None


def _by_format(value: str, format: str) -> date | None:
    for text in (value, _TIME.sub("", value)):
        with suppress(ValueError, re.error):
            return _plausible(datetime.strptime(text, format).date())
    return None


def _plain(value: str) -> date | None:
    if match := _UNIX_TIME.fullmatch(value):
        return _UNIX_EPOCH + timedelta(seconds=int(match[1]))
    if match := _EXCEL_DAY.fullmatch(value):
        return _EXCEL_EPOCH + timedelta(days=int(match[1]))
    for pattern in _PLAIN:
        if match := pattern.search(value):
            return _date(match["year"], match["month"], match.groupdict().get("day", "1"))
    return None


def _date(year: str, month: str, day: str) -> date | None:
    century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
        return _plausible(date(century + int(year), number, int(day)))
    except ValueError:
        return None


def _plausible(day: date) -> date | None:
    # Databases write 1900-01-01, 1970-01-01 and 9999-12-31 where they have no date.
    return day if day > _UNIX_EPOCH and day.year < 2200 else None
