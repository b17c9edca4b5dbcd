"""Reading finished results back, in any layout and however a person has sorted or edited them."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from itertools import dropwhile, groupby, islice
from operator import itemgetter
from typing import Any

from rapidfuzz.fuzz import ratio

from ..doc.char_quad import ELEMENTS, TERMS
from ..errors import AcosError
from ..tables.cells import is_blank
from ..tables.tables import Row, Table, kind_of
from ..tables.writers import unprotect
from .changes import LEAST_LIKENESS, split_checksums, text_checksum, text_checksums
from .identity import Identity
from .manifest import finished_manifest, read_manifest
from .results import (
    ANSWERS,
    ERROR,
    FLAT_FIELDS,
    QUAD_CELLS,
    QUOTE,
    RECORD_FIELDS,
    REFERENT_FIELDS,
    ROW,
    NumberedRow,
    answer_columns,
    join_record,
    split_record,
    typed_cell,
    typed_quad,
)
from .review_columns import reading_reviews

_SAMPLE_ROWS = 200


def _is_flat(values: Mapping[str, Any]) -> bool:
    """The output of --wide numbers its reviews too, but has no quads."""
    return ROW in values and any(name in values for name in ELEMENTS)


def holds_results(table: Table) -> bool:
    return any(
        _is_flat(values) or isinstance(values.get("quads"), list) or {"quads", ERROR} <= {*values}
        for _, values, _ in islice(table, 20)
    )


def is_from_extract(table: Table) -> bool:
    """Labelled data has quads too, but with no scores."""
    return any(
        _is_flat(values)
        or (isinstance(quads := values.get("quads"), list) and any(map(_is_scored, quads)))
        for _, values, _ in table
    )


def _is_scored(quad: Any) -> bool:
    return isinstance(quad, dict) and ("score" in quad or "sent" in quad)


def questions_in(table: Table) -> list[str]:
    """What the output of --ask answers. Empty for any other table."""
    names = [name for row in islice(table, 1) for name in row.values]
    if ROW not in names or any(name in names for name in ELEMENTS):
        return []
    manifest = read_manifest(table.path)
    return manifest.questions if manifest else [name for name in names if name + QUOTE in names]


class StoredResults:
    """A finished run's records in their first order. Those from --ask have answers and no quads."""

    def __init__(self, table: Table) -> None:
        self.manifest = finished_manifest(table)
        self.seen = split_checksums(self.manifest.seen)
        self._exported_texts = text_checksums(self.seen)
        self._is_delimited = (table.kind or kind_of(table.path)) in ("csv", "tsv", "txt")
        head = [self._unprotected(row) for row in islice(table, _SAMPLE_ROWS) if not row.fault]
        self.questions = questions_in(table)
        self._answer_cells = answer_columns(self.questions)
        self.is_flat = bool(self.questions) or any(_is_flat(row.values) for row in head)
        names = [*{name: None for row in head for name in row.values}]
        # Not all results have every field. A column of the input with such a name comes before ROW.
        added = {*dropwhile(ROW.__ne__, names)} & {*QUAD_CELLS}
        missing = {*REFERENT_FIELDS} if "referent_start" not in names else set()
        flat = (FLAT_FIELDS - missing).union(added, self._answer_cells)
        # The names that a column of the input cannot have here.
        self.reserved = flat if self.is_flat else RECORD_FIELDS
        # Where the column of reviews was deleted, the user can ask for the quads' sentences.
        self.reads_sentences = table.text_column in ("sent", ["sent"]) and not any(
            "input_sent" in row.values or ("sent" in row.values and not self.is_flat)
            for row in head
        )
        found = None
        if not self.reads_sentences:
            found = reading_reviews(table, head, self.manifest, self.reserved)
        self.table, self.text_columns = found or table, found.text_columns() if found else []
        # The rows wait on disk, since results can be larger than memory.
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._reviews = self._joined(self._group(map(self._unprotected, table)))

    def __len__(self) -> int:
        return len(self._reviews)

    def __iter__(self) -> Iterator[NumberedRow]:
        for number, places in self._reviews:
            yield NumberedRow(number, self._as_record(self._load(places)))

    def parts(self) -> Iterator[tuple[int, list[Row]]]:
        """Each review's number and a record for each of its rows, which may differ in any cell."""
        for number, places in self._reviews:
            yield number, [self._as_record([row]) for row in self._load(places)]

    def text_of(self, values: Mapping[str, Any]) -> str:
        """Empty where the column of reviews has been deleted."""
        if self.reads_sentences and isinstance(quads := values.get("quads"), list):
            return "\n".join(dict.fromkeys(str(q["sent"]) for q in quads if q.get("sent")))
        return self.table.review_of(Row(0, dict(values))).text if self.text_columns else ""

    def was_exported(self, text: str) -> bool:
        """Whether the checksums show that nobody has edited this text."""
        return text_checksum(text) in self._exported_texts

    def _as_record(self, rows: list[Row]) -> Row:
        if not self.is_flat:
            return rows[0]
        line, cells, fault = next((row for row in rows if row.fault), rows[0])
        own = self.reserved - RECORD_FIELDS
        values, result = split_record({k: v for k, v in cells.items() if k not in own})
        quads = []
        for row in rows:
            try:
                quads.append(typed_quad({k: v for k, v in row.values.items() if k in own}))
            except AcosError as error:
                line, fault = (line, fault) if fault else (row.line, str(error))
        filled = [quad for quad in quads if any(value is not None for value in quad.values())]
        result["quads"] = None if fault or ERROR in result else sorted(filled, key=_place)
        if self.questions:
            result[ANSWERS] = {x: typed_cell(x, cells.get(x), str) for x in self._answer_cells}
        return Row(line, join_record(values, result), fault)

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
                return not (text.strip() and self.was_exported(text))
            quoted = self.reserved & {"sent", "referent"}
            quotes = (str(row.values.get(name) or "") for row in rows for name in quoted)
            return any(_is_resized(row.values) for row in rows) or any(
                x not in text for x in quotes
            )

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
        return typed_cell(ROW, value, int) or 0
    except AcosError:
        return 0


def _place(quad: Mapping[str, Any]) -> tuple[Any, ...]:
    """The order of `doc._.quads`."""
    starts = (quad[f"{name}_start"] for name in ("aspect", "opinion"))
    return quad["sent_start"] or 0, sorted(s for s in starts if s is not None) or [float("inf")]
