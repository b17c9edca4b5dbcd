"""The records of a table of reviews, in order, from any row on."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from tqdm import tqdm

from ..files.results import ERROR, input_columns
from ..files.tables import Row, Table, match_column
from .analysis import Result, readable, review_fault

# Texts in, and a result for each in the same order.
Analyzer = Callable[[Iterable[str]], Iterable[Result]]


@dataclass
class Job:
    table: Table
    name: str
    column: str
    # Reading the whole file first finds a wrong encoding before any work is done.
    rows: int

    @classmethod
    def of(cls, table: Table, name: str) -> "Job":
        return cls(table, name, table.find_text_column(), sum(1 for _ in table))

    def records(self, analyzer: Analyzer, skip: int = 0) -> Iterator[dict[str, Any]]:
        """A bad row keeps its place, with the cause, and is reported by line."""
        if skip == self.rows:
            return
        texts = (
            "" if self._fault(row) else self._text(row) for row in islice(self.table, skip, None)
        )
        rows = zip(islice(self.table, skip, None), analyzer(texts), strict=True)
        # The mean rate, because results come in bursts.
        bar = tqdm(rows, total=self.rows, initial=skip, unit=" reviews", smoothing=0, disable=None)
        for row, result in bar:
            if fault := self._fault(row):
                bar.write(f"{self.name}:{row.line}: {fault}", sys.stderr)
                result = {"domain": None, "quads": None, ERROR: f"line {row.line}: {fault}"}
            yield {**input_columns(row.values, flat=False), **result}

    def _value(self, row: Row) -> Any:
        if self.column in row.values:
            return row.values[self.column]
        return row.values[match_column(self.column, row.values) or self.column]

    def _text(self, row: Row) -> str:
        return readable(self._value(row))

    def _fault(self, row: Row) -> str | None:
        try:
            return row.fault or review_fault(self._value(row))
        except KeyError:
            return f"there is no {self.column!r} field"
