"""Which columns of stored results hold the reviews."""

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


def reading(table: Table, text_columns: list[str]) -> Table:
    """The same table if it reads those columns, since a new one would scan a workbook again."""
    with suppress(AcosError):
        if table.text_columns() == text_columns:
            return table
    return replace(table, text_column=text_columns or None)


def with_sides(table: Table, manifest: Mapping[str, Any], text_columns: Collection[str]) -> Table:
    """With the sides that an earlier run had, where the user now names no other."""
    named = set(map(name_key, table.sides))
    kept = {name: side for name, side in manifest.get("sides", {}).items() if name in text_columns}
    kept = {name: side for name, side in kept.items() if name_key(name) not in named}
    return replace(table, sides=kept | {**table.sides}) if kept else table


def find_text_columns(
    table: Table, head: list[Row], manifest: Mapping[str, Any], reserved: Collection[str]
) -> list[str]:
    """The user's choice, or the run's, or the columns that the quads' offsets point into."""
    columns = dict.fromkeys(name for row in head for name in row.values)
    if named := table.text_column or manifest.get("text_column"):
        named = [named] if isinstance(named, str) else named
        renamed = [f"input_{name}" if name in reserved else name for name in named]
        try:
            return reading(table, renamed).text_columns()
        except AcosError:
            if table.text_column:
                raise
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
    try:
        found = _quoted_columns(sentences, [x for x in columns if x not in reserved], usual)
        likely = found or [name for name in table.text_columns() if name not in reserved]
    except AcosError:
        return []
    # Where the reviews were deleted, another column of prose must not take their place.
    is_sure = found or not sentences or (not named and all(map(is_text_name, likely)))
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
