"""The model's records for a table of reviews, in order, from any row on."""

import random
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

from ..doc.char_quad import stripped
from ..errors import counted
from ..pipeline.prediction import fetch_for
from ..pipeline.settings import AUTO
from ..tables.parts import is_title_name
from ..tables.tables import Row, Table
from ..text.domains import GENERAL
from ..text.layout import Side
from ..topics.categories import parse_categories
from .analysis import LOSSES, SidedText, readable, review_fault
from .analyzer import Analyzer, Estimate
from .changes import Candidate, checksum, pack, seen_in
from .edits import Quad
from .identity import Identity, keys_of
from .manifest import read_manifest
from .results import (
    COLUMN,
    ERROR,
    RECORD_FIELDS,
    ROW,
    NumberedRow,
    Result,
    StoredResults,
    split_record,
)
from .source import Source, Tell

# What the domain is chosen from.
_SAMPLE_REVIEWS = 200


class Job(Source):
    is_results = False

    def __init__(
        self,
        table: Table,
        name: str,
        settings: Mapping[str, Any],
        tell: Tell,
        *,
        stored: StoredResults | None = None,
        on_ray: bool = False,
        resumed_domain: str | None = None,
    ) -> None:
        self._settings, self._on_ray, self.resumed_domain = settings, on_ray, resumed_domain
        self._rows: Callable[[], Iterator[Row]] = table.__iter__
        self._seen = bytearray()
        if stored:
            # The old quads stay behind, since they may quote words that the review has lost.
            table = stored.table
            self._rows = lambda: (r._replace(values=split_record(r.values)[0]) for _, r in stored)
            self.earlier_seen = seen_in(stored.manifest)
        elif any(ROW in row.values for row in islice(table, 1)):
            # The output of --wide.
            self.earlier_seen = seen_in(read_manifest(table.path))
        self.table = table
        text_columns = table.text_columns()
        # Reading the whole file first finds a wrong encoding before any work is done.
        rows = self._filled_rows = self._empty_rows = 0
        for text, fault in map(self._review, self._rows()):
            rows += 1
            self._filled_rows += bool(text.strip())
            self._empty_rows += not (text.strip() or fault)
        super().__init__(table, name, text_columns, rows, tell)

    def describe(self) -> list[str]:
        empty = f", {self._empty_rows:,} with no text" if self._empty_rows else ""
        return [*self.table.describe(), f"{self.name} has {counted(self.rows, 'row')}{empty}."]

    @cached_property
    def _analyzer(self) -> Analyzer:
        analyzer = Analyzer(self._settings, on_ray=self._on_ray)
        component = analyzer.component
        if "domain" in self._settings or component.settings.domain != AUTO:
            return analyzer
        if self.resumed_domain in (AUTO, *component.domains):
            self._tell(f"Domain: {self.resumed_domain}, as when this run began.")
            return analyzer.in_domain(str(self.resumed_domain))
        if component.settings.categories and GENERAL in component.domains:
            domain, why = GENERAL, "as is usual with your own categories"
        else:
            domain, why = component.choose_domain(self._sample()), "chosen for the whole file"
        others = ", ".join(name for name in component.domains if name != domain)
        if domain == AUTO:
            self._tell(
                "Domain: chosen for each review, since no one domain fits the file. To use one for "
                f"all, pass --domain with one of {others}."
            )
            return analyzer
        advice = (
            f" To change it, pass --domain with one of {others}, or --domain auto to choose for "
            "each review."
        )
        self._tell(f"Domain: {domain}, {why}.{advice if others else ''}")
        return analyzer.in_domain(domain)

    def fetch(self) -> None:
        if not self._on_ray:
            texts = (self._review(row)[0] for row in self._rows())
            fetch_for(texts, Analyzer(self._settings).component.loaded_model)

    def _sample(self) -> list[str]:
        """One review from each stretch of the file, at a place that no pattern of rows follows."""
        size, chance = min(_SAMPLE_REVIEWS, self._filled_rows), random.Random(0)
        edges = [self._filled_rows * i // max(size, 1) for i in range(size + 1)]
        places = {chance.randrange(start, end) for start, end in pairwise(edges)}
        texts = (text for row in self._rows() if (text := self._review(row)[0].strip()))
        return [text for i, text in enumerate(texts) if i in places]

    @property
    def domain(self) -> str | None:
        domain = self._analyzer.component.settings.domain
        return None if domain == AUTO else domain

    @property
    def categories(self) -> list[str]:
        if categories := self._analyzer.component.settings.categories:
            return [category.name for category in parse_categories(categories)]
        return list(self._analyzer.component.labels) if self.domain else []

    @property
    def signature(self) -> str:
        return self._analyzer.signature

    @property
    def memory(self) -> dict[str, str]:
        seen = [bytes(self._seen)] if self.earlier_seen is None else self.earlier_seen
        return {"seen": pack(seen)}

    def count(self, record: Mapping[str, Any]) -> None:
        super().count(record)
        if ERROR not in record:
            values = split_record(record)[0]
            self._seen += checksum(Identity.of(self.text_of(record), values, self.text_columns))

    def candidate(self, row: Row) -> Candidate:
        identity = Identity.of(self.table.review_of(row).text, row.values, self.text_columns)
        return Candidate(identity, is_bad=bool(self._review(row)[1]), columns=keys_of(row.values))

    def restrict(self, rows: list[Row]) -> None:
        """From now on, only these of the table's rows are read."""
        self._rows, self.rows = rows.__iter__, len(rows)

    def reviews(self) -> Iterator[NumberedRow]:
        return (NumberedRow(number, row) for number, row in enumerate(self._rows(), 1))

    def text_of(self, record: Mapping[str, Any]) -> str:
        renamed = {name: record.get(f"input_{name}") for name in RECORD_FIELDS}
        return self._review(Row(0, {**record, **renamed}))[0]

    def _review(self, row: Row) -> tuple[str, str | None]:
        """The text, and what is wrong with the row."""
        text, fault = self.table.review_of(row)
        fault = fault or review_fault(text)
        return "" if fault else readable(text), fault

    def _results(self, skip: int) -> Iterator[tuple[Mapping[str, Any], Result]]:
        texts = map(self._sided_text, islice(self._rows(), skip, None))
        results = self._analyzer(texts, Estimate(self.rows - skip, self._tell))
        rows = zip(islice(self._rows(), skip, None), results, strict=True)
        return ((row.values, self._finished(row, result)) for row, result in rows)

    def _sided_text(self, row: Row) -> str:
        text, sides = self._review(row)[0], self.table.column_sides()
        parts = self.table.parts_of(row) if text and sides else {}
        places = {name: stripped(text[start:end], start) for name, (start, end) in parts.items()}
        return SidedText.of(text, [Side(places[x], sides[x]) for x in places if x in sides])

    def _finished(self, row: Row, result: Result) -> Result:
        text, fault = self._review(row)
        if fault:
            return self._bad_row(row.line, fault)
        if len(self.text_columns) == 1:
            return result
        parts = self.table.parts_of(row)
        starts = {start: name for name, (start, _) in parts.items()}
        quads = []
        for quad in result["quads"]:
            places = (quad[f"{name}_start"] for name in ("opinion", "aspect", "sent"))
            place = next(x for x in places if x is not None)
            quads.append(quad | {COLUMN: starts[max(x for x in starts if x <= place)]})
        texts = {name: text[slice(*chars)] for name, chars in parts.items()}
        return result | {"quads": _without_idle_title(quads, texts)}

    def notes(self) -> list[str]:
        counts = self._analyzer.counts if "_analyzer" in vars(self) else {}
        losses = [f"{what}: {counts[kind]:,}." for kind, what in LOSSES.items() if counts.get(kind)]
        return super().notes() + losses


def _without_idle_title(quads: list[Quad], texts: Mapping[str, str]) -> list[Quad]:
    """Some sites make a title from a review's first words, and some from the writer's job."""
    if not (texts and is_title_name(name := next(iter(texts)))):
        return quads
    title, *rest = (text.strip() for text in texts.values())
    is_echo = bool(rest) and rest[0].startswith(title.rstrip(".… "))
    return [
        quad
        for quad in quads
        if quad[COLUMN] != name or not (is_echo or quad["aspect"] == quad["opinion"] == title)
    ]
