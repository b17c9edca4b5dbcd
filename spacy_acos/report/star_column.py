"""A column's stars, however each is written, on one scale."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..tables.cells import is_error_cell

_LONGEST_CELL = 60
# So many ratings out of ten are not all 5 or less by chance.
_LEAST_OF_A_SITE = 10
_SCALES = (3, 4, 5, 6, 7, 10, 20, 100)
_NUMBER_WORDS = ("one", "two", "three", "four", "five")
_WORDED = re.compile(rf"^({'|'.join(_NUMBER_WORDS)})(?= stars?$| and a half|$)")
_HALF = re.compile(r" ?(?:½|(?<![\d/])1/2(?!\d)|and a half|[⯨⯩⯪⯫])")
_NUMBER = r"(\d+(?:[.,]\d+)?)"
# One number among any words, and perhaps its scale: "4 (Good)", "4/5", "4,0 von 5 Sternen".
_RATING = re.compile(rf"(?:[^\d-]|- )*{_NUMBER}(?:[^\d/]*?(?:/ ?|[^\W\d] ){_NUMBER})?\D*")


class _Rating(NamedTuple):
    value: float
    # The best possible value, where the cell says it.
    scale: float | None = None


def read_stars(cells: Sequence[str], *, is_named: bool) -> list[float | None] | None:
    """None for a cell with no rating, or in all where the column does not hold ratings."""
    counts = Counter(filter(None, cells))
    ratings = {cell: rating for cell in counts if (rating := _rating(cell))}
    stated = {scale for _, scale in ratings.values() if scale}
    bare = [rating.value for rating in map(ratings.get, cells) if rating and not rating.scale]
    says_stars = all(rating.scale or "star" in cell.lower() for cell, rating in ratings.items())
    is_of_five = says_stars and 0 < max(bare, default=0) <= 5
    bare_scale = 5 if is_of_five else _bare_scale(bare, stated, is_named)
    common = min(stated | {5} if is_of_five else stated, default=bare_scale)
    stars = {
        cell: value if scale == common else round(value * common / scale, 2)
        for cell, (value, own_scale) in ratings.items()
        if (scale := own_scale or bare_scale) and value <= scale
    }
    # "No rating" is one oddity however often it stands there. Each number too large is another.
    odd = sum(counts[cell] if cell in ratings else 1 for cell in counts if cell not in stars)
    read = sum(counts[cell] for cell in stars)
    return list(map(stars.get, cells)) if read >= max(3 * odd - 1, 1) else None


def on_one_scale(stars: list[float | None], sites: Sequence[str]) -> list[float | None]:
    """Where one site rates out of five and another out of ten, the latter are halved."""
    by_site: dict[str, list[float]] = defaultdict(list)
    for site, value in zip(sites, stars, strict=True):
        by_site[site] += [] if value is None else [value]
    of_ten = {site for site, values in by_site.items() if 5 < max(values, default=0) <= 10}
    if not any(len(values) >= _LEAST_OF_A_SITE and max(values) == 5 for values in by_site.values()):
        return stars
    return [x / 2 if x and site in of_ten else x for site, x in zip(sites, stars, strict=True)]


def _bare_scale(values: list[float], stated: set[float], is_named: bool) -> float:
    """The scale of the numbers that state none. 0 where there is no telling."""
    if stated:
        scale, *others = stated
        # Beside 8/10, a column of bare numbers up to 5 may well be stars.
        return 0 if others or (scale > 5 and max(values, default=0) <= 5) else scale
    # A stray total or a slip of the finger must not set the scale.
    for scale, share in ((5, 0.98), (10, 0.66)):
        if sum(value <= scale for value in values) >= share * len(values):
            return scale
    return max(values) if is_named else 0


def _rating(cell: str) -> _Rating | None:
    if len(cell) > _LONGEST_CELL or cell.startswith(("{", "[")) or is_error_cell(cell):
        return None
    text, halves = _HALF.subn("", _WORDED.sub(_digit, cell.casefold()))
    text, half = unicodedata.normalize("NFKC", text), 0.5 * bool(halves)
    if match := _RATING.fullmatch(text):
        value, scale = (float(x.replace(",", ".")) if x else None for x in match.groups())
        scale = scale or (100 if "%" in text else None)
        return _Rating((value or 0) + half, scale) if scale in (None, *_SCALES) else None
    full = sum(map(text.count, "★⭐🌟*"))
    if (full or half) and not any(map(str.isalnum, re.sub("stars?", "", text))):
        return _Rating(full + half, 5 if full + text.count("☆") <= 5 else 10)
    return None


def _digit(word: re.Match[str]) -> str:
    return str(_NUMBER_WORDS.index(word[0]) + 1)
