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
from .changes import NO_CHECKSUMS, Candidate, Changes, find_changes, pack, seen_in
from .edits import fit_quads, lost_sentences, merge_readings
from .identity import Identity
from .job import Job
from .journal import Journal
from .layouts import QUADS, Entries, Entry, write_flat
from .manifest import JOURNAL_SUFFIX, RUN_SETTINGS, join_model, split_model, write_manifest
from .output import Output, describe_run
from .results import (
    ERROR,
    ROW,
    Result,
    StoredResults,
    holds_results,
    input_columns,
    join_record,
    sound_quads,
    split_record,
)
from .source import Tell
from .text_columns import with_sides

# The user's columns and the result, for each row of a review.
Parts = list[tuple[dict[str, Any], Result]]


class Update:
    def __init__(self, output: Output, tell: Tell) -> None:
        self._output, self._path, self._tell = output, output.path, tell
        self._saved_at = self._path.stat().st_mtime_ns
        self._stored = stored = _updatable_results(output)
        self._reviews: list[Candidate] = []
        self._columns: dict[str, Any] = {}
        self._domains: set[str] = set()
        self._has_own_categories = False
        for _, rows in stored.parts():
            self._reviews.append(self._survey(rows))

    def _survey(self, rows: list[Row]) -> Candidate:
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
        is_bad = ERROR in split_record(rows[0].values)[1]
        return Candidate(first, is_bad, lost_sentences(quads, text), others)

    @property
    def text_columns(self) -> list[str]:
        """As an export would name them."""
        return [name.removeprefix("input_") for name in self._stored.text_columns]

    def export(self, table: Table) -> Table:
        """With the earlier run's columns, unless the user names others."""
        table = replace(table, text_column=table.text_column or self.text_columns)
        return with_sides(table, self._stored.manifest, self.text_columns)

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the earlier run, so that all rows can be counted together."""
        made_with = split_model(self._stored.manifest.get("model", join_model("", {})))[1]
        domain = next(iter(self._domains)) if len(self._domains) == 1 else AUTO
        known = ({"domain": domain} if self._domains else {}) | made_with
        known = {name: known[name] for name in RUN_SETTINGS if name in known}
        for name in known.keys() & given.keys():
            if known[name] != given[name]:
                raise AcosError(
                    f"{self._path} was made with another --{name}. Leave the flag out to use the "
                    "same, or start anew with --overwrite."
                )
        settings = {name: value for name, value in known.items() if value is not None} | {**given}
        if self._has_own_categories and "categories" not in settings:
            raise AcosError(f"{self._path} has categories of your own. Pass them as --categories.")
        return settings

    def add(self, job: Job, id_column: str | None) -> int:
        """Gives the number of bad rows among those that are added."""
        if [*map(name_key, job.text_columns)] != [*map(name_key, self.text_columns)]:
            raise AcosError(f"The reviews of {self._path} are in {quoted(self.text_columns)}.")
        sides = self._stored.manifest.get("sides", {})
        now = {name_key(name): side for name, side in job.table.column_sides().items()}
        if any(now.get(name_key(name)) != side for name, side in sides.items()):
            raise AcosError(f"{self._path} was made with other liked and disliked columns.")
        if "topics" in self._stored.manifest and not job.topics:
            raise AcosError(f"The quads of {self._path} have topics. Pass their file as --topics.")
        export, manifest = [row for _, row in job.reviews()], self._stored.manifest
        if not (seen := seen_in(manifest)):
            self._tell(NO_CHECKSUMS.format(self._path))
        candidates = [*map(job.candidate, export)]
        changes = find_changes(self._reviews, candidates, seen, id_column, job.earlier_seen)
        self._tell(self._summary(changes, len(export)))
        job.restrict([export[at] for at in (*changes.new_text, *changes.new)])
        journal = self._read(job)
        if job.rows or changes.new_cells:
            self._rewrite(job, lambda: self._entries(export, changes, journal))
        rows = len(self._reviews) + len(changes.new)
        blank = {"model": join_model("results", {}), "categories": []}
        made_with = {name: manifest.get(name, value) for name, value in blank.items()}
        run = describe_run(job, QUADS, **made_with)
        bad_rows = job.bad_rows + sum(review.is_bad for review in self._reviews)
        bad_rows -= sum(self._reviews[place].is_bad for place in changes.new_text.values())
        done = {"rows": rows, "complete": True, "bad_rows": bad_rows, "seen": pack(changes.seen)}
        write_manifest(self._path, run | done)
        for path in self._path.parent.glob(f"{escape(self._path.name)}.update-*{JOURNAL_SUFFIX}"):
            path.unlink()
        self._tell(f"{self._path} has {counted(rows, 'review')}.")
        return job.bad_rows

    def _summary(self, changes: Changes, rows: int) -> str:
        name = changes.id_column and match_column(changes.id_column, self._columns)
        changed = len(changes.new_text) + len(changes.new_cells)
        return (
            f"Matched by {repr(name or changes.id_column) if changes.id_column else 'content'}: "
            f"{len(changes.new):,} new, {len(changes.new_text):,} with a changed text, "
            f"{len(changes.new_cells):,} changed in other cells, and "
            f"{rows - len(changes.new) - changed:,} known already."
        )

    def _read(self, job: Job) -> Journal | None:
        if not job.rows:
            return None
        weights = split_model(self._stored.manifest.get("model", job.signature))[0]
        if weights not in ("results", split_model(job.signature)[0]):
            self._tell(f"Note: {self._path} was made with other weights, or another --model.")
        # Other rows or another model get another journal, so none is ever resumed wrongly.
        plan = sha256(job.signature.encode())
        for _, row in job.reviews():
            plan.update(json_line(row.values))
        journal = Journal(self._output.beside(f".update-{plan.hexdigest()[:12]}{JOURNAL_SUFFIX}"))
        if done := journal.recover(job):
            self._tell(f"Going on after {counted(done, 'row')}.")
        self._output.advice = "The rows done so far are kept. Run the same command to go on."
        journal.append(job.records(skip=done), job.rows - done)
        return journal

    def _rewrite(self, job: Job, entries: Entries) -> None:
        with replacing(self._path) as path:
            if self._stored.is_flat:
                write_flat(path, self._output.kind, entries, job.table, self._stored.text_columns)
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
            if self._reviews[place].lost_sentences:
                quads = iter(fit_quads(_quads_of(parts), self._stored.text_of(parts[0][0]))[0])
                parts = [(v, x | {"quads": [*islice(quads, len(x["quads"]))]}) for v, x in parts]
            yield from (Entry(number, values | cells, result) for values, result in parts)
        for later, (at, result) in enumerate(zip(changes.new, results, strict=True), number + 1):
            yield Entry(later, self._renamed(export[at]), result)

    def _merged(self, parts: Parts, cells: Mapping[str, Any], result: Result) -> Parts:
        """A kept quad keeps its row, and a new one takes that of a quad that is gone."""
        before, now = (self._stored.text_of(values) for values in (parts[0][0], cells))
        if ERROR in parts[0][1]:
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


def _quads_of(parts: Parts) -> list[dict[str, Any]]:
    return [quad for _, result in parts for quad in sound_quads(result["quads"])]


def _updatable_results(output: Output) -> StoredResults:
    table = Table(output.path)
    stored = StoredResults(table) if holds_results(table) else None
    if stored is None or stored.is_flat == (output.kind == "jsonl"):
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
