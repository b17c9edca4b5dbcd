"""The types that the user's columns get in Parquet and in xlsx."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from .cells import is_blank

# Excel keeps 15 digits, which would spoil a long id.
EXCEL_DIGITS = 15
_BATCH_ROWS = 10_000
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
# Past these, a JSON value is kept as text: readers refuse deep types, and ids are not fields.
_DEEPEST, _MOST_FIELDS = 16, 200


class Column(NamedTuple):
    name: str
    # `str`, `int`, `float` or an Arrow type. None leaves it to the values.
    kind: Any = None
    # Whether it comes from a file with no types, such as CSV, so that its text may be numbers.
    is_untyped: bool = False


def batches(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    """Some rows at a time, as the values of each column."""
    stream = iter(rows)
    while batch := list(islice(stream, _BATCH_ROWS)):
        yield list(zip(*batch, strict=True))


def number_columns(columns: Sequence[Column], rows: Iterable[Sequence[Any]]) -> set[int]:
    """The untyped columns that lose nothing as numbers: not 007, or 1.10 beside 1.1."""
    decimals: dict[int, set[int]] = {i: set() for i, c in enumerate(columns) if c.is_untyped}
    padded = set()
    for row in rows:
        for i in [i for i in decimals if not is_blank(row[i])]:
            number = _PLAIN_NUMBER.fullmatch(text := str(row[i]).strip())
            if not number or sum(map(str.isdigit, text)) > EXCEL_DIGITS:
                del decimals[i]
                continue
            fraction = number[1] or ""
            decimals[i].add(len(fraction))
            if len(fraction) > 1 and fraction.endswith("0"):
                padded.add(i)
    return {i for i, lengths in decimals.items() if i not in padded or len(lengths - {0}) == 1}


def arrow_types(columns: Sequence[Column], rows: Iterable[Sequence[Any]]) -> list[Any]:
    """None for a column that no one type holds, such as numbers among words."""
    import pyarrow

    named = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    types = [named.get(c.kind, c.kind) if c.kind is not None else pyarrow.null() for c in columns]
    seen: dict[int, set[type]] = {i: set() for i, c in enumerate(columns) if c.kind is None}
    for batch in batches(rows):
        for i in list(seen):
            seen[i].update(type(value) for value in batch[i] if value is not None)
            # Arrow would make a number of True, and a day of a time.
            is_uniform = len(seen[i]) < 2 or seen[i] == {int, float}
            types[i] = _widened(types[i], batch[i]) if is_uniform else None
            if types[i] is None:
                del seen[i]
    return [kind if kind is not None and _is_storable(kind) else None for kind in types]


def _widened(kind: Any, values: Sequence[Any]) -> Any:
    import pyarrow

    try:
        schemas = [pyarrow.schema([("", t)]) for t in (kind, pyarrow.array(values).type)]
        return pyarrow.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return None


def _is_storable(kind: Any, depth: int = 0) -> bool:
    import pyarrow

    if pyarrow.types.is_null(kind):
        return depth > 0
    if depth > _DEEPEST or kind.num_fields > _MOST_FIELDS or kind == pyarrow.struct([]):
        return False
    return all(_is_storable(kind.field(i).type, depth + 1) for i in range(kind.num_fields))
