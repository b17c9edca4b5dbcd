"""Any file of labelled data as checked records."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from pathlib import Path

from ..char_quad import elements_of
from ..errors import AcosError
from ..files.tables import Table
from ..files.text import DEFAULT_ENCODING, numbered_lines
from ..formats.scheme import plain_words
from ..text.normalize import normalize
from . import acos_tsv, hash_lines, memd, semeval, table
from .record import Fault, Record

_READERS = {
    "acos": acos_tsv.read,
    "hash": hash_lines.read,
    "memd": memd.read,
    "semeval": semeval.read,
}
LAYOUTS = (*_READERS, "table")
_ACOS_QUAD = re.compile(f"\t{acos_tsv.QUAD.pattern}")


def layout_of(path: Path, encoding: str) -> str:
    suffix = path.suffix.lower()
    if suffix == ".xml":
        return "semeval"
    if suffix in (".tsv", ".txt", ".json"):
        head = "\n".join(line for _, line in islice(numbered_lines(path, encoding), 20))
        if suffix == ".json":
            return "memd" if head.lstrip().startswith("[") else "table"
        return "acos" if _ACOS_QUAD.search(head) else "hash" if suffix == ".txt" else "table"
    return "table"


def read_records(
    path: Path,
    *,
    layout: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    text_column: str | None = None,
    sheet: str | None = None,
    categories: Collection[str] | None = None,
    sentiments: Collection[str] | None = None,
) -> tuple[list[Record], list[Fault]]:
    """With `categories` or `sentiments`, any other label is a fault."""
    layout = layout or layout_of(path, encoding)
    if layout == "table":
        items = list(table.read(Table(path, None, encoding, text_column, sheet)))
    else:
        items = list(_READERS[layout](path, encoding))
    if not items:
        raise AcosError(f"{path} holds no labelled text.")
    records = [item for item in items if isinstance(item, Record)]
    faults = [item for item in items if isinstance(item, Fault)]
    for element, known in (("category", categories), ("sentiment", sentiments)):
        faults += _label_faults(records, element, known)
    spoiled = {fault.origin for fault in faults}
    faults.sort(key=lambda fault: int(fault.origin.rpartition(":")[2]))
    return [record for record in records if record.origin not in spoiled], faults


def _label_key(label: str) -> str:
    return plain_words(normalize(label).text).removesuffix(" .")


def _label_faults(
    records: Sequence[Record], element: str, known: Collection[str] | None
) -> Iterable[Fault]:
    labels = [label for record in records for label in record.all_quads]
    if element not in elements_of(labels):
        return
    counts = Counter(getattr(label, element) for label in labels)
    usual = {_label_key(value): value for value, _ in reversed(counts.most_common()) if value}
    for record in records:
        for value in dict.fromkeys(getattr(label, element) for label in record.all_quads):
            if not value:
                yield Fault(record.origin, f"a quad has no {element}, and others have one")
            elif known is not None and value not in known:
                yield Fault(record.origin, f"unknown {element} {value!r}")
            elif known is None and (spelling := usual[_label_key(value)]) != value:
                yield Fault(record.origin, f"the {element} {value!r} is elsewhere {spelling!r}")
