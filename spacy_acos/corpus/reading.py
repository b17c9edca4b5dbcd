"""Any files of labelled data as checked records."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..errors import AcosError, check_choice, counted
from ..tables.tables import Table
from ..tables.text import DEFAULT_ENCODING
from . import (
    acos_tsv,
    bio,
    doccano,
    hash_lines,
    label_studio,
    label_table,
    memd,
    placeholder,
    semeval,
)
from .detection import layout_of
from .labels import label_faults, one_spelling, unify_sentiments
from .record import Fault, Item, Record, Remark, quads_of

_EXPORTS = {"label-studio": label_studio.read, "doccano": doccano.read}
_DATA_SETS = {
    "acos": acos_tsv.read,
    "hash": hash_lines.read,
    "memd": memd.read,
    "placeholder": placeholder.read,
    "bio": bio.read,
}
LAYOUTS = ("table", *_EXPORTS, *_DATA_SETS, "semeval", "semeval-categories")
# So many texts with no label at a file's end look like work that is not finished.
_UNFINISHED_RUN = 20


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    layout: str | None = None
    encoding: str = DEFAULT_ENCODING
    text_column: str | list[str] | None = None
    sheet: str | None = None
    # With these, any other label is a fault.
    categories: Collection[str] | None = None
    sentiments: Collection[str] | None = None
    # Whether to keep the sentences that SemEval left unlabelled, as if they had no opinion.
    out_of_scope: bool = False
    # Whether some quads may lack the category that others have.
    optional_category: bool = False

    def __post_init__(self) -> None:
        if self.layout:
            check_choice("layout", self.layout, LAYOUTS)


@dataclass
class LabelledFile:
    path: Path
    layout: str
    records: list[Record]
    faults: list[Fault]
    remarks: list[str]

    def describe(self) -> str:
        quads = len(quads_of(self.records))
        bad = f", {counted(len(self.faults), 'bad row')}" if self.faults else ""
        counts = f"{counted(len(self.records), 'text')}, {counted(quads, 'quad')}{bad}"
        heading = f"Read {self.path} in the layout {self.layout!r}: {counts}."
        return "\n".join([heading, *self.remarks]).replace("\n", "\n  ")


def read_files(paths: Sequence[Path], options: ReadOptions) -> tuple[list[LabelledFile], list[str]]:
    """The files at `paths`, with one spelling of each sentiment, and lines that say which."""
    files = [_read_file(path, options) for path in paths]
    categories, sentiments = (
        known and list(map(one_spelling, known))
        for known in (options.categories, options.sentiments)
    )
    records = [record for file in files for record in file.records]
    for record in records:
        record.domain = record.domain and one_spelling(record.domain)
        record.relabel("category", one_spelling)
        record.relabel("sentiment", one_spelling)
    respelled = unify_sentiments(records, sentiments)
    for file in files:
        for element, known in (("category", categories), ("sentiment", sentiments)):
            is_optional = element == "category" and options.optional_category
            file.faults += label_faults(file.records, element, known, is_optional)
        spoiled = {fault.origin for fault in file.faults}
        file.records = [record for record in file.records if record.origin not in spoiled]
        file.faults.sort(key=_position)
    return files, respelled


def read_records(path: Path, **options: Any) -> tuple[list[Record], list[Fault]]:
    """The file at `path` with all its sentences, as published. `options` are `ReadOptions`."""
    (file,), _ = read_files([path], ReadOptions(out_of_scope=True, **options))
    return file.records, file.faults


def _position(fault: Fault) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", fault.origin.rpartition(":")[2])]


def _read_file(path: Path, options: ReadOptions) -> LabelledFile:
    layout = options.layout or layout_of(path, options.encoding)
    items = list(_items(path, layout, options))
    records = [item for item in items if isinstance(item, Record)]
    faults = [item for item in items if isinstance(item, Fault)]
    remarks = [item.text for item in items if isinstance(item, Remark)]
    if not records and not faults:
        raise AcosError(" ".join([f"{path} holds no labelled text.", *remarks]))
    last = list(takewhile(lambda record: not record.all_quads, reversed(records)))
    if len(last) >= _UNFINISHED_RUN or (last and len(last) == len(records)):
        remarks.append(
            f"The texts from {last[-1].origin} on have no labels, and are read as having no "
            "opinion. Remove any that nobody has labelled yet."
        )
    return LabelledFile(path, layout, records, faults, remarks)


def _items(path: Path, layout: str, options: ReadOptions) -> Iterable[Item]:
    encoding, given = options.encoding, options.text_column
    if layout == "table":
        return label_table.read(Table(path, None, encoding, given, options.sheet))
    if layout in _EXPORTS:
        return _EXPORTS[layout](path, encoding, [given] if isinstance(given, str) else given or [])
    if layout in _DATA_SETS:
        return _DATA_SETS[layout](path, encoding)
    return semeval.read(path, by_category=layout != "semeval", out_of_scope=options.out_of_scope)
