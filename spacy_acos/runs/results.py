"""The layout of result files: a record for each review, or flat with a row for each quad."""

import pickle
import tempfile
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import dropwhile, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from rapidfuzz.fuzz import ratio

from ..doc.char_quad import ELEMENTS, TERMS
from ..errors import AcosError
from ..tables.cells import is_blank
from ..tables.tables import Row, Table
from ..tables.writers import unprotect
from .changes import LEAST_LIKENESS, seen_in, text_checksum, text_checksums
from .identity import Identity
from .manifest import finished_manifest, table_kind
from .text_columns import find_text_columns, reading, with_sides

ROW, ERROR = "acos_row", "acos_error"
# The language of most of a review, and that of any text in it that the model could not read.
LANG, LANGUAGE = "acos_lang", "language"
# Many exports have a `language` column, which keeps its name. Beside one, ours has this name.
OTHER_LANGUAGE = "acos_language"
QUAD_FIELDS: dict[str, type] = {
    "aspect": str,
    "aspect_start": int,
    "aspect_end": int,
    "category": str,
    "opinion": str,
    "opinion_start": int,
    "opinion_end": int,
    "sentiment": str,
    "score": float,
    "sent": str,
    "sent_start": int,
    "sent_end": int,
    "referent": str,
    "referent_start": int,
    "referent_end": int,
}
# A quad has these only where its category is one of the user's own.
CATEGORY_FIELDS: dict[str, type] = {"model_category": str, "category_fit": float}
# And these only where a review has several columns, and where a file of topics was named.
COLUMN, TOPIC = OPTIONAL_FIELDS = "column", "topic"
RECORD_FIELDS = frozenset({"domain", "quads", LANG, ERROR, OTHER_LANGUAGE})
FLAT_FIELDS = RECORD_FIELDS | {ROW, *QUAD_FIELDS}
# Those that differ between the rows of one review.
QUAD_CELLS = {*QUAD_FIELDS, *CATEGORY_FIELDS, *OPTIONAL_FIELDS}
_SAMPLE_ROWS = 200

# `domain`, `quads` and `acos_lang`, and `language` or `acos_error` where there is one.
Result = dict[str, Any]


def input_names(names: Collection[str], reserved: Collection[str]) -> dict[str, str]:
    """The name that each column of the input goes by. A reserved one gets `input_` before it."""
    renamed: dict[str, str] = {}
    for name in names:
        free = name
        while free in reserved or (free != name and (free in names or free in renamed.values())):
            free = f"input_{free}"
        renamed[name] = free
    return renamed


def input_columns(values: Mapping[str, Any], reserved: Collection[str]) -> dict[str, Any]:
    return dict(zip(input_names(values, reserved).values(), values.values(), strict=True))


def language_field(input_names: Collection[str]) -> str:
    return OTHER_LANGUAGE if LANGUAGE in input_names else LANGUAGE


def join_record(values: Mapping[str, Any], result: Result) -> dict[str, Any]:
    """A line of JSONL results: the input's columns, and then the result."""
    names = {LANGUAGE: language_field(values)}
    return input_columns(values, RECORD_FIELDS) | {names.get(k, k): v for k, v in result.items()}


def split_record(record: Mapping[str, Any]) -> tuple[dict[str, Any], Result]:
    field = _result_language_field(record)
    values = {k: v for k, v in record.items() if k not in RECORD_FIELDS and k != field}
    marks = {LANGUAGE: record.get(field), ERROR: record.get(ERROR)}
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
    kinds = kinds | {name: str for name in OPTIONAL_FIELDS if name in fields}
    return {name: _typed(name, fields.get(name), kind) for name, kind in kinds.items()}


def sound_quads(quads: Any, fault: str | None = None) -> list[dict[str, Any]]:
    if fault or not (isinstance(quads, list) and all(isinstance(quad, dict) for quad in quads)):
        raise AcosError(fault or "there is no list of quads")
    return [quad | typed_quad(quad) for quad in quads]


def _typed(name: str, value: Any, kind: type) -> Any:
    if is_blank(value):
        return None
    if kind is str:
        return str(value).removesuffix(".0" if isinstance(value, float) else "")
    try:
        return kind(float(str(value).replace(",", ".")))
    except (ValueError, OverflowError):
        raise AcosError(f"the {name} {value!r} is not a number") from None


def is_flat(values: Mapping[str, Any]) -> bool:
    """The output of --wide numbers its reviews too, but has no quads."""
    return ROW in values and any(name in values for name in ELEMENTS)


