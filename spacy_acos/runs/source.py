"""Where a run's records come from: the model (`Job`), or an earlier run (`EarlierResults`)."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from tqdm import tqdm

from ..errors import counted
from ..tables.tables import Table
from .results import ERROR, LANG, NumberedRow, Result, join_record, language_of
from .topics import TopicSorter

# Takes a line for the user.
Tell = Callable[[str], None]
Results = Iterator[tuple[Mapping[str, Any], Result]]
# Few, since a run that is stopped loses those that wait for their topics.
_SORTED_AT_ONCE = 64


def in_batches(results: Results, size: int, change: Callable[[list[Result]], None]) -> Results:
    while batch := list(islice(results, size)):
        change([result for _, result in batch])
        yield from batch


class Source(ABC):
    is_results: bool
    topics: TopicSorter | None = None
    # Where the input came from an earlier run, and may be edited, the checksums of its exports.
    earlier_seen: list[bytes] | None = None
    # The domain that an earlier run or file had.
    resumed_domain: str | None = None

    def __init__(
        self, table: Table, name: str, text_columns: list[str], rows: int, tell: Tell
    ) -> None:
        self.table, self.name, self.text_columns, self.rows = table, name, text_columns, rows
        self._tell = tell
        self.bad_rows = 0
        # By a stored review's text, the sentences of its quads that it has lost.
        self.lost: dict[str, list[str]] = {}
        self._languages: Counter[str] = Counter()

    @property
    @abstractmethod
    def domain(self) -> str | None:
        """The domain of every review. None where they may differ."""

    @property
    @abstractmethod
    def categories(self) -> list[str]:
        """The categories that a quad can have, as far as they are known beforehand."""

    @property
    @abstractmethod
    def signature(self) -> str:
        """What identifies the weights and settings, for a manifest."""

    @property
    @abstractmethod
    def memory(self) -> dict[str, str]:
        """The manifest's `seen`, by which an update knows the reviews that were exported."""

    @abstractmethod
    def describe(self) -> list[str]:
        """Lines for the user on what is read."""

    @abstractmethod
    def reviews(self) -> Iterator[NumberedRow]:
        """The user's columns of each review. The model is not run."""

    @abstractmethod
    def text_of(self, record: Mapping[str, Any]) -> str:
        """The text that a record's offsets point into."""

    @abstractmethod
    def _results(self, skip: int) -> Results:
        """The user's columns and the result of each review, but for the first `skip`."""

    def fetch(self) -> None:  # noqa: B027
        """Download now what a later row would need. Stored results need nothing."""

    def records(self, skip: int = 0) -> Iterator[dict[str, Any]]:
        """As in JSONL results. A bad row keeps its place, with the cause in `acos_error`."""
        if skip == self.rows:
            return
        results = self._results(skip)
        if self.topics:
            results = in_batches(results, _SORTED_AT_ONCE, self.topics)
        # The mean rate, because results come in bursts.
        with tqdm(total=self.rows, initial=skip, unit=" reviews", smoothing=0, disable=None) as bar:
            for values, result in results:
                record = join_record(values, result)
                self.count(record)
                bar.update()
                yield record

    def count(self, record: Mapping[str, Any]) -> None:
        self.bad_rows += ERROR in record
        if language := language_of(record):
            self._languages[str(language)] += 1

    def notes(self) -> list[str]:
        """Lines on what the records so far leave out."""
        if not self._languages:
            return []
        each = ", ".join(f"{name} {count:,}" for name, count in self._languages.most_common())
        total = self._languages.total()
        return [
            f"{counted(total, 'review')} {'has' if total == 1 else 'have'} text in a language that "
            f"the model does not read ({each}). Such text gets no quads."
        ]

    def _bad_row(self, line: int, fault: str) -> Result:
        self._tell(f"{self.name}:{line}: {fault}")
        return {"domain": None, "quads": None, LANG: None, ERROR: f"line {line}: {fault}"}
