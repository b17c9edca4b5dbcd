"""Which of the user's columns go into a report. The rest stay out, as they may be personal."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ..errors import AcosError
from ..runs.results import LANG
from ..tables.names import leaves, match_column, require_column
from ..tables.vocabulary import is_text_name
from ..tables.writers import as_text
from . import headings
from .date_column import DateColumn, examples, find_date_column, read_date_column
from .groups import GroupColumn, follows_from, has_few_values, looks_personal, read_groups
from .reviews import Options
from .star_column import on_one_scale, read_stars

# It is chosen from the text, so it gives groups only on request.
_DOMAIN = "domain"
_LANG_LABEL = "Language"
# Too short for a phone, an account or a passport.
_SERIAL = re.compile(r"(\D{0,7}?)\d{1,6}(\.0)?")
_HASH = re.compile(r"(?=.*[a-f])[\da-f-]{24,}", re.IGNORECASE)

_CellsByColumn = Mapping[str, list[str]]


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
    # Only the first line of each is shared. Cells and flags go in later ones, for the terminal.
    notices: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        single = (self.id_name, self.stars_name, self.date.name)
        names = [*filter(None, single), *(group.name for group in self.groups), *self.kept]
        return list(dict.fromkeys(names))


def choose_columns(rows: Sequence[Mapping[str, str]], options: Options) -> Columns:
    whole = _by_column(rows)
    table = _with_paths(whole)
    require = partial(_require, table)
    columns = Columns()
    _choose_ids(columns, table, options.id_column and require(options.id_column))
    _choose_stars(columns, table, options.stars_column and require(options.stars_column))
    if options.date_column:
        name = require(options.date_column)
        columns.date = read_date_column(name, table[name], options.date_format)
    else:
        columns.date = find_date_column(table, options.date_format)
    columns.notices += columns.date.notices
    columns.kept = {name: table[name] for name in map(require, options.keep)}
    _choose_groups(columns, table, list(dict.fromkeys(map(require, options.by))))
    objects = (path.partition(".")[0] for path in {*table} - {*whole})
    used = {*columns.names, _DOMAIN, LANG, *objects}
    columns.left_out = [
        name for name in table if name not in used and (name in whole or not is_text_name(name))
    ]
    return columns


def named_column(rows: Sequence[Mapping[str, str]], name: str) -> tuple[str, list[str]]:
    """The column that the user means by `name`: its heading, and its cells."""
    table = _with_paths(_by_column(rows))
    heading = _require(table, name)
    return heading, table[heading]


def _require(table: _CellsByColumn, name: str) -> str:
    # Results hold a column that has a result's name, such as `score`, as `input_score`.
    if f"input_{name}" in table:
        return f"input_{name}"
    if LANG in table and name in headings.LANGUAGE:
        return match_column(name, table) or LANG
    return require_column(name, table)


def _by_column(rows: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name, "") for row in rows] for name in names}


def _with_paths(table: _CellsByColumn) -> _CellsByColumn:
    """With a further column for each field of the cells that hold a JSON object."""

    def fields(name: str, cell: str) -> dict[str, str]:
        if cell.startswith(('{"', '[{"')):
            with suppress(ValueError, RecursionError):
                found = leaves({name: json.loads(cell)})
                return {path: " ".join(as_text(x).split()) for path, x in found if path != name}
        return {}

    paths: dict[str, list[str]] = {}
    for name, cells in table.items():
        paths |= _by_column([fields(name, cell) for cell in cells])
    return {**table, **{path: cells for path, cells in paths.items() if path not in table}}


def _choose_ids(columns: Columns, table: _CellsByColumn, named: str | None) -> None:
    if named:
        columns.id_name, columns.ids = named, table[named]
        return
    for name in [
        *filter(headings.is_record_id, table),
        *(x for x in table if x in headings.BARE_ID),
    ]:
        cells = set(table[name]) - {""}
        ids = _bare_ids(cells) if name in headings.BARE_ID else set(filter(_is_record_id, cells))
        # A row of totals has no id, and stays without one.
        if len(cells - ids) <= min(max(1, len(cells) // 20), len(ids) - 1):
            columns.id_name = name
            columns.ids = [cell.removesuffix(".0") if cell in ids else "" for cell in table[name]]
            return


def _is_record_id(cell: str) -> bool:
    is_code = any(map(str.isdigit, cell)) or len(cell) > 20
    return is_code and " " not in cell and not looks_personal(cell)


def _bare_ids(cells: set[str]) -> set[str]:
    """User names end in digits too, but each has a start of its own."""
    kinds: dict[str | None, set[str]] = defaultdict(set)
    for cell in cells:
        if serial := _SERIAL.fullmatch(cell):
            kinds[serial[1]].add(cell)
        elif _HASH.fullmatch(cell):
            kinds[None].add(cell)
    return max(kinds.values(), key=len, default=set())


def _choose_stars(columns: Columns, table: _CellsByColumn, named: str | None) -> None:
    found = [name for name in table if name.removeprefix("input_") in headings.STARS]
    notes = set(filter(headings.may_be_notes, found))
    found = [x for x in found if x not in notes or not any(map(_has_worded_number, table[x]))]
    # Of "Product rating" and "Overall rating", the second is the review's. Else the plainest is.
    found.sort(key=lambda name: (name in notes, "overall" not in name.lower(), len(name)))
    read = ((x, read_stars(table[x], is_named=bool(named))) for x in ([named] if named else found))
    name, stars = next((pair for pair in read if pair[1]), (named or next(iter(found), ""), None))
    cells = table.get(name, [])
    if not stars:
        told = f"The column {name!r} holds no number of stars on one scale.{examples(cells)}"
        if named:
            raise AcosError(told)
        columns.notices += [told] if any(cell[:1].isdigit() for cell in cells) else []
        return
    columns.stars_name, columns.stars = name, stars
    if unread := [cell for cell, x in zip(cells, stars, strict=True) if cell and x is None]:
        columns.notices.append(
            f"In the column {name!r}, values that are not on its scale count as no stars "
            f"({len(unread):,} in all).{examples(unread)}"
        )
    if site := next((x for x in table if x in headings.SOURCE), None):
        columns.stars = on_one_scale(stars, table[site])
        if columns.stars != stars:
            columns.notices.append(
                f"The scale of {name!r} differs by {site!r}, so ratings out of ten are halved."
            )


def _has_worded_number(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and any(map(str.isalpha, cell))


def _choose_groups(columns: Columns, table: _CellsByColumn, by: Sequence[str]) -> None:
    def read(name: str) -> GroupColumn:
        return read_groups(_LANG_LABEL if name == LANG else name, table[name])

    for name in by:
        columns.groups.append(read(name))
        columns.groups[-1].is_compared = name != columns.stars_name
    used = {*columns.names, *by} - set(columns.kept)
    names = [x for x in table if x not in used and x.removeprefix("input_") in headings.GROUP]
    # One group of languages is enough: the one that the user named, or else the model's.
    is_named = any(name == LANG or name in headings.LANGUAGE for name in by)
    has_languages = len(set(table.get(LANG, ())) - {""}) > 1
    if is_named or has_languages:
        names = [name for name in names if name not in headings.LANGUAGE]
    # Words come before codes, so that of a branch's name and its number, the name is kept.
    for column in sorted(
        filter(has_few_values, map(read, names)),
        key=lambda column: (len(column.values) == 1, all(map(str.isdigit, column.values))),
    ):
        if not any(column.places == other.places for other in columns.groups):
            column.is_compared = not (columns.stars and follows_from(column, columns.stars))
            columns.groups.append(column)
    if has_languages and not is_named:
        columns.groups.append(read(LANG))
        # A word of praise passes for English, and a topic may be one language's word.
        columns.groups[-1].is_compared = False
