"""A column's dates. One format must fit them all, and an ambiguous one is never guessed."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from ..errors import AcosError

_FORMATS = [
    *(sep.join(("%Y", "%m", "%d")) for sep in "-/."),
    *(
        sep.join((*order, year))
        for sep in "-/."
        for order in (("%d", "%m"), ("%m", "%d"))
        for year in ("%Y", "%y")
    ),
    *(form.replace("%b", month) for month in ("%b", "%B")
      for form in ("%d %b %Y", "%b %d, %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y", "%b %Y")),
    "%Y-%m",
    "%Y%m%d",
]  # fmt: skip
_TIME = re.compile(r"[T ,]+\d{1,2}:\d{2}.*")
_UNIX_TIME = re.compile(r"1\d{9}(\d{3})?")


class AmbiguousDates(AcosError):
    pass


def read_dates(column: str, values: Sequence[str], format: str | None) -> list[date | None] | None:
    """None if the values are not dates. A few that are not, such as "n/a", become None."""
    filled = [value for value in values if value]
    if not filled:
        return None
    readings = []
    for candidate in [format] if format else _FORMATS:
        if any(_parse(value, candidate) for value in filled[:10]):
            readings.append([_parse(value, candidate) for value in values])
    best = max((sum(map(bool, dates)) for dates in readings), default=0)
    if best < 0.8 * len(filled):
        return None
    first, *others = (dates for dates in readings if sum(map(bool, dates)) == best)
    for other in others:
        for value, one, another in zip(values, first, other, strict=True):
            if one != another:
                raise AmbiguousDates(
                    f"In the column {column!r}, {value} may have the day or the month first. "
                    "Pass --date-format, such as %d/%m/%Y or %m/%d/%Y."
                )
    return first


def _parse(value: str, format: str) -> date | None:
    if _UNIX_TIME.fullmatch(value):
        return date.fromordinal(date(1970, 1, 1).toordinal() + int(value[:10]) // 86400)
    try:
        parsed = datetime.strptime(value if "%M" in format else _TIME.sub("", value), format)
    except ValueError:
        return None
    return parsed.date() if 1900 < parsed.year < 2200 else None
