"""Which columns hold the reviews, judged by their names and by a sample of their values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import AcosError
from ..text.layout.lexicon import is_plain_verdict
from .cells import Row, UnreadFormula, ends_sentence, is_blank, is_error_cell, is_figure, words_of
from .names import leaves, quoted
from .parts import is_title_name, may_name_a_product, sides_by_heading
from .replies import without_replies
from .vocabulary import is_text_name, name_key

# The values that are not blank, by column or dotted path.
ColumnValues = Mapping[str, Sequence[Any]]

# Looser than `is_title_name`, since such a column is only offered.
_MAYBE_TITLE = re.compile("(?<!job)title|headline|summary|subject|titel|titre|titulo|titolo|标题")
_ANSWERS = {"yes", "no", "y", "n", "true", "false", "ja", "nein", "oui", "non", "si"}
_LONGEST_TITLE = 20
# An e-mail address, a handle, a link, or the number of an order or a phone. A year is none.
_PERSONAL = re.compile(r"@\w|://|#\d\d|(?<!\d)(?!(?:19|20)\d\d\b)\d{4}|(?:\d[ -]?){7}")
# Words of a review in results or labels, which are not the review.
_QUAD_COLUMNS = {"aspect", "category", "opinion", "sentiment", "sent", "referent", "acoserror"}
_MOST_LABELS = 12


def columns_of(rows: Iterable[Row]) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for row in rows:
        for path, value in leaves(row.values):
            columns.setdefault(path, []).extend(() if is_blank(value) else [value])
    # A null in place of an object is no column.
    parents = {path.rpartition(".")[0] for path in columns}
    return {path: values for path, values in columns.items() if values or path not in parents}


def _texts(values: Iterable[Any]) -> set[str]:
    strings = {value for value in values if isinstance(value, str) and value.strip()}
    return {text for text in strings if not is_error_cell(text) and not is_figure(text)}


def _mean_words(texts: set[str]) -> float:
    return sum(len(words_of(text)) for text in texts) / max(len(texts), 1)


def is_prose(values: Sequence[Any]) -> bool:
    texts = {text for text in _texts(values) if not text.startswith(('{"', '[{"', "{'", "[{'"))}
    return _mean_words(texts) >= 4


def _is_free_text(values: Sequence[Any]) -> bool:
    """Prose that is not the names of products or places, which recur or are in Title Case."""
    texts = _texts(values)
    words = [word for text in texts for word in words_of(text)]
    is_titled = sum(word.istitle() for word in words) > 0.7 * len(words)
    return is_prose(values) and not is_titled and 10 * len(texts) >= len(values)


def _is_punctuated(values: Sequence[Any]) -> bool:
    texts = _texts(values)
    return 2 * sum(map(ends_sentence, texts)) > len(texts)


def _may_be_reviews(values: Sequence[Any]) -> bool:
    """Short reviews may; nothing, numbers, ids and a few labels such as "Positive" may not."""
    if any(isinstance(value, UnreadFormula) for value in values):
        return True
    texts = _texts(values)
    if any(ends_sentence(text) or len(words_of(text)) > 3 for text in texts):
        return True
    return len(texts) > _MOST_LABELS and _mean_words(texts) > 1


def _guests_columns(columns: ColumnValues) -> ColumnValues:
    """Without what a model, a labeller or the business has added."""
    keys = set(map(name_key, columns))
    if keys & {"acosrow", "quads"} or {"aspect", "opinion"} <= keys:
        columns = {name: v for name, v in columns.items() if name_key(name) not in _QUAD_COLUMNS}
    named = [name for name in columns if is_text_name(name) and _texts(columns[name])]
    return without_replies(columns, named + _sides(columns))


def _sides(columns: ColumnValues) -> list[str]:
    """Their cells are short more often than not, but are no counts, answers or few labels."""

    def may_be_side(values: Sequence[Any]) -> bool:
        texts = {text for text in _texts(values) if name_key(text) not in _ANSWERS}
        is_varied = len(texts) > _MOST_LABELS or 10 * len(texts) >= len(values)
        return is_varied and (bool(texts) or not values)

    sides = list(sides_by_heading(name for name in columns if may_be_side(columns[name])))
    return sides if any(columns[name] for name in sides) else []


def gather_text_columns(
    every_column: ColumnValues, top_level: Iterable[str], named_sides: Sequence[str]
) -> list[str]:
    """All of a review: its title, and then its body and its two sides in the file's order."""
    columns = _guests_columns(every_column)
    sides = _sides(columns)
    if named_sides or len(set(sides_by_heading(sides).values())) > 1:
        bodies = [x for x in columns if is_text_name(x) and _may_be_reviews(columns[x])]
        chosen = [name for name in every_column if name in (*named_sides, *sides, *bodies)]
    else:
        chosen = [choose_text_column(every_column, top_level)]
    titles = [x for x in columns if x not in chosen and _is_title(x, columns[x])]
    return sorted(titles, key=may_name_a_product)[:1] + chosen


