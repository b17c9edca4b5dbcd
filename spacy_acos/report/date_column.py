"""Which column dates the reviews, and what to say of the dates that cannot be read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from ..errors import AcosError, counted
from ..tables.names import quoted
from . import headings
from .dates import read_dates
from .groups import looks_personal

_SAMPLE = 200
_FORMAT_HINT = "\nPass --date-format, such as %d/%m/%Y, %m/%d/%Y or %y-%m-%d."


@dataclass
class DateColumn:
    name: str | None = None
    days: list[date | None] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def examples(cells: Iterable[str]) -> str:
    """A further line for a notice, with some odd cells. A slipped row can hold anything."""
    shown = [repr(cell[:24]) for cell in dict.fromkeys(cells) if cell and not looks_personal(cell)]
    return f"\nFor example: {', '.join(shown[:3])}." if shown else ""


def read_date_column(name: str, cells: Sequence[str], format: str | None) -> DateColumn:
    """Raises where most of the dates cannot be read, since a trend of the rest would mislead."""
    dates = read_dates(cells, format)
    days = [dates.read.get(cell) for cell in cells]
    faults = []
    for values, fault in (
        (dates.ambiguous, "may have the day, month and year in more than one order"),
        (dates.unknown, "cannot be read as a date"),
    ):
        if values:
            count = sum(map(set(values).__contains__, cells))
            faults.append(f"{counted(count, 'value')} {fault}")
    told = f"In the column {name!r}, {' and '.join(faults) or 'there are no dates'}."
    odd = examples([*dates.ambiguous[:2], *dates.unknown])
    if not dates.read or 2 * sum(map(bool, days)) < sum(map(bool, cells)):
        raise AcosError(f"{told}{odd}{_FORMAT_HINT}" if faults else told)
    hint = _FORMAT_HINT if dates.ambiguous else ""
    notices = [f"{told} The trend leaves them out.{odd}{hint}"] if faults else []
    if dates.swapped:
        notices.append(
            f"In the column {name!r}, a spreadsheet has swapped the day and month of every date up "
            f"to the 12th. They are swapped back.{examples(dates.swapped)}"
        )
    return DateColumn(name, days, notices)


def find_date_column(table: Mapping[str, Sequence[str]], format: str | None) -> DateColumn:
    # The day of the export, which is the same in every row, is no review's date.
    varied = [name for name, cells in table.items() if len(set(cells) - {""}) >= min(2, len(cells))]
    ranks = {name: rank for name in varied if (rank := headings.date_rank(name)) is not None}
    notices = []
    for name in sorted(ranks, key=ranks.__getitem__):
        try:
            return read_date_column(name, table[name], format)
        except AcosError as error:
            if any(char.isdigit() for cell in table[name][:_SAMPLE] for char in cell):
                notices.append(f"No trend is shown. {error}")
            # The reviews' own dates only need a format, so no lesser column stands in for them.
            if _holds_dates(table[name], format):
                break
    # A version such as 1.2.20 would pass for a date.
    unnamed = (name for name in varied if name not in headings.GROUP)
    if not notices and (others := [x for x in unnamed if _holds_dates(table[x], format)]):
        notices.append(
            f"No trend is shown, since the dates in {quoted(others)} may not be those of the "
            "reviews.\nIf they are, pass --date-column."
        )
    return DateColumn(notices=notices[:1])


def _holds_dates(cells: Sequence[str], format: str | None) -> bool:
    values = list(dict.fromkeys(filter(None, cells)))[:_SAMPLE]
    # Ids and amounts can look like Unix times, like Excel's days and like 20240131.
    if not format and all(value.replace(".", "", 1).isdigit() for value in values):
        return False
    return len(read_dates(values, format).unknown) <= 0.2 * len(values)
