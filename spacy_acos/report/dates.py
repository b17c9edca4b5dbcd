"""A column's dates, however each is written. The plain ones show how to read the others."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from .months import month_numbers

_LONGEST_DATE = 100
_NAME = r"(?P<month>[^\W\d][^\d\s,/-]*+)"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|er|o|-?го)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
# What may stand before a month or a year: "of", "year", Thai's eras and Hebrew's "in".
_OF = r"(?:(?:of|de|del|năm|[พค]\.ศ\.) |ב)?"
# The first that gives a date is taken.
_PLAIN = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![\d/.-]){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"^{_YEAR} ?[-/年년] ?(?P<month>\d\d?)[月월]?$",
        rf"^(?P<month>\d\d?)[-/.]{_YEAR}$",
        r"^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)$",
        rf"{_DAY} (?:tháng|thg) (?P<month>\d\d?),? {_OF}{_YEAR}",
        rf"{_DAY}[-/. ]+{_OF}{_NAME}[-/, ]+{_OF}(?P<year>\d{{4}}|\d\d(?!,? \d{{4}}))(?![\d:])",
        rf"\b{_NAME}[ -]{_DAY}[, -]+{_YEAR}",
        rf"^{_YEAR}[-/. ]+{_NAME}[-/ ]+{_DAY}(?!\d)",
        rf"\b{_NAME}[-, ]+{_OF}{_YEAR}",
    )
]
_THREE_NUMBERS = re.compile(r"(?<![\d/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/.-]\d|\d)")
_TIME = re.compile(r"[T ,]+\d{1,2}:\d{2}.*")
# With its zone. A year may follow it, as in "Sat Mar 14 09:00:00 +0000 2026".
_CLOCK = re.compile(r"T?(?<!\d)\d\d?:\d\d(?::[\d.]+)?(?: ?(?:[+-]\d\d:?\d\d|[A-Z]{1,4}\b))*")
_UNIX_TIME = re.compile(r"(1\d{9})(\d{3}|\.\d+)?")
# Excel counts days. These are the years from 1982 to 2064.
_EXCEL_DAY = re.compile(r"([345]\d{4})([.,]\d+)?")
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_BUDDHIST_ERA = 543

# Three numbers, as a date with the day first, the month first and the year first.
_Readings = tuple[date | None, date | None, date | None]
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = range(3)


@dataclass
class Dates:
    """Distinct values, by what became of them."""

    read: dict[str, date] = field(default_factory=dict)
    ambiguous: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    # Those whose day and month a spreadsheet had swapped.
    swapped: list[str] = field(default_factory=list)


def read_dates(values: Iterable[str], format: str | None = None) -> Dates:
    """`format` is in `strptime`'s codes. It also gives the order of dates that do not fit it."""
    # Without their times, many rows are few texts.
    texts = {value: _without_time(value) for value in dict.fromkeys(values) if value}
    plain = _plain_dates(set(texts.values()))
    by_separator: dict[str, dict[str, _Readings]] = defaultdict(dict)
    for text in set(texts.values()) - plain.keys():
        if match := _THREE_NUMBERS.search(text):
            a, separator, b, c = match.groups()
            year_first = _date(a, b, c) if len(a + b + c) == 6 and len(c) == 2 else None
            by_separator[separator][text] = _date(c, b, a), _date(c, a, b), year_first
    numeric = {text: found for texts in by_separator.values() for text, found in texts.items()}
    ordered: dict[str, date] = {}
    for separator, readings in by_separator.items():
        ordered |= _in_order(readings, separator, numeric.values(), format)
    is_swapped = _is_swapped(set(plain.values()), set(numeric.values()))

    dates = Dates()
    for value, text in texts.items():
        if day := (format and _by_format(value, format)) or ordered.get(text):
            dates.read[value] = day
        elif (day := plain.get(text)) and is_swapped:
            dates.read[value] = date(day.year, day.day, day.month)
            dates.swapped.append(value)
        elif day:
            dates.read[value] = day
        else:
            (dates.ambiguous if any(numeric.get(text, ())) else dates.unknown).append(value)
    return dates


def _without_time(value: str) -> str:
    text = unicodedata.normalize("NFKC", value if len(value) <= _LONGEST_DATE else "")
    return " ".join(_CLOCK.sub(" ", re.sub("[\u200e\u200f،]", "", text)).split())


