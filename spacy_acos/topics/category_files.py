"""What `--categories` names: a comma list, or a YAML, JSON, CSV or text file."""

import csv
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from ..errors import AcosError
from ..tables.delimited import csv_cells
from ..tables.text import DEFAULT_ENCODING, open_text
from .categories import CategoriesSetting, Category, parse_categories

_SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv", ".txt")
_HEADINGS = {
    "name": re.compile(r"(categor(y|ies)|topics?|themes?|labels?)?[ _]?(names?)?(?<=.)"),
    "description": re.compile(r".*(description|definition|meaning)s?|desc"),
    "examples": re.compile(r".*example.*"),
}


def read_categories(value: str, encoding: str = DEFAULT_ENCODING) -> CategoriesSetting:
    """The checked value for the component's `categories` setting."""
    path = Path(os.path.expanduser(value))
    if os.path.isfile(path):
        try:
            return _as_setting(parse_categories(_read_file(path, encoding)))
        except AcosError as error:
            if str(path) in str(error):
                raise
            raise AcosError(f"{path}: {error}") from None
    if path.suffix.lower() in _SUFFIXES or os.path.isdir(path):
        raise AcosError(f"There is no file of categories at {value}.")
    return _as_setting(parse_categories(comma_list(value)))


def _as_setting(categories: list[Category]) -> CategoriesSetting:
    """Always a list, since spaCy's config cannot store every name as a key."""
    return [
        {"name": c.name, "description": c.description, "examples": list(c.examples)}
        if c.description or c.examples
        else c.name
        for c in categories
    ]


def comma_list(text: str) -> list[str]:
    rows = csv.reader(text.strip().splitlines(), skipinitialspace=True)
    return [name for row in rows for name in row]


def _read_file(path: Path, encoding: str) -> Any:
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise AcosError(f"A file of categories must end in one of {', '.join(_SUFFIXES)}.")
    if suffix in (".csv", ".tsv"):
        return _read_table(path, encoding)
    with open_text(path, encoding) as file:
        text = file.read()
    if suffix == ".txt":
        lines = [line for line in text.splitlines() if line.strip()]
        if len(lines) == 1:
            return comma_list(lines[0])
        return [dict(zip(("name", "description"), x.split(": ", 1), strict=False)) for x in lines]
    try:
        if suffix == ".json":
            content = json.loads(text, object_pairs_hook=_without_repeats)
        else:
            content = yaml.load(text, TextLoader) or []
    except (json.JSONDecodeError, yaml.YAMLError) as error:
        raise AcosError(f"This is not valid {suffix[1:].upper()}: {error}") from None
    # People put the list under a heading, such as "categories".
    if isinstance(content, dict) and len(content) == 1:
        [(heading, listed)] = content.items()
        if _role(heading) == "name":
            return listed
    return content


def _without_repeats(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """Both parsers would keep the last of two equal keys, and say nothing."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if str(key) in mapping:
            raise AcosError(f"{key!r} is listed twice. Keep one of them.")
        mapping[str(key)] = value
    return mapping


class TextLoader(yaml.BaseLoader):
    """Every value stays text, so a category may be called "No" or "404"."""

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("null", "~") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        return _without_repeats(self.construct_pairs(node, deep=True))


def _role(heading: str) -> str | None:
    words = heading.strip().lower()
    return next((role for role, pattern in _HEADINGS.items() if pattern.fullmatch(words)), None)


def _read_table(path: Path, encoding: str) -> list[Any]:
    rows = []
    for row in csv_cells(path, encoding, lambda heading: _role(heading) == "name"):
        if row.fault:
            raise AcosError(f"On line {row.line}, {row.fault}.")
        rows.append([cell.strip() for cell in row.values])
    if len(rows) == 1 and not _role(rows[0][0]):
        return rows[0]
    roles = [_role(heading) for heading in rows[0]] if rows else []
    if "name" in roles:
        rows = rows[1:]
    else:
        roles = ["name", "description", *["examples"] * max(map(len, rows), default=0)]
    return _join_example_rows([_row_entry(roles, row) for row in rows])


def _join_example_rows(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A table may repeat a name, with a row for each of its examples."""
    joined: list[dict[str, Any]] = []
    for entry in entries:
        first = next((earlier for earlier in joined if earlier["name"] == entry["name"]), None)
        if first and any(entry["examples"]) and entry["description"] in ("", first["description"]):
            first["examples"] += entry["examples"]
        else:
            joined.append(entry)
    return joined


def _row_entry(roles: list[str | None], row: list[str]) -> dict[str, Any]:
    def cells(wanted: str) -> list[str]:
        return [cell for role, cell in zip(roles, row, strict=False) if role == wanted]

    if any(row[len(roles) :]):
        raise AcosError(
            f"The row {row[0]!r} has more cells than there are headings. Put text that holds a "
            "comma in quotes."
        )
    return {
        "name": next(iter(cells("name")), ""),
        "description": " ".join(cells("description")),
        "examples": [part for cell in cells("examples") for part in re.split(r"[\n;|]", cell)],
    }
