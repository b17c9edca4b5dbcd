"""Which column dates the reviews, and what to say of the dates that cannot be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from ..errors import AcosError
from . import headings
from .dates import read_dates

_SAMPLE = 200
_FORMAT_HINT = "Pass --date-format, such as %d/%m/%Y or %m/%d/%Y."


@dataclass
class DateColumn:
    name: str | None = None
    days: list[date | None] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def read_date_column(name: str, cells: Sequence[str], format: str | None) -> DateColumn:
    """Raises where most of the dates cannot be read, since a trend of the rest would mislead."""
    dates = read_dates(cells, format)
    days = [dates.read.get(cell) for cell in cells]
    faults = []
    for values, fault in (
        (dates.ambiguous, "may have the day or the month first"),
        (dates.unknown, "cannot be read as a date"),
    ):
        if values:
            count = sum(map(set(values).__contains__, cells))
            examples = ", ".join(repr(value[:40]) for value in values[:3])
            faults.append(f"{count:,} {'value' if count == 1 else 'values'} {fault} ({examples})")
    told = f"In the column {name!r}, {' and '.join(faults) or 'there are no dates'}."
    if not dates.read or 2 * sum(map(bool, days)) < sum(map(bool, cells)):
        raise AcosError(f"{told} {_FORMAT_HINT}" if faults else told)
    hint = f" {_FORMAT_HINT}" if dates.ambiguous else ""
    return DateColumn(name, days, [f"{told} The trend leaves them out.{hint}"] if faults else [])


def find_date_column(table: Mapping[str, Sequence[str]], format: str | None) -> DateColumn:
    # A column called a date comes before one that only holds dates. The day of the export,
    # which is the same in every row, is no review's date.
    candidates = [
        name
        for name, cells in table.items()
        if len(set(cells) - {""}) >= min(2, len(cells))
        and not (headings.is_personal(name) or headings.is_version(name))
        and (headings.is_date(name) or _holds_dates(cells, format))
    ]
    notices = []
    for name in sorted(candidates, key=lambda name: not headings.is_date(name)):
        try:
            return read_date_column(name, table[name], format)
        except AcosError as error:
            if "date" in name.lower() or _holds_dates(table[name], format):
                notices.append(f"No trend is shown. {error}")
    return DateColumn(notices=notices[:1])


def _holds_dates(cells: Sequence[str], format: str | None) -> bool:
    values = list(dict.fromkeys(filter(None, cells)))[:_SAMPLE]
    # Ids and amounts can look like Unix times, like Excel's days and like 20240131.
    if not format and all(value.replace(".", "", 1).isdigit() for value in values):
        return False
    return len(read_dates(values, format).unknown) <= 0.2 * len(values)
