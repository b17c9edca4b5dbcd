"""The project's labels: stand-off ones for `general`, and the sentences written for training."""

import json
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

from spacy_acos.corpus.record import Record, one_sentence
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.text.domains import GENERAL

from ..datasets import fetch

ASSETS = Path(__file__).parent.parent.parent / "assets"

# Records by their field, such as "banks".
ByField = dict[str, list[Record]]


def general_sentences(split: str, copies: str = "") -> ByField:
    """A row's text is ranges of characters in its public source, and any marks between them."""

    def text_of(row: dict[str, Any]) -> str:
        source = source_text(row["source"], copies)
        return "".join(x if isinstance(x, str) else source[slice(*x)] for x in row["text"])

    return _by_field(ASSETS / f"general/{split}.jsonl", text_of)


def written_sentences(split: str) -> list[Record]:
    return list(all_fields(_by_field(ASSETS / f"written/{split}.jsonl", itemgetter("text"))))


def all_fields(records: ByField) -> Iterator[Record]:
    return (record for field in records.values() for record in field)


@cache
def source_text(file: str, copies: str) -> str:
    """The file as it is, with no regard for its layout. Offsets count these characters."""
    path = fetch(file, copies)
    if path.suffix != ".zip":
        return path.read_bytes().decode(errors="replace")
    with zipfile.ZipFile(path) as archive:
        names = (n for n in archive.namelist() if n.startswith("topics/") and n.endswith(".data"))
        return b"\n".join(map(archive.read, sorted(names))).decode(errors="replace")


def _by_field(path: Path, text_of: Callable[[dict[str, Any]], str]) -> ByField:
    records: ByField = {}
    for line, row in enumerate(map(json.loads, path.read_bytes().splitlines()), 1):
        # Shifting makes tuples of JSON's lists.
        quads = [CharQuad(*quad).shift(0) for quad in row["quads"]]
        record = one_sentence(f"{path.parent.name}/{path.name}:{line}", text_of(row), quads)
        record.domain = row.get("domain", GENERAL)
        records.setdefault(row["field"], []).append(record)
    return records
