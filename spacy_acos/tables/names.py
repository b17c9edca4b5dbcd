"""Columns by name, and by dotted path into nested objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ..errors import AcosError
from .vocabulary import is_text_name, name_key

# Whether a heading names a column that the caller looks for.
IsWanted = Callable[[str], bool]


def match_column(name: str, columns: Iterable[str]) -> str | None:
    alike = [column for column in columns if name_key(column) == name_key(name)]
    return name if name in alike else next(iter(alike), None)


def require_column(name: str, columns: Iterable[str]) -> str:
    columns = list(columns)
    if (found := match_column(name, columns)) is None:
        raise AcosError(f"There is no column {name!r}. The columns are: {', '.join(columns)}.")
    return found


def leaves(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each value that is not an object, with its dotted path."""
    for name, value in values.items():
        if isinstance(value, list) and is_text_name(name):
            value = _as_one_object(value)
        if isinstance(value, dict) and value:
            yield from ((f"{name}.{path}", leaf) for path, leaf in leaves(value))
        else:
            yield name, value


def _as_one_object(items: list[Any]) -> Any:
    """Google Play lists a review's parts: [{"userComment": …}, {"developerComment": …}]."""
    if not items or not all(isinstance(item, dict) for item in items):
        return items
    joined = {name: value for item in items for name, value in item.items()}
    return joined if len(joined) == sum(map(len, items)) else items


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
