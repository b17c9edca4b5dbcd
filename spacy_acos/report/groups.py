"""Columns that sort reviews into groups, such as branches or products."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

MOST_GROUPS = 200
_LONGEST_NAME = 80
# An e-mail address, a handle, a link, a phone or social security number, or a nested value.
_PERSONAL = re.compile(
    r"\S@\S+\.\w|^@\w|://|^[\[{]|^\+\d|^0\d{8,}$|^\(?\d{2,5}\)?[ /-]\d{6,8}$"
    r"|^(?!\d{4}\D\d\d\D\d\d$|\d\d\D\d\d\D\d{4}$)\(?\d{2,5}\)?([ .-]\d{2,4}){2,4}(?<=.{11})$"
)


@dataclass
class GroupColumn:
    name: str
    values: list[str]
    # Each review's place in `values`, or -1 where its cell is empty.
    places: list[int]
    is_compared: bool = True


def looks_personal(cell: str) -> bool:
    return bool(_PERSONAL.search(cell))


def read_groups(name: str, cells: Sequence[str]) -> GroupColumn:
    """Spellings that differ only in case are one group, under the commonest."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for cell, _ in Counter(filter(None, cells)).most_common():
        spellings[unicodedata.normalize("NFKC", cell).casefold()].append(cell)
    places = {cell: place for place, alike in enumerate(spellings.values()) for cell in alike}
    values = [alike[0] for alike in spellings.values()]
    return GroupColumn(name, values, [places.get(cell, -1) for cell in cells])


def has_few_values(column: GroupColumn) -> bool:
    """People's names do not pass: even where most reviews are "Anonymous", most names are rare."""
    sizes = Counter(place for place in column.places if place >= 0)
    return (
        0 < len(sizes) <= min(MOST_GROUPS, max(8, sizes.total() // 5))
        and 2 * sum(size > 1 for size in sizes.values()) >= len(sizes)
        and not any(len(v) > _LONGEST_NAME or looks_personal(v) for v in column.values)
    )


def follows_from(column: GroupColumn, others: Sequence[object]) -> bool:
    """Whether each review's group can be told from its value in `others`."""
    return len(set(zip(others, column.places, strict=True))) == len(set(others))
