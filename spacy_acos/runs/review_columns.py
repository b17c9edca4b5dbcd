"""Which columns of stored results hold the reviews. The quads' own words can show it."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import Any

from ..errors import AcosError
from ..tables.cells import is_blank
from ..tables.tables import Row, Table
from ..tables.vocabulary import is_text_name, name_key
from .manifest import Manifest


def reading_reviews(
    table: Table, head: list[Row], manifest: Manifest, reserved: Collection[str]
) -> Table | None:
    """The table, set to read the columns that the user or the run named, or else those found."""
    if named := table.text_column or manifest.text_column:
        names = [named] if isinstance(named, str) else named
        try:
            return _reading(table, [f"input_{x}" if x in reserved else x for x in names], manifest)
        except AcosError:
            if table.text_column:
                raise
    with suppress(AcosError):
        if found := _find_columns(table, head, reserved, were_named=bool(named)):
            return _reading(table, found, manifest)
    return None


def with_sides(table: Table, manifest: Manifest, columns: Collection[str]) -> Table:
    """With the sides that an earlier run gave `columns`, where the user now names no other."""
    named = set(map(name_key, table.sides))
    kept = {x: side for x, side in manifest.sides.items() if x in columns}
    kept = {x: side for x, side in kept.items() if name_key(x) not in named}
    return replace(table, sides=kept | {**table.sides}) if kept else table


def _reading(table: Table, columns: list[str], manifest: Manifest) -> Table:
    """The same table if it reads those columns, since a new one would scan a workbook again."""
    with suppress(AcosError):
        if table.text_columns() == columns:
            return with_sides(table, manifest, columns)
    table = replace(table, text_column=columns)
    return with_sides(table, manifest, table.text_columns())


def _find_columns(
    table: Table, head: list[Row], reserved: Collection[str], *, were_named: bool
) -> list[str]:
    sentences = []
    for _, values, _ in head:
        quads = values.get("quads", [values])
        for quad in quads if isinstance(quads, list) else ():
            if isinstance(quad, dict) and isinstance(quad.get("sent"), str) and quad["sent"]:
                start = re.match(r"\d*", str(quad.get("sent_start")))
                sentences.append((values, quad["sent"], int(start and start[0] or 0)))
    usual = []
    with suppress(AcosError):
        usual = (table if table.gathers else replace(table, gathers=True)).text_columns()
    columns = [x for x in {x: None for row in head for x in row.values} if x not in reserved]
    if found := _quoted_columns(sentences, columns, usual):
        return found
    likely = [name for name in table.text_columns() if name not in reserved]
    # Where the reviews were deleted, another column of prose must not take their place.
    is_sure = not sentences or (not were_named and all(map(is_text_name, likely)))
    return likely if is_sure else []


def _quoted_columns(
    sentences: list[tuple[dict[str, Any], str, int]], columns: list[str], usual: list[str]
) -> list[str]:
    """`usual` are those that a run takes unasked, of which a title may have no quad."""

    def matches(names: tuple[str, ...]) -> int:
        def text(values: Mapping[str, Any]) -> str:
            return "\n\n".join(str(values[n]) for n in names if not is_blank(values.get(n)))

        return sum(text(values).startswith(sent, start) for values, sent, start in sentences)

    quoted = [n for n in columns if any(sent in str(v.get(n)) for v, sent, _ in sentences)][:5]
    choices = [names for size in range(1, 4) for names in permutations(quoted, size)]
    if choices and {*usual} <= {*columns} and matches(tuple(usual)):
        choices.insert(0, tuple(usual))
    return list(max(choices, key=matches, default=()))