def holds_results(table: Table) -> bool:
    return any(
        is_flat(values) or isinstance(values.get("quads"), list) or {"quads", ERROR} <= {*values}
        for _, values, _ in islice(table, 20)
    )


def is_from_extract(table: Table) -> bool:
    """Labelled data has quads too, but with no scores."""
    return any(
        is_flat(values)
        or (isinstance(quads := values.get("quads"), list) and any(map(_is_scored, quads)))
        for _, values, _ in table
    )


def _is_scored(quad: Any) -> bool:
    return isinstance(quad, dict) and ("score" in quad or "sent" in quad)


def read_results(table: Table) -> Iterator[Row]:
    """A record for each review, from either layout."""
    return (review.row for review in StoredResults(table))


class NumberedRow(NamedTuple):
    # The review's place in the file that it first came from, counted from 1.
    number: int
    row: Row


class StoredResults:
    """A finished run's records in their first order, however the rows were sorted since."""

    def __init__(self, table: Table) -> None:
        self.manifest = finished_manifest(table)
        self._is_delimited = table_kind(table) in ("csv", "tsv", "txt")
        head = [self._unprotected(row) for row in islice(table, _SAMPLE_ROWS) if not row.fault]
        self.is_flat = any(is_flat(row.values) for row in head)
        added = {name for row in head for name in dropwhile(ROW.__ne__, row.values)} & QUAD_CELLS
        # The names that a column of the input cannot have here.
        self.reserved = reserved = FLAT_FIELDS | added if self.is_flat else RECORD_FIELDS
        self._exported_texts = text_checksums(seen_in(self.manifest))
        # Where the column of reviews was deleted, the user can ask for the quads' sentences.
        self.reads_sentences = table.text_column in ("sent", ["sent"]) and not any(
            "input_sent" in row.values or ("sent" in row.values and not self.is_flat)
            for row in head
        )
        self.text_columns = (
            [] if self.reads_sentences else find_text_columns(table, head, self.manifest, reserved)
        )
        self.table = with_sides(reading(table, self.text_columns), self.manifest, self.text_columns)
        # The rows wait on disk, since results can be larger than memory.
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._reviews = self._joined(self._group(map(self._unprotected, table)))

    def __len__(self) -> int:
        return len(self._reviews)

    def __iter__(self) -> Iterator[NumberedRow]:
        for number, places in self._reviews:
            rows = self._load(places)
            yield NumberedRow(number, _as_record(rows) if self.is_flat else rows[0])

    def parts(self) -> Iterator[tuple[int, list[Row]]]:
        """Each review's number and a record for each of its rows, which may differ in any cell."""
        for number, places in self._reviews:
            rows = self._load(places)
            yield number, [_as_record([row]) for row in rows] if self.is_flat else rows

    def text_of(self, values: Mapping[str, Any]) -> str:
        """Empty where the column of reviews has been deleted."""
        if self.reads_sentences and isinstance(quads := values.get("quads"), list):
            return "\n".join(dict.fromkeys(str(q["sent"]) for q in quads if q.get("sent")))
        return self.table.review_of(Row(0, dict(values))).text if self.text_columns else ""

    def _load(self, places: list[int]) -> list[Row]:
        rows = []
        for place in places:
            self._spool.seek(place)
            rows.append(pickle.load(self._spool))
        return rows

    def _unprotected(self, row: Row) -> Row:
        if not self._is_delimited:
            return row
        return row._replace(values={unprotect(k): unprotect(v) for k, v in row.values.items()})

    def _group(self, rows: Iterable[Row]) -> list[tuple[int, list[int]]]:
        """Each review's number, and where its rows are in the spool."""
        # The text is part of the key, since the results of two files may be pasted together.
        groups: dict[tuple[int, int], list[int]] = {}
        texts: dict[int, int] = {}
        unnumbered: list[tuple[int, int]] = []
        for count, row in enumerate(rows, 1):
            number, text = count, 0
            if self.is_flat:
                words = " ".join(self.text_of(row.values).split())
                number = _whole_number(row.values.get(ROW))
                text = hash(words) if words else texts.get(number, 0) if number else count
                texts[number] = text
            if number:
                groups.setdefault((number, text), []).append(self._spool.tell())
            else:
                unnumbered.append((text, self._spool.tell()))
            pickle.dump(row, self._spool)
        # A row that was typed in belongs to the review with its text, or is a new one.
        numbers, last = {text: number for number, text in groups}, max(groups, default=(0, 0))[0]
        for text, place in unnumbered:
            if text not in numbers:
                numbers[text] = last = last + 1
            groups.setdefault((numbers[text], text), []).append(place)
        return sorted((number, places) for (number, _), places in groups.items())

    def _joined(self, groups: list[tuple[int, list[int]]]) -> list[tuple[int, list[int]]]:
        """A review that was edited in only some of its rows is one review, with the edited text."""
        reviews = []
        for number, same_number in groupby(groups, key=itemgetter(0)):
            versions = [places for _, places in same_number]
            if len(versions) > 1 and self._is_one_review(rows := [*map(self._load, versions)]):
                edited = versions.pop(self._edited(rows))
                versions = [edited + [place for places in versions for place in places]]
            reviews += [(number, places) for places in versions]
        return reviews

    def _is_one_review(self, versions: list[list[Row]]) -> bool:
        """It takes two of three signs, since files that were pasted together share numbers."""
        rows = [row.values for version in versions for row in version]
        # A review with no quads has one row.
        if any(all(is_blank(row.get(name)) for name in ELEMENTS) for row in rows):
            return False
        others = {name for row in rows for name in row} - {*self.text_columns, *QUAD_CELLS}
        cells = ({str(row[n]) for row in rows if not is_blank(row.get(n))} for n in others)
        quoted = (row.get(n) for row in rows if not _is_resized(row) for n in ("sent", *TERMS))
        quotes = [str(quote) for quote in quoted if not is_blank(quote)]
        texts = [self.text_of(version[0].values) for version in versions]
        longest = max(texts, key=len)
        signs = (
            all(len(found) < 2 for found in cells),
            bool(quotes) and any(all(quote in text for quote in quotes) for text in texts),
            (Identity(longest, {}).is_telling or len(set(map(len, texts))) == 1)
            and all(ratio(longest, text) >= LEAST_LIKENESS for text in texts),
        )
        return sum(signs) >= 2

    def _edited(self, versions: list[list[Row]]) -> int:
        """The one that no export had, or with no checksums, the one that its own quads miss."""

        def is_edited(rows: list[Row]) -> bool:
            text = self.text_of(rows[0].values)
            if self._exported_texts:
                return not text.strip() or text_checksum(text) not in self._exported_texts
            cells = (row.values for row in rows)
            return any(_is_resized(x) or str(x.get("sent") or "") not in text for x in cells)

        edited = [at for at, rows in enumerate(versions) if is_edited(rows)]
        if len(edited) == 1 and (self._exported_texts or len(versions) == 2):
            return edited[0]
        lines = ", ".join(map(str, sorted(row.line for rows in versions for row in rows)))
        raise AcosError(
            f"The rows {lines} of {self.table.path} are one review, but its text differs between "
            "them. Put the text that you want in all of them."
        )


