"""The project's labels: stand-off ones for `general`, and the sentences written for training."""

import json
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from spacy_acos.corpus.record import Record, one_sentence
from spacy_acos.doc.char_quad import TERMS, CharQuad
from spacy_acos.text.domains import GENERAL

from ..datasets import fetch

ASSETS = Path(__file__).parent.parent.parent / "assets"

# Records by their field, such as "banks".
ByField = dict[str, list[Record]]


def general_sentences(split: str, copies: str = "") -> ByField:
    """A row's text is ranges of characters in its public source, and any marks between them."""

    def parse(origin: str, row: dict[str, Any]) -> Record:
        source = source_text(row["source"], copies)
        text = "".join(x if isinstance(x, str) else source[slice(*x)] for x in row["text"])
        quads = [
            CharQuad(aspect and tuple(aspect), category, opinion and tuple(opinion), sentiment)
            for aspect, category, opinion, sentiment in row["quads"]
        ]
        return one_sentence(origin, text, quads)

    return _by_field(ASSETS / f"general/{split}.jsonl", parse)


def written_sentences(split: str) -> list[Record]:
    def parse(origin: str, row: dict[str, Any]) -> Record:
        quads = []
        for quad in row["quads"]:
            aspect, opinion = (quad[n] and (quad[f"{n}_start"], quad[f"{n}_end"]) for n in TERMS)
            quads.append(CharQuad(aspect, quad["category"], opinion, quad["sentiment"]))
        return one_sentence(origin, row["text"], quads)

    return list(all_fields(_by_field(ASSETS / f"written/{split}.jsonl", parse)))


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


def _by_field(path: Path, parse: Callable[[str, dict[str, Any]], Record]) -> ByField:
    records: ByField = {}
    for line, row in enumerate(map(json.loads, path.read_bytes().splitlines()), 1):
        record = parse(f"{path.parent.name}/{path.name}:{line}", row)
        record.domain = row.get("domain", GENERAL)
        records.setdefault(row["field"], []).append(record)
    return records
