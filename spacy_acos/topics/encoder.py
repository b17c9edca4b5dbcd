"""A small sentence encoder: phrases in, unit vectors out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..errors import AcosError
from ..model.hub import download

NAME = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH = 384
# The length that the encoder's makers read up to.
MOST_TOKENS = 256
_BATCH_TOKENS = 1024


class EncoderUnavailable(AcosError):
    """The sentence encoder could not be fetched or loaded."""


@cache
def load() -> tuple[Any, Any]:
    """The tokenizer and the network, once a process."""
    try:
        folder = download(NAME, REVISION)

        from tokenizers import Tokenizer

        from .bert import Bert

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        network = Bert(folder)
    except Exception as error:
        raise EncoderUnavailable(f"The sentence encoder is not available. {error}") from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, network


def encode(phrases: Sequence[str]) -> np.ndarray:
    """A row for each phrase. An empty phrase gets zeros, so it adds nothing to a sum."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row, phrase in enumerate(phrases):
        if words := plain(phrase):
            rows[words].append(row)
    vectors = np.zeros((len(phrases), WIDTH), dtype=np.float32)
    if rows:
        for places, vector in zip(rows.values(), _embed(list(rows)), strict=True):
            vectors[places] = vector
    return vectors


def _embed(phrases: list[str]) -> np.ndarray:
    tokenizer, network = load()
    # One at a time, since the tokenizer's own threads do not survive a fork either.
    tokens = [tokenizer.encode(phrase).ids for phrase in phrases]
    # A batch holds phrases of one length, so no work goes into padding.
    by_length: dict[int, list[int]] = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    vectors = np.empty((len(phrases), WIDTH), dtype=np.float32)
    for length, rows in by_length.items():
        size = _BATCH_TOKENS // length
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            vectors[batch] = network.mean_states([tokens[row] for row in batch])
    return unit(vectors)


def plain(phrase: str | None) -> str:
    """The encoder sees no case or spacing. The tokenizer rejects half a surrogate pair."""
    return " ".join((phrase or "").encode(errors="ignore").decode().lower().split())


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
