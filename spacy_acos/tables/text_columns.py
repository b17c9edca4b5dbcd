"""Which columns hold the reviews, judged by their names and by a sample of their values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import AcosError
from .cells import Row, UnreadFormula, ends_sentence, is_blank, is_error_cell, is_figure, words_of
from .names import leaves, quoted
from .replies import without_replies
from .vocabulary import is_text_name, name_key

# The values that are not blank, by column or dotted path.
ColumnValues = Mapping[str, Sequence[Any]]

_TITLE_NAME = re.compile("(?<!job)title|headline|summary|subject|titel|titre|titulo|titolo|标题")
# The two sides of a review, which are short more often than not.
_SIDE_NAME = re.compile(
    r"(review)?(text)?(pros|cons|(dis)?liked|(positive|negative)(review|comment|feedback)s?)"
    r"(text)?|vorteile|nachteile|avantages|inconvenients|contras|优点|缺点"
)
# Words of a review in results or labels, which are not the review.
_QUAD_COLUMNS = {"aspect", "category", "opinion", "sentiment", "sent", "acoserror"}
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
    return [x for x in columns if _SIDE_NAME.fullmatch(name_key(x)) and _texts(columns[x])]


def choose_text_column(every_column: ColumnValues, top_level: Iterable[str]) -> str:
    columns, top_level = _guests_columns(every_column), set(top_level)
    named = [name for name in columns if is_text_name(name)]
    likely = [name for name in named if _may_be_reviews(columns[name])]
    # In {"text": …, "translation": {"text": …}}, the review is the one at the top.
    likely = [name for name in likely if name in top_level] or likely
    worded = [name for name, values in columns.items() if _texts(values)]
    prose = [name for name in worded if is_prose(columns[name])]
    candidates = (
        [name for name in likely if name in prose]
        or likely
        or _sides(columns)
        or [name for name in prose if _is_free_text(columns[name])]
        or [name for name in named if name in worded]
        or [name for name in named if not any(map(_is_number, columns[name]))]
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


def _is_number(value: Any) -> bool:
    return not isinstance(value, list | dict | bytes) and is_figure(value)


def other_text_columns(columns: ColumnValues, chosen: Sequence[str]) -> list[str]:
    """The columns that the user may have wished to be read as well, or instead."""

    def holds_text(name: str, values: Sequence[Any]) -> bool:
        texts = _texts(values)
        is_title = _TITLE_NAME.search(name_key(name)) and 2 * len(texts) > len(values)
        return bool(is_title or (is_text_name(name) and texts)) or _is_free_text(values)

    others = {name: v for name, v in _guests_columns(columns).items() if name not in chosen}
    return [name for name, v in others.items() if holds_text(name, v) or name in _sides(others)]