def _plain_dates(texts: Collection[str]) -> dict[str, date]:
    matches = {text: [m for pattern in _PLAIN for m in pattern.finditer(text)] for text in texts}
    names = {match["month"] for found in matches.values() for match in found}
    months = month_numbers({name for name in names if not name.isdigit()})

    def day_of(text: str) -> date | None:
        if match := _UNIX_TIME.fullmatch(text):
            return _UNIX_EPOCH + timedelta(seconds=int(match[1]))
        if match := _EXCEL_DAY.fullmatch(text):
            return _EXCEL_EPOCH + timedelta(days=int(match[1]))
        for match in matches[text]:
            if month := match["month"] if match["month"].isdigit() else months.get(match["month"]):
                return _date(match["year"], month, match.groupdict().get("day", 1))
        return None

    return {text: day for text in texts if (day := day_of(text))}


def _in_order(
    readings: Mapping[str, _Readings],
    separator: str,
    column: Iterable[_Readings],
    format: str | None,
) -> dict[str, date]:
    """The dates of one separator. Two programs that wrote to one column may differ in order."""
    if format:
        orders = {{"%d": _DAY_FIRST, "%m": _MONTH_FIRST}.get(format[:2], _YEAR_FIRST)}
    elif (is_year_first := _is_year_first(readings.values(), separator)) is None:
        return {}
    elif is_year_first:
        orders = {_YEAR_FIRST}
    else:
        # Excel rewrites the dates that fit its own order, and keeps their numbers in place.
        orders = _proven_orders(readings.values()) or _proven_orders(column)
    days = {}
    for text, found in readings.items():
        possible = {found[order] for order in orders} - {None} or set(found[:_YEAR_FIRST]) - {None}
        if len(possible) == 1 and (day := possible.pop()):
            days[text] = day
    return days


def _proven_orders(readings: Iterable[_Readings]) -> set[int]:
    """Those that some date must have."""
    return {_DAY_FIRST if a else _MONTH_FIRST for a, b, _ in readings if bool(a) != bool(b)}


def _is_year_first(readings: Collection[_Readings], separator: str) -> bool | None:
    """Whether 26-03-04 is in 2026 or in 2004. None where the column does not show it."""
    last = [day.year for a, b, _ in readings if (day := a or b)]
    first = [day.year for *_, day in readings if day and day.year <= date.today().year + 1]
    if len(first) <= 0.9 * len(last) or not last:
        return bool(first) and not last
    # Days that are read as years scatter the reviews over decades, or onto one day of each year.
    scatter = (max(last) - min(last)) - (max(first) - min(first))
    is_one_month = len({day.month for *_, day in readings if day}) == 1
    if (is_one_month and len(set(first)) == 1 and len(set(last)) > 2) or scatter >= 8:
        return max(first) >= 2010 or None
    if (is_one_month and len(set(last)) == 1 and len(set(first)) > 2) or scatter <= -8:
        return False
    is_recent = max(first) <= max(last) or (separator == "." and scatter < 0 and max(last) >= 2010)
    is_usual = separator != "-" and scatter <= 0 and is_recent and max(last) <= date.today().year
    return False if is_usual else None


def _is_swapped(plain: set[date], numeric: set[_Readings]) -> bool:
    """Excel in another country makes 5 December of 5/12/2019, and leaves 5/25/2019 as text.

    No true date is then past the 12th, and no text is before the 13th.
    """
    is_split = all(day.day <= 12 for day in plain) and all(not (a and b) for a, b, _ in numeric)
    chance = 0.4 ** len({(day.month, day.day) for day in plain}) * 0.6 ** len(numeric)
    # Dates that name only a month are all on the 1st too, but the texts are not all of January.
    months = {day.month for a, b, _ in numeric if (day := a or b)}
    return is_split and chance < 0.01 and 2 * len(months & {x.day for x in plain}) > len(months)


def _by_format(value: str, format: str) -> date | None:
    for text in (value, _TIME.sub("", value)):
        with suppress(ValueError, re.error):
            return _plausible(datetime.strptime(text, format).date())
    return None


def _date(year: str, month: str | int, day: str | int) -> date | None:
    number = int(year) + (0 if len(year) > 2 else 2000 if int(year) < 69 else 1900)
    try:
        # Thailand counts its years from another start.
        return _plausible(
            date(number - _BUDDHIST_ERA * (2540 < number < 2640), int(month), int(day))
        )
    except ValueError:
        return None


def _plausible(day: date) -> date | None:
    # Databases write 1900-01-01, 1970-01-01 and 9999-12-31 where they have no date.
    return day if day > _UNIX_EPOCH and day.year < 2200 else None