def _is_title(name: str, values: Sequence[Any]) -> bool:
    """A title is shared as part of its review, so names and tickets' subjects must not pass."""
    texts = _texts(values)
    if not (is_title_name(name) and texts and _mean_words(texts) <= _LONGEST_TITLE):
        return False
    if sum(bool(_PERSONAL.search(text)) for text in texts) > 0.1 * len(texts):
        return False
    # The titles of products and films recur.
    are_remarks = 2 * len(texts) > len(values) and sum(map(_is_remark, texts)) >= 0.3 * len(texts)
    return are_remarks or not may_name_a_product(name)


def _is_remark(text: str) -> bool:
    """A verdict or a phrase. A name is in Title Case, or is too short to tell."""
    rest = words_of(text)[1:]
    if rest and 2 * sum(word[0].isupper() for word in rest) >= len(rest):
        return False
    sentiments = ("positive", "negative", "neutral")
    return len(rest) > 1 or any(is_plain_verdict(text, sentiment) for sentiment in sentiments)


def choose_text_column(every_column: ColumnValues, top_level: Iterable[str]) -> str:
    columns, top_level = _guests_columns(every_column), set(top_level)
    named = [name for name in columns if is_text_name(name)]
    likely = [name for name in named if _may_be_reviews(columns[name])]
    # In {"text": …, "translation": {"text": …}}, the review is the one at the top.
    likely = [name for name in likely if name in top_level] or likely
    worded = [name for name, values in columns.items() if _texts(values)]
    prose = [name for name in worded if is_prose(columns[name])]
    sides = _sides(columns)
    candidates = (
        [name for name in likely if name in prose]
        or likely
        or [x for x in worded if x in sides or (x in prose and _is_free_text(columns[x]))]
        or [name for name in named if name in worded]
        or [name for name in named if not any(map(is_figure, columns[name]))]
        or [name for name in worded if name in prose or _is_punctuated(columns[name])]
        or (list(every_column) if len(every_column) == 1 else [])
    )
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise AcosError(
            f"No column looks like reviews. Name theirs with --text-column: {quoted(every_column)}."
        )
    candidates += other_text_columns(columns, candidates)
    raise AcosError(
        f"Name the reviews' column with --text-column: {quoted(candidates)}. "
        "Repeat the flag to read several as one review."
    )


def other_text_columns(columns: ColumnValues, chosen: Sequence[str]) -> list[str]:
    """The columns that the user may have wished to be read as well, or instead."""

    def holds_text(name: str, values: Sequence[Any]) -> bool:
        texts = _texts(values)
        is_title = _MAYBE_TITLE.search(name_key(name)) and 2 * len(texts) > len(values)
        return bool(is_title or (is_text_name(name) and texts)) or _is_free_text(values)

    others = {name: v for name, v in _guests_columns(columns).items() if name not in chosen}
    sides = _sides(others)
    return [name for name, v in others.items() if holds_text(name, v) or (v and name in sides)]