def _is_resized(cells: Mapping[str, Any]) -> bool:
    """Whether a row's sentence has been edited to another length."""
    start, end = (_whole_number(cells.get(name)) for name in ("sent_start", "sent_end"))
    return bool(end) and "sent" in cells and len(str(cells["sent"] or "")) != end - start


def _whole_number(value: Any) -> int:
    """0 for a cell that holds none."""
    try:
        return _typed(ROW, value, int) or 0
    except AcosError:
        return 0


def _as_record(rows: list[Row]) -> Row:
    line, cells, fault = next((row for row in rows if row.fault), rows[0])
    is_recategorized = CATEGORY_FIELDS.keys() <= cells.keys()
    quad_fields = {ROW, *QUAD_FIELDS, *(CATEGORY_FIELDS if is_recategorized else ())}
    # A column of the input with such a name comes before the row's number.
    quad_fields |= {*OPTIONAL_FIELDS}.intersection(dropwhile(ROW.__ne__, cells))
    values, result = split_record({k: v for k, v in cells.items() if k not in quad_fields})
    quads = []
    for row in rows:
        try:
            quads.append(typed_quad({k: v for k, v in row.values.items() if k in quad_fields}))
        except AcosError as error:
            line, fault = (line, fault) if fault else (row.line, str(error))
    filled = [quad for quad in quads if any(value is not None for value in quad.values())]
    result["quads"] = None if fault or ERROR in result else sorted(filled, key=_place)
    return Row(line, join_record(values, result), fault)


def _place(quad: Mapping[str, Any]) -> tuple[Any, ...]:
    """The order of `doc._.quads`."""
    starts = (quad[f"{name}_start"] for name in ("aspect", "opinion"))
    return quad["sent_start"] or 0, sorted(s for s in starts if s is not None) or [float("inf")]
