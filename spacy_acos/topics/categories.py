"""The user's categories: the shapes that the `categories` setting takes, and their checks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import AcosError

OTHER = "OTHER"
_DETAILS = ("description", "examples")

CategoriesSetting = list[Any] | dict[str, Any]


@dataclass(frozen=True)
class Category:
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


def parse_categories(setting: Any) -> list[Category]:
    """Check a list of names or entries, or a dict from each name to its details."""
    categories = [_category(name, details) for name, details in _entries(setting)]
    seen: set[str] = set()
    for number, category in enumerate(categories, 1):
        if not category.name:
            raise AcosError(f"Category {number} has an empty name. Name it, or remove it.")
        if category.name.casefold() in seen:
            raise AcosError(f"The category {category.name!r} is listed twice. Keep one of them.")
        seen.add(category.name.casefold())
    if len(categories) < 2:
        found = f"only {categories[0].name!r}" if categories else "none"
        raise AcosError(f"Give at least two categories to choose between. The list has {found}.")
    return categories


def _entries(setting: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(setting, Mapping):
        yield from setting.items()
        return
    if not isinstance(setting, list | tuple):
        raise AcosError(
            'The categories must be a list, such as ["price", "staff"], or a dict from each name '
            f"to its description, not {setting!r}."
        )
    for entry in setting:
        if not isinstance(entry, Mapping):
            yield entry, None
        elif "name" in entry:
            yield entry["name"], {key: value for key, value in entry.items() if key != "name"}
        elif len(entry) == 1:
            yield from entry.items()
        else:
            raise AcosError(f'The category {dict(entry)!r} needs a "name".')


def _category(name: Any, details: Any) -> Category:
    name = _text(name, "A category's name")
    if isinstance(details, list | tuple):
        details = {"examples": details}
    elif not isinstance(details, Mapping):
        details = {"description": details}
    if unknown := [key for key in details if key not in _DETAILS]:
        raise AcosError(
            f"The category {name!r} has {unknown[0]!r}, but may have only a description and "
            "examples. Categories cannot be nested."
        )
    listed = details.get("examples")
    examples = [
        _text(example, f"An example of {name!r}")
        for example in (listed if isinstance(listed, list | tuple) else [listed])
    ]
    description = _text(details.get("description"), f"The description of {name!r}")
    return Category(name, description, tuple(filter(None, examples)))


def _text(value: Any, what: str) -> str:
    if value is not None and not isinstance(value, str):
        raise AcosError(f"{what} must be text, not {value!r}. Put it in quotes.")
    return " ".join((value or "").split())
