"""Which of the user's columns go into a report. The rest stay out, as they may be personal."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import AcosError
from ..tables.tables import require_column
from . import headings
from .date_column import DateColumn, find_date_column, read_date_column
from .groups import GroupColumn, follows_from, has_few_values, read_groups
from .options import Options

_STARS = re.compile(r"(?:rated )?(\d+(?:[.,]\d+)?)(?: ?(?:stars?|/|out of|of|[-–★]).*)?", re.I)
# It is chosen from the text, so it gives groups only to those who ask.
_DOMAIN = "domain"
_MOST_STARS = 10

Table = Mapping[str, list[str]]


@dataclass
class Columns:
    """Each list has a value for each review, or is empty where there is no such column."""

    id_name: str | None = None
    ids: list[str] = field(default_factory=list)
    stars_name: str | None = None
    stars: list[float | None] = field(default_factory=list)
    date: DateColumn = field(default_factory=DateColumn)
    groups: list[GroupColumn] = field(default_factory=list)
    kept: dict[str, list[str]] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        single = (self.id_name, self.stars_name, self.date.name)
        names = [*filter(None, single), *(group.name for group in self.groups), *self.kept]
        return list(dict.fromkeys(names))


def choose_columns(rows: Sequence[Mapping[str, str]], options: Options) -> Columns:
    names = dict.fromkeys(name for row in rows for name in row)
    table = {name: [row.get(name, "") for row in rows] for name in names}
    columns = Columns()
    if options.id_column:
        columns.id_name = _require(options.id_column, table)
    else:
        columns.id_name = next(filter(headings.is_id, table), None)
    if columns.id_name:
        columns.ids = table[columns.id_name]
    _choose_stars(columns, table, options.stars_column)
    if options.date_column:
        name = _require(options.date_column, table)
        columns.date = read_date_column(name, table[name], options.date_format)
    else:
        columns.date = find_date_column(table, options.date_format)
    columns.notices += columns.date.notices
    columns.kept = {name: table[name] for name in (_require(n, table) for n in options.keep)}
    _choose_groups(columns, table, options.by)
    used = {*columns.names, _DOMAIN}
    columns.left_out = [name for name in table if name not in used]
    return columns


def _require(name: str, table: Table) -> str:
    # Results hold a column that has a result's name, such as `score`, as `input_score`.
    return f"input_{name}" if f"input_{name}" in table else require_column(name, table)


def _choose_stars(columns: Columns, table: Table, named: str | None) -> None:
    for name in [_require(named, table)] if named else filter(headings.is_stars, table):
        read = {cell: _read_stars(cell) for cell in dict.fromkeys(table[name])}
        stars = [read[cell] for cell in table[name]]
        numbers = [number for number in stars if number is not None]
        unread = [cell for cell in table[name] if cell and read[cell] is None]
        if len(numbers) > 4 * len(unread) and (named or max(numbers) <= _MOST_STARS):
            columns.stars_name, columns.stars = name, stars
            if unread:
                columns.notices.append(
                    f"In the column {name!r}, values that are no number, such as "
                    f"{unread[0][:40]!r}, count as no stars ({len(unread):,} in all)."
                )
            return
        if named:
            example = unread[0][:40] if unread else ""
            raise AcosError(f"The column {name!r} holds {example!r}, which is no number of stars.")


def _read_stars(cell: str) -> float | None:
    if match := _STARS.fullmatch(cell):
        return float(match[1].replace(",", "."))
    return cell.count("★") or cell.count("⭐") or None


def _choose_groups(columns: Columns, table: Table, by: Sequence[str]) -> None:
    for name in dict.fromkeys(_require(name, table) for name in by):
        column = read_groups(name, table[name])
        column.is_compared = name != columns.stars_name
        columns.groups.append(column)
    used = {*columns.names, _DOMAIN} - set(columns.kept)
    candidates = (
        read_groups(name, cells)
        for name, cells in table.items()
        if name not in used
        and not (headings.is_personal(name) or headings.is_verdict_or_tally(name))
        and not (headings.is_date(name) and any(map(str.isdigit, "".join(cells[:20]))))
    )
    # Words come before codes, so that of a branch's name and its number, the name is kept.
    for column in sorted(
        filter(has_few_values, candidates),
        key=lambda column: (len(column.values) == 1, all(map(str.isdigit, column.values))),
    ):
        if not any(column.places == other.places for other in columns.groups):
            column.is_compared = not (columns.stars and follows_from(column, columns.stars))
            columns.groups.append(column)
