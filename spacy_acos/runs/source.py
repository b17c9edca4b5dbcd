"""Where a run's records come from: the model (`Job`), or an earlier run (`EarlierResults`)."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import AcosError, counted
from ..tables.tables import Table
from ..topics.asking import AnalyzedReview
from ..topics.nouns import Nouns
from ..topics.sorting import sort_quads
from ..topics.topic_file import read_topics
from .answers import answer_cells
from .changes import Candidate
from .results import ANSWERS, ERROR, LANG, TOPIC, NumberedRow, Result, ResultRecord, language_of

# Takes a line for the user.
Log = Callable[[str], None]


@dataclass(frozen=True)
class RunOptions:
    """What the user asks of a run, whatever its input."""

    # The component's.
    settings: Mapping[str, Any]
    log: Log
    on_ray: bool = False
    # A file of topics, by which each quad gets its own.
    topics: Path | None = None
    questions: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.topics and not self.topics.is_file():
            raise AcosError(
                f"There is no file of topics at {self.topics}. Extract without --topics, and let "
                f"`spacy-acos report RESULTS --topics {self.topics}` make it."
            )


class Source(ABC):
    table: Table
    text_columns: list[str]
    rows: int
    # A new pass over the rows, as they are stored.
    _rows: Callable[[], Iterator[NumberedRow]]
    # Where the input came from an earlier run, and may be edited, the checksums of its exports.
    earlier_seen: list[bytes] | None = None
    # The domain that an earlier run or file had.
    resumed_domain: str | None = None

    def __init__(self, name: str, options: RunOptions) -> None:
        self.name, self.options, self.log = name, options, options.log
        self.bad_rows = 0
        self._languages: Counter[str] = Counter()
        self._topics = Nouns(read_topics(options.topics)) if options.topics else None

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
        """The weights and settings, for a manifest."""

    @abstractmethod
    def candidates(self) -> Iterator[Candidate]:
        """Each review, to be matched with those of another file."""

    @abstractmethod
    def text_of(self, record: Mapping[str, Any]) -> str:
        """The text that a record's offsets point into."""

    @abstractmethod
    def _batches(self, skip: int) -> Iterator[list[ResultRecord]]:
        """The records after the first `skip`, as many at a time as are ready."""

    def reviews(self) -> Iterator[NumberedRow]:
        """The user's columns of each review. The model is not run."""
        return self._rows()

    def restrict(self, places: Sequence[int]) -> None:
        """From now on, only the reviews at these places are read."""
        rows = list(self._rows())
        self._rows, self.rows = [rows[at] for at in places].__iter__, len(places)

    def seen(self) -> bytes:
        return b"".join(self.earlier_seen or ())

    def inputs(self) -> dict[str, Any]:
        """The fields of a manifest that say what is read."""
        table, columns = self.table, self.text_columns
        return {
            "input": [digest(table.path), table.kind, table.sheet, table.encoding],
            "text_column": columns[0] if len(columns) == 1 else columns,
            "sides": table.column_sides() if columns else {},
            "topics": self.options.topics and digest(self.options.topics),
            "questions": list(self.options.questions),
        }

    def records(self, skip: int = 0) -> Iterator[ResultRecord]:
        """A bad row keeps its place, with the cause in `acos_error`."""
        if skip == self.rows:
            return
        # The mean rate, because results come in bursts.
        with tqdm(total=self.rows, initial=skip, unit=" reviews", smoothing=0, disable=None) as bar:
            for batch in self._batches(skip):
                sound = [record for record in batch if ERROR not in record]
                if self._topics:
                    _add_topics(sound, self._topics)
                if self.options.questions:
                    self._add_answers(sound)
                for record in batch:
                    self.count(record)
                    bar.update()
                    yield record

    def _add_answers(self, records: list[ResultRecord]) -> None:
        reviews = [AnalyzedReview(self.text_of(x), x[LANG], x["quads"]) for x in records]
        rows = answer_cells(reviews, self.options.questions)
        for record, cells in zip(records, rows, strict=True):
            record[ANSWERS] = cells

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
        self.log(f"{self.name}:{line}: {fault}")
        return {"domain": None, "quads": None, LANG: None, ERROR: f"line {line}: {fault}"}


def _add_topics(records: list[ResultRecord], nouns: Nouns) -> None:
    """A hidden topic is none."""
    quads = [(quad, record[LANG]) for record in records for quad in record["quads"]]
    topics = sort_quads([quad | {"lang": lang} for quad, lang in quads], nouns)
    for (quad, _), topic in zip(quads, topics, strict=True):
        quad[TOPIC] = topic.name if topic and not topic.hidden else None


def digest(path: Path) -> str | None:
    """None for a pipe, which can be read only once."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
