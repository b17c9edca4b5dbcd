"""Adding a later export to finished results.

The results stay whole while the new rows are read into a journal of their own. They are then
replaced in one step, so a stopped update goes on when it is run again.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from glob import escape
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ..atomic import replacing
from ..errors import AcosError, counted
from ..pipeline.settings import AUTO
from ..tables.cells import is_blank
from ..tables.names import match_column, quoted
from ..tables.tables import Row, Table
from ..tables.vocabulary import name_key
from ..tables.writers import json_line
from .answers import fit_answers
from .changes import NO_CHECKSUMS, Candidate, Changes, find_changes
from .edits import fit_quads, lost_words, merge_readings
from .flat import QUAD_SHAPE, Entries, Entry, answer_shape, write_flat
from .identity import Identity, heading_key
from .journal import Journal
from .manifest import ASK, JOURNAL_SUFFIX, NO_WEIGHTS, QUADS, RUN_SETTINGS
from .output import Output
from .results import (
    ANSWERS,
    ERROR,
    ROW,
    Result,
    answer_columns,
    input_columns,
    join_record,
    sound_quads,
    split_record,
)
from .review_columns import with_sides
from .source import RunOptions, Source
from .stored import StoredResults, holds_results, questions_in

# The user's columns and the result, for each row of a review.
Parts = list[tuple[dict[str, Any], Result]]


class Update:
    def __init__(self, output: Output) -> None:
        self._output, self._path, self._log = output, output.path, output.log
        self._saved_at = self._path.stat().st_mtime_ns
        self._stored = _updatable_results(output)
        self._manifest = self._stored.manifest
        self._columns: dict[str, Any] = {}
        self._domains: set[str] = set()
        self._has_own_categories = False
        # The places of the reviews whose results quote words that a person has removed.
        self._redacted: set[int] = set()
        self._reviews = [self._survey(at, x) for at, (_, x) in enumerate(self._stored.parts())]
        # As an export would name them.
        self._text_columns = [name.removeprefix("input_") for name in self._stored.text_columns]

    def _survey(self, place: int, rows: list[Row]) -> Candidate:
        quads = []
        cells: list[dict[str, Any]] = []
        for row in rows:
            values, result = split_record(row.values)
            cells += [] if values in cells else [values]
            self._columns |= values
            self._domains.update(filter(None, [result["domain"]]))
            try:
                quads += [] if ERROR in result else sound_quads(result["quads"], row.fault)
            except AcosError as error:
                raise AcosError(f"{self._path}:{row.line}: {error}. Mend that first.") from None
        self._has_own_categories |= any("category_fit" in quad for quad in quads)
        text = self._stored.text_of(cells[0])
        first, *others = (Identity.of(text, x, self._stored.text_columns) for x in cells)
        lost, answers = lost_words(quads, text), rows[0].values.get(ANSWERS, {})
        # Beside a text that is as it was exported, these can only have been typed in.
        has_strays = lost_words(quads, text, "referent") or fit_answers(answers, text) != answers
        if lost or (has_strays and not self._stored.was_exported(text)):
            self._redacted.add(place)
        return Candidate(first, ERROR in split_record(rows[0].values)[1], lost, others)

    def export(self, table: Table) -> Table:
        """With the earlier run's columns, unless the user names others."""
        table = replace(table, text_column=table.text_column or self._text_columns)
        return with_sides(table, self._manifest, self._text_columns)

    def options(self, given: RunOptions) -> RunOptions:
        """With the settings of the earlier run, so that all rows can be counted together."""
        questions = self._stored.questions
        if given.questions and not questions:
            raise AcosError(f"{self._path} has quads. Update it without --ask, and then ask of it.")
        domain = next(iter(self._domains)) if len(self._domains) == 1 else AUTO
        known = ({"domain": domain} if self._domains else {}) | self._manifest.settings
        known = {name: known[name] for name in RUN_SETTINGS if name in known}
        others = [name for name, value in given.settings.items() if known.get(name, value) != value]
        if given.questions and {*answer_columns(given.questions)} != {*answer_columns(questions)}:
            others.append("ask")
        if others:
            raise AcosError(
                f"{self._path} was made with another --{others[0]}. Leave the flag out to use the "
                "same, or start anew with --overwrite."
            )
        settings = {name: x for name, x in known.items() if x is not None} | {**given.settings}
        if self._has_own_categories and "categories" not in settings:
            raise AcosError(f"{self._path} has categories of your own. Pass them as --categories.")
        if self._manifest.topics and not given.topics:
            raise AcosError(f"The quads of {self._path} have topics. Pass their file as --topics.")
        return replace(given, settings=settings, questions=questions)

    def add(self, source: Source, id_column: str | None) -> int:
        """Gives the number of bad rows among those that are added."""
        if [*map(heading_key, source.text_columns)] != [*map(heading_key, self._text_columns)]:
            raise AcosError(f"The reviews of {self._path} are in {quoted(self._text_columns)}.")
        now = {name_key(name): side for name, side in source.table.column_sides().items()}
        if any(now.get(name_key(name)) != side for name, side in self._manifest.sides.items()):
            raise AcosError(f"{self._path} was made with other liked and disliked columns.")
        if not (seen := self._stored.seen):
            self._log(NO_CHECKSUMS.format(self._path))
        export, candidates = [row for _, row in source.reviews()], [*source.candidates()]
        changes = find_changes(self._reviews, candidates, seen, id_column, source.earlier_seen)
        self._log(self._summary(changes, len(export)))
        source.restrict([*changes.new_text, *changes.new])
        journal = self._read(source)
        if source.rows or changes.new_cells or self._redacted:
            self._rewrite(source, lambda: self._entries(export, changes, journal))
        rows, reread = len(self._reviews) + len(changes.new), {*changes.new_text.values()}
        still_bad = sum(x.is_bad and at not in reread for at, x in enumerate(self._reviews))
        self._manifest.write(
            self._path,
            **source.inputs(),
            layout=ASK if self._stored.questions else QUADS,
            rows=rows,
            bad_rows=source.bad_rows + still_bad,
            seen=b"".join(changes.seen),
        )
        for path in self._path.parent.glob(f"{escape(self._path.name)}.update-*{JOURNAL_SUFFIX}"):
            path.unlink()
        self._log(f"{self._path} has {counted(rows, 'review')}.")
        return source.bad_rows

    def _summary(self, changes: Changes, rows: int) -> str:
        name = changes.id_column and match_column(changes.id_column, self._columns)
        changed = len(changes.new_text) + len(changes.new_cells)
        return (
            f"Matched by {repr(name or changes.id_column) if changes.id_column else 'content'}: "
            f"{len(changes.new):,} new, {len(changes.new_text):,} with a changed text, "
            f"{len(changes.new_cells):,} changed in other cells, and "
            f"{rows - len(changes.new) - changed:,} known already."
        )

    def _read(self, source: Source) -> Journal | None:
        if not source.rows:
            return None
        weights = {self._manifest.weights, source.signature.partition(" ")[0]}
        if len(weights - {NO_WEIGHTS}) > 1:
            self._log(f"Note: {self._path} was made with other weights, or another --model.")
        # Other rows or another model get another journal, so none is ever resumed wrongly.
        plan = sha256(source.signature.encode())
        for _, row in source.reviews():
            plan.update(json_line(row.values))
        journal = Journal(self._output.beside(f".update-{plan.hexdigest()[:12]}{JOURNAL_SUFFIX}"))
        done = journal.recover(source)
        self._output.advice = "The rows done so far are kept. Run the same command to go on."
        journal.append(source.records(skip=done), source.rows - done)
        return journal

    def _rewrite(self, source: Source, entries: Entries) -> None:
        stored = self._stored
        with replacing(self._path) as path:
            if stored.is_flat:
                shape = answer_shape(stored.questions) if stored.questions else QUAD_SHAPE
                write_flat(
                    path, self._output.kind, entries, shape, source.table, stored.text_columns
                )
            else:
                with path.open("wb") as file:
                    file.writelines(json_line(join_record(*entry[1:])) for entry in entries())
            if self._path.stat().st_mtime_ns != self._saved_at:
                raise AcosError(f"{self._path} was saved during the update, and is left as it is.")

    def _entries(
        self, export: Sequence[Row], changes: Changes, journal: Journal | None
    ) -> Iterator[Entry]:
        results = (split_record(record)[1] for record in journal or ())
        reread = dict(zip(changes.new_text.values(), results, strict=False))
        exported = {place: at for at, place in (changes.new_text | changes.new_cells).items()}
        number = 0
        for place, (number, rows) in enumerate(self._stored.parts()):
            parts = [split_record(row.values) for row in rows]
            cells = self._renamed(export[exported[place]]) if place in exported else {}
            if place in reread:
                only_text = exported[place] in changes.only_text
                for values, result in self._merged(parts, cells, reread[place]):
                    taken = _texts(values, cells, self._stored.text_columns) if only_text else cells
                    yield Entry(number, values | taken, result)
                continue
            # A person may have edited the text in only one of a review's rows.
            cells |= {n: v for n, v in parts[0][0].items() if n in self._stored.text_columns}
            if place in self._redacted:
                parts = _fitted(parts, self._stored.text_of(parts[0][0]))
            yield from (Entry(number, values | cells, result) for values, result in parts)
        for later, (at, result) in enumerate(zip(changes.new, results, strict=True), number + 1):
            yield Entry(later, self._renamed(export[at]), result)

    def _merged(self, parts: Parts, cells: Mapping[str, Any], result: Result) -> Parts:
        """A kept quad keeps its row, and a new one takes that of a quad that is gone."""
        before, now = (self._stored.text_of(values) for values in (parts[0][0], cells))
        if ERROR in parts[0][1] or self._stored.questions:
            return [(parts[0][0], result)]
        old = [quad | {ROW: at} for at, part in enumerate(parts) for quad in _quads_of([part])]
        quads = merge_readings(old, before, result["quads"], now)
        kept = [quad.pop(ROW, None) for quad in quads]
        if len(parts) == 1:
            return [(parts[0][0], result | {"quads": quads})]
        free = (values for at, (values, _) in enumerate(parts) if at not in kept)
        rows = [{**(next(free, parts[0][0]) if x is None else parts[x][0])} for x in kept or [None]]
        # The notes in the rows that are left over go into the last.
        for name, note in (cell for values in free for cell in values.items()):
            is_note = is_blank(cells.get(name)) and not is_blank(note)
            if is_note and all(row.get(name) != note for row in rows):
                last = rows[-1].get(name)
                rows[-1][name] = note if is_blank(last) else f"{last}\n{note}"
        return [(row, result | {"quads": quads[at : at + 1]}) for at, row in enumerate(rows)]

    def _renamed(self, row: Row) -> dict[str, Any]:
        """A row of the export, with its columns spelled as in the results."""
        cells = input_columns(row.values, self._stored.reserved)
        others = self._columns.keys() - cells.keys()
        return {
            name if name in self._columns else match_column(name, others) or name: value
            for name, value in cells.items()
        }


