"""Which reviews of one export are also in another: by their id, or else by their content."""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..errors import AcosError
from ..tables.names import leaves
from ..tables.vocabulary import name_key
from ..tables.writers import as_text

_ID = re.compile(r"(review|comment|response|feedback|ticket)?(id|uuid|guid)")
# Row numbers, tallies and replies, which change between exports while the review stays.
_CHANGING = re.compile(
    r"(column|unnamed)?\d*|index|row(number)?|(sr?|sl)?no|number|(owner|developer)response.*"
    r"|.*(helpful|useful|votes|likes|thumbs|(?<!ac)(?<!dis)count$|repl[yi]|scrape|crawl|export).*"
)
_NEEDLESS_ZEROS = re.compile(r"(-?\d+)\.0+|(-?\d+\.\d*[1-9])0+|([\d-]{10})[T ]00:00:00")
# Two people seldom write the same text of this length.
_TELLING_LENGTH = 40


class Identity(NamedTuple):
    """A review, spelled so that a trip through another format or a spreadsheet changes nothing."""

    text: str
    # The filled cells, by the keys of their headings.
    cells: dict[str, str]

    @classmethod
    def of(cls, text: str, values: Mapping[str, Any], text_columns: Collection[str]) -> "Identity":
        """`values` are the user's columns, without a result's fields."""
        texts = set(map(heading_key, text_columns))
        cells = ((heading_key(name), value) for name, value in leaves(values))
        filled = {key: cell for key, value in cells if key not in texts and (cell := _cell(value))}
        return cls(_spelled(text), filled)

    @property
    def is_telling(self) -> bool:
        return len(self.text) >= _TELLING_LENGTH

    @property
    def lasting_cells(self) -> dict[str, str]:
        cells = self.cells.items()
        return {key: cell for key, cell in cells if _lasts(key) and not cell.endswith(" ago")}


def match(
    earlier: Sequence[Identity],
    later: Sequence[Identity],
    id_column: str | None = None,
    unchanged: Container[int] = (),
) -> tuple[list[int | None], str | None]:
    """Each later review's place among the earlier ones, and the key of the ids that were used.

    Only a review that is matched by its id can have another text than it had. The later reviews at
    the places `unchanged` are known to be as they were first exported.
    """
    shared = _columns(earlier) & _columns(later)
    if id_column and heading_key(id_column) not in shared:
        raise AcosError(f"The ids' column {id_column!r} must be in both files, and be filled.")
    # `review_id` comes before `id`.
    named = sorted(filter(_ID.fullmatch, shared), key=lambda key: (-len(key), key))
    counts = {key for key in named if _is_row_count(key, earlier, later)}
    usable = (k for k in named if k not in counts and _is_id(k, earlier) and _is_id(k, later))
    key = heading_key(id_column) if id_column else next(usable, None)
    places: list[int | None] = _by_id(key, earlier, later) if key else [None] * len(later)
    drifting = _drifting(earlier, later, unchanged)
    columns = sorted(shared - counts - drifting - {key})

    def content(review: Identity) -> tuple[str | None, ...]:
        return review.text, *map(review.lasting_cells.get, columns)

    # Each is matched once, so that a text that really is there twice counts twice.
    free: dict[tuple[Any, ...], deque[int]] = defaultdict(deque)
    taken, texts = set(places), {review.text for review in later}
    for place, review in enumerate(earlier):
        if place not in taken and review.text in texts:
            free[key in review.cells, content(review)].append(place)
    for at, review in enumerate(later):
        # Two ids that differ are two reviews.
        for has_id in (False,) if key in review.cells else (False, True):
            if places[at] is None and (found := free.get((has_id, content(review)))):
                places[at] = found.popleft()
    return places, key


def _by_id(key: str, earlier: Sequence[Identity], later: Sequence[Identity]) -> list[int | None]:
    same = {(x.cells[key], x.text): at for at, x in enumerate(earlier) if key in x.cells}
    places = [same.get((review.cells.get(key, ""), review.text)) for review in later]
    taken = set(places)
    edited = {id_: at for (id_, _), at in same.items() if at not in taken}
    return [
        edited.pop(review.cells.get(key, ""), None) if place is None else place
        for place, review in zip(places, later, strict=True)
    ]


def _is_id(key: str, reviews: Iterable[Identity]) -> bool:
    """Some exports call the product's id `id`."""
    pairs = {(review.cells[key], review.text) for review in reviews if key in review.cells}
    return len({id_ for id_, _ in pairs}) >= 0.9 * len(pairs)


def _is_row_count(key: str, earlier: Iterable[Identity], later: Iterable[Identity]) -> bool:
    """Numbers that start again in each export would make each new review replace an old one."""
    before, now = ({x.cells[key]: x.text for x in xs if key in x.cells} for xs in (earlier, later))
    shared = before.keys() & now.keys()
    changed = sum(before[id_] != now[id_] for id_ in shared)
    if 2 * changed < len(shared) or not changed or not all(map(str.isdecimal, now)):
        return False
    moved = {before[id_] for id_ in shared if before[id_] != now[id_]} & set(now.values())
    starts_again = 2 * changed > len(shared) and not {"0", "1"}.isdisjoint(now)
    return bool(moved) or starts_again or changed >= 5


def _drifting(
    earlier: Sequence[Identity], later: Sequence[Identity], unchanged: Container[int]
) -> set[str]:
    """The columns that often differ where the text alone shows a review to be the same."""
    before, now = (Counter(x.text for x in xs if x.is_telling) for xs in (earlier, later))
    cells = {x.text: x.cells for x in earlier if before[x.text] == now[x.text] == 1}
    differences: Counter[str] = Counter()
    for at, review in enumerate(later):
        if at not in unchanged and review.text in cells:
            differences.update(
                {key for key, _ in cells[review.text].items() ^ review.cells.items()}
            )
    return {key for key, count in differences.items() if count >= max(3, len(cells) / 10)}


def keys_of(values: Mapping[str, Any]) -> frozenset[str]:
    """Of the empty cells too."""
    return frozenset(heading_key(name) for name, _ in leaves(values))


def _columns(reviews: Iterable[Identity]) -> set[str]:
    return {key for review in reviews for key in review.cells}


@cache
def heading_key(heading: str) -> str:
    return name_key(re.sub(r"^(input_)+", "", heading))


@cache
def _lasts(key: str) -> bool:
    return not _CHANGING.fullmatch(key)


def _spelled(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _cell(value: Any) -> str:
    text = _spelled(as_text(value))
    if text.lower() in ("true", "false"):
        return text.lower()
    padded = _NEEDLESS_ZEROS.fullmatch(text)
    return "".join(padded.groups("")) if padded else text
