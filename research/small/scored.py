"""The sets that only the small model is scored on."""

import json
from collections.abc import Iterator
from pathlib import Path

from .given_terms import SETS, given_terms


def scored_texts(copies: str) -> Iterator[str]:
    for split in ("dev", "test"):
        for name in SETS:
            yield from given_terms(name, split, copies)
        for path in Path(copies).glob(f"whole/*-{split}.jsonl"):
            yield from (json.loads(line)["text"] for line in path.read_bytes().splitlines())