def _texts(stored: Mapping[str, Any], cells: Mapping[str, Any], paths: list[str]) -> dict[str, Any]:
    """The export's cells at the paths. An object that holds one keeps its other stored fields."""
    taken: dict[str, Any] = {}
    for name, value in cells.items():
        inner = [path.removeprefix(f"{name}.") for path in paths if path.startswith(f"{name}.")]
        if inner and isinstance(value, dict) and isinstance(stored.get(name), dict):
            taken[name] = stored[name] | _texts(stored[name], value, inner)
        elif inner or name in paths:
            taken[name] = value
    return taken


def _fitted(parts: Parts, text: str) -> Parts:
    if ANSWERS in parts[0][1]:
        return [(values, x | {ANSWERS: fit_answers(x[ANSWERS], text)}) for values, x in parts]
    quads = iter(fit_quads(_quads_of(parts), text)[0])
    return [(values, x | {"quads": [*islice(quads, len(x["quads"]))]}) for values, x in parts]


def _quads_of(parts: Parts) -> list[dict[str, Any]]:
    return [quad for _, result in parts for quad in sound_quads(result["quads"])]


def _updatable_results(output: Output) -> StoredResults:
    table = Table(output.path)
    stored = StoredResults(table) if holds_results(table) or questions_in(table) else None
    if stored is None or not (stored.questions or stored.is_flat != (output.kind == "jsonl")):
        raise AcosError(f"{output.path} has no quads from `extract`, so it cannot be updated.")
    if not stored.text_columns:
        raise AcosError(f"{output.path} has lost its column of reviews, so it cannot be updated.")
    if output.kind == "xlsx" and _has_more_than_values(output.path):
        raise AcosError(
            f"{output.path} has formulas, comments, charts or further sheets, which an update "
            "would lose. Move them to another workbook."
        )
    return stored


def _has_more_than_values(path: Path) -> bool:
    with ZipFile(path) as book:
        sheets = [name for name in book.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", name)]
        return (
            len(sheets) > 1
            or any(re.match(r"xl/(comments|charts/.|media/.)", name) for name in book.namelist())
            or any(re.search(rb"<(\w+:)?f[ >]", book.read(name)) for name in sheets)
        )
