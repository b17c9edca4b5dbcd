"""Columns by name, and by dotted path into nested objects."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ..errors import AcosError

# Whether a heading names a column that the caller looks for.
IsWanted = Callable[[str], bool]

_TEXT_NAMES = re.compile(
    r"(customer|user|guest)?(review|comment|feedback)s?(text|body|content)?"
    r"|text|body|content|sentence|message"
)


def name_key(name: str) -> str:
    """Column names match whatever their case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def match_column(name: str, columns: Iterable[str]) -> str | None:
    alike = [column for column in columns if name_key(column) == name_key(name)]
    return name if name in alike else next(iter(alike), None)


def require_column(name: str, columns: Iterable[str]) -> str:
    columns = list(columns)
    if (found := match_column(name, columns)) is None:
        raise AcosError(f"There is no column {name!r}. The columns are: {', '.join(columns)}.")
    return found


def is_text_name(name: str) -> bool:
    """A usual name for the reviews, or a path that ends in one."""
    return any(_TEXT_NAMES.fullmatch(name_key(part)) for part in (name, name.rpartition(".")[2]))


def leaves(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each value that is not an object, with its dotted path."""
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from ((f"{name}.{path}", leaf) for path, leaf in leaves(value))
        else:
            yield name, value


def value_at(values: Mapping[str, Any], column: str) -> Any:
    """Raises KeyError where there is no such field. All that is under a null is None."""
    if column in values:
        return values[column]
    flat = dict(leaves(values))
    if (path := column if column in flat else match_column(column, flat)) is not None:
        return flat[path]
    if any(leaf is None and column.startswith(f"{path}.") for path, leaf in flat.items()):
        return None
    raise KeyError(column)


def unique_names(headings: Iterable[str]) -> list[str]:
    names: list[str] = []
    for i, heading in enumerate(headings, 1):
        name = heading or f"column_{i}"
        while name in names:
            name = f"{name}_{i}"
        names.append(name)
    return names


def quoted(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names))
