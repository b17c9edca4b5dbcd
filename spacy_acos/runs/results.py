"""The fields of results: a record for each review, or flat with a row for each quad."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import AcosError
from ..tables.cells import Row, is_blank

ROW, ERROR = "acos_row", "acos_error"
# The language of most of a review, and that of any text in it that the model could not read.
LANG, LANGUAGE = "acos_lang", "language"
# Many exports have a `language` column, which keeps its name. Beside one, ours has this name.
OTHER_LANGUAGE = "acos_language"
# With --ask, the cells of the verdicts and quotes, and how the name of a quote's column ends.
ANSWERS, QUOTE = "acos_answers", "_quote"


def _stretch(name: str) -> dict[str, type]:
    return {name: str, f"{name}_start": int, f"{name}_end": int}


REFERENT_FIELDS = _stretch("referent")
QUAD_FIELDS = _stretch("aspect") | {"category": str} | _stretch("opinion")
QUAD_FIELDS |= {"sentiment": str, "score": float} | _stretch("sent") | REFERENT_FIELDS
# A quad has these only where its category is one of the user's own.
CATEGORY_FIELDS: dict[str, type] = {"model_category": str, "category_fit": float}
# And these only where a review has several columns, and where a file of topics was named.
COLUMN, TOPIC = "column", "topic"
OPTIONAL_FIELDS: dict[str, type] = {**CATEGORY_FIELDS, COLUMN: str, TOPIC: str}
QUAD_CELLS = QUAD_FIELDS | OPTIONAL_FIELDS
RECORD_FIELDS = frozenset({"domain", "quads", LANG, ERROR, OTHER_LANGUAGE, ANSWERS})
FLAT_FIELDS = RECORD_FIELDS | {ROW, *QUAD_FIELDS}

# `domain`, `quads` and `acos_lang`, and `language`, `acos_error` or answers where there are any.
Result = dict[str, Any]
# The input's columns, and then the result.
ResultRecord = dict[str, Any]


class NumberedRow(NamedTuple):
    # The review's place in the file that it first came from, counted from 1.
    number: int
    row: Row


def input_names(
    names: Collection[str], reserved: Collection[str], prefix: str = "input_"
) -> dict[str, str]:
    """The name that each column of the input goes by. A reserved one gets `prefix` before it."""
    renamed: dict[str, str] = {}
    for name in names:
        free = name
        while free in reserved or (free != name and (free in names or free in renamed.values())):
            free = prefix + free
        renamed[name] = free
    return renamed


def input_columns(values: Mapping[str, Any], reserved: Collection[str]) -> dict[str, Any]:
    return dict(zip(input_names(values, reserved).values(), values.values(), strict=True))


def answer_columns(questions: Iterable[str]) -> list[str]:
    """Two for each question. One with a result's name, such as `score`, gets `about_` before it."""
    columns: list[str] = []
    for name in questions:
        while {name, name + QUOTE} & {*FLAT_FIELDS, *QUAD_CELLS, LANGUAGE, *columns}:
            name = f"about_{name}"
        columns += [name, name + QUOTE]
    return columns


def language_field(input_names: Collection[str]) -> str:
    return OTHER_LANGUAGE if LANGUAGE in input_names else LANGUAGE


def join_record(values: Mapping[str, Any], result: Result) -> ResultRecord:
    names = {LANGUAGE: language_field(values)}
    return input_columns(values, RECORD_FIELDS) | {names.get(k, k): v for k, v in result.items()}


def split_record(record: Mapping[str, Any]) -> tuple[dict[str, Any], Result]:
    field = _result_language_field(record)
    values = {k: v for k, v in record.items() if k not in RECORD_FIELDS and k != field}
    marks = {LANGUAGE: record.get(field), ERROR: record.get(ERROR), ANSWERS: record.get(ANSWERS)}
    result = {"domain": record.get("domain") or None, "quads": record.get("quads")}
    result[LANG] = record.get(LANG) or None
    return values, result | {name: mark for name, mark in marks.items() if not is_blank(mark)}


def language_of(record: Mapping[str, Any]) -> str | None:
    """The language of a review that the model could not read. Never the input's own column."""
    return record.get(_result_language_field(record)) or None


def _result_language_field(record: Mapping[str, Any]) -> str:
    if LANGUAGE not in record or "domain" not in record or OTHER_LANGUAGE in record:
        return OTHER_LANGUAGE
    # The input's columns all come before `domain`.
    names = list(record)
    return LANGUAGE if names.index(LANGUAGE) > names.index("domain") else OTHER_LANGUAGE


def typed_quad(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A quad as `to_dict()` gives it, from cells that a spreadsheet may have changed."""
    is_recategorized = not is_blank(fields.get("category_fit"))
    kinds = QUAD_FIELDS | CATEGORY_FIELDS if is_recategorized else QUAD_FIELDS
    kinds = kinds | {name: str for name in (COLUMN, TOPIC) if name in fields}
    return {name: typed_cell(name, fields.get(name), kind) for name, kind in kinds.items()}


def sound_quads(quads: Any, fault: str | None = None) -> list[dict[str, Any]]:
    if fault or not (isinstance(quads, list) and all(isinstance(quad, dict) for quad in quads)):
        raise AcosError(fault or "there is no list of quads")
    return [quad | typed_quad(quad) for quad in quads]


def typed_cell(name: str, value: Any, kind: type) -> Any:
    if is_blank(value):
        return None
    if kind is str:
        return str(value).removesuffix(".0" if isinstance(value, float) else "")
    try:
        return kind(float(str(value).replace(",", ".")))
    except (ValueError, OverflowError):
        raise AcosError(f"the {name} {value!r} is not a number") from None
