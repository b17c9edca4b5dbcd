"""The model's records for a table of reviews, in order, from any row on."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice, pairwise, starmap
from pathlib import Path
from time import monotonic
from typing import Any

from spacy.language import Language

from ..doc.char_quad import stripped
from ..errors import AcosError, counted, rough_duration
from ..model.checkpoint import BUNDLED, BUNDLED_NAMES
from ..pipeline.loading import generator_of, load_pipeline
from ..pipeline.prediction import fetch_for
from ..pipeline.settings import AUTO
from ..tables.parts import is_title_name
from ..tables.tables import Row, Table
from ..text.domains import GENERAL
from ..text.layout import Side
from ..topics.categories import parse_categories
from .analyzer import SidedText, analyze, chunks, readable, review_fault
from .changes import Candidate, checksum, split_checksums
from .edits import Quad
from .identity import Identity, keys_of
from .manifest import NO_MANIFEST, read_manifest, signature
from .results import (
    COLUMN,
    ERROR,
    RECORD_FIELDS,
    ROW,
    NumberedRow,
    Result,
    ResultRecord,
    join_record,
    split_record,
)
from .source import RunOptions, Source
from .stored import StoredResults

# What the domain is chosen from.
_SAMPLE_REVIEWS = 200
_LONG_RUN_SECONDS, _SECONDS_TO_ESTIMATE = 600, 15
# The kinds of note that say that quads may be missing, and what each counts.
_LOSSES = {
    "dropped": "Generated quads that were dropped",
    "truncated": "Sentences in which the model reached its length limit",
}


class Job(Source):
    """The weights load at the first text. With `stored`, the reviews of results are read anew."""

    def __init__(
        self, table: Table, name: str, options: RunOptions, stored: StoredResults | None = None
    ) -> None:
        super().__init__(name, options)
        self.table = table if stored is None else stored.table
        self.text_columns = self.table.text_columns()
        self._rows = lambda: starmap(NumberedRow, enumerate(_own_cells(table, stored), 1))
        self._settings, self._seen = dict(options.settings), bytearray()
        self._notes: Counter[str] = Counter()
        if stored is not None:
            self.earlier_seen = stored.seen
        elif any(ROW in row.values for row in islice(table, 1)):
            # The output of --wide.
            self.earlier_seen = split_checksums((read_manifest(table.path) or NO_MANIFEST).seen)
        # Reading the whole file first finds a wrong encoding before any work is done.
        self.rows = self._filled_rows = empty_rows = 0
        for text, fault in (self._review(row) for _, row in self._rows()):
            self.rows += 1
            self._filled_rows += bool(text.strip())
            empty_rows += not (text.strip() or fault)
        empty = f", {empty_rows:,} with no text" if empty_rows else ""
        for line in [*self.table.describe(), f"{name} has {counted(self.rows, 'row')}{empty}."]:
            self.log(line)

    @cached_property
    def _nlp(self) -> Language:
        nlp = load_pipeline(**self._settings)
        # Fails now on an unknown domain, before any file is written or any actor started.
        generator_of(nlp).predict([])
        is_open = "domain" not in self._settings and generator_of(nlp).settings.domain == AUTO
        if is_open and (domain := self._choose_domain(nlp)) != AUTO:
            self._settings["domain"] = domain
            return load_pipeline(**self._settings)
        return nlp

    def _choose_domain(self, nlp: Language) -> str:
        component = generator_of(nlp)
        if self.resumed_domain in (AUTO, *component.domains):
            self.log(f"Domain: {self.resumed_domain}, as when this run began.")
            return str(self.resumed_domain)
        if component.settings.categories and GENERAL in component.domains:
            domain, why = GENERAL, "as is usual with your own categories"
        else:
            domain, why = component.choose_domain(self._sample()), "chosen for the whole file"
        others = ", ".join(name for name in component.domains if name != domain)
        advice = (
            f" To change it, pass --domain with one of {others}, or --domain auto to choose for "
            "each review."
        )
        if domain == AUTO:
            self.log(
                "Domain: chosen for each review, since no one domain fits the file. To use one for "
                f"all, pass --domain with one of {others}."
            )
        else:
            self.log(f"Domain: {domain}, {why}.{advice if others else ''}")
        return domain

    def _sample(self) -> list[str]:
        """One review from each stretch of the file, at a place that no pattern of rows follows."""
        size, chance = min(_SAMPLE_REVIEWS, self._filled_rows), random.Random(0)
        edges = [self._filled_rows * i // max(size, 1) for i in range(size + 1)]
        places = {chance.randrange(start, end) for start, end in pairwise(edges)}
        texts = (text for _, row in self._rows() if (text := self._review(row)[0].strip()))
        return [text for i, text in enumerate(texts) if i in places]

    def fetch(self) -> None:
        """Download now what a later row would need."""
        if not self.options.on_ray:
            texts = (self._review(row)[0] for _, row in self._rows())
            fetch_for(texts, generator_of(load_pipeline(**self._settings)).loaded_model)

    @property
    def domain(self) -> str | None:
        domain = generator_of(self._nlp).settings.domain
        return None if domain == AUTO else domain

    @property
    def categories(self) -> list[str]:
        component = generator_of(self._nlp)
        if categories := component.settings.categories:
            return [category.name for category in parse_categories(categories)]
        return list(component.labels) if self.domain else []

    @property
    def signature(self) -> str:
        component = generator_of(self._nlp)
        config = self._nlp.config["components"][component.name]
        settings = {name: x for name, x in config.items() if name not in ("model", "device")}
        return signature(component.loaded_model.fingerprint, settings)

    def seen(self) -> bytes:
        return bytes(self._seen) if self.earlier_seen is None else super().seen()

    def count(self, record: Mapping[str, Any]) -> None:
        super().count(record)
        if ERROR not in record:
            values = split_record(record)[0]
            self._seen += checksum(Identity.of(self.text_of(record), values, self.text_columns))

    def candidates(self) -> Iterator[Candidate]:
        for _, row in self._rows():
            identity = Identity.of(self.table.review_of(row).text, row.values, self.text_columns)
            yield Candidate(identity, bool(self._review(row)[1]), columns=keys_of(row.values))

    def text_of(self, record: Mapping[str, Any]) -> str:
        renamed = {name: record.get(f"input_{name}") for name in RECORD_FIELDS}
        return self._review(Row(0, {**record, **renamed}))[0]

    def _review(self, row: Row) -> tuple[str, str | None]:
        """The text, and what is wrong with the row."""
        text, fault = self.table.review_of(row)
        fault = fault or review_fault(text)
        return "" if fault else readable(text), fault

    def _batches(self, skip: int) -> Iterator[list[ResultRecord]]:
        rows, ahead = ((row for _, row in islice(self._rows(), skip, None)) for _ in range(2))
        texts = map(self._sided_text, ahead)
        batches = self._on_ray(texts) if self.options.on_ray else self._in_process(texts)
        for results in self._estimating(batches, self.rows - skip):
            pairs = zip(results, rows, strict=False)
            yield [join_record(row.values, self._finished(row, result)) for result, row in pairs]

    def _on_ray(self, texts: Iterator[str]) -> Iterator[list[Result]]:
        from ..ray import analyze_on_ray

        settings = self._settings | ({"domain": self.domain} if self.domain else {})
        model = settings.get("model")
        if model and model not in BUNDLED_NAMES and Path(model).exists():
            settings["model"] = str(Path(model).resolve())
        return analyze_on_ray(texts, settings, self._notes)

    def _in_process(self, texts: Iterator[str]) -> Iterator[list[Result]]:
        component = generator_of(self._nlp)
        self._notes = component.counts
        for chunk in chunks(texts, component.loaded_model.device_type):
            try:
                yield analyze(self._nlp, chunk)
            except AcosError:
                # One review may need a model that cannot be fetched. Those before it are not lost.
                yield from (analyze(self._nlp, [text]) for text in chunk)

    def _estimating(self, batches: Iterator[list[Result]], rows: int) -> Iterator[list[Result]]:
        """Tells the user early in a long run how long it will take, where others are faster."""
        component = generator_of(self._nlp)
        is_default = self._settings.get("model", BUNDLED) == BUNDLED and not self.options.on_ray
        is_greedy = component.settings.decoding.decoding == "greedy"
        if is_default and is_greedy and component.loaded_model.device_type == "cpu":
            # The first batch also loads the model.
            yield from islice(batches, 1)
            began, seconds, timed_rows = monotonic(), 0.0, 0
            while seconds < _SECONDS_TO_ESTIMATE and (batch := next(batches, None)):
                yield batch
                seconds, timed_rows = monotonic() - began, timed_rows + len(batch)
            expected = seconds / max(timed_rows, 1) * rows
            if expected > _LONG_RUN_SECONDS and seconds >= _SECONDS_TO_ESTIMATE:
                self.log(
                    f"This run will take about {rough_duration(expected)}. --model fast and "
                    "--model small take a fraction of that."
                )
        yield from batches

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
        losses = [f"{what}: {self._notes[x]:,}." for x, what in _LOSSES.items() if self._notes[x]]
        return super().notes() + losses


def _own_cells(table: Table, stored: StoredResults | None) -> Iterator[Row]:
    """Old quads and answers stay behind, since they may quote words that the review has lost."""
    if stored is None:
        return iter(table)
    return (row._replace(values=split_record(row.values)[0]) for _, row in stored)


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
