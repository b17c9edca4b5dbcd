"""Two small sentence encoders, for English and for many languages: phrases in, unit vectors out."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import AcosError
from ..model.hub import download

WIDTH = 384
_BATCH_TOKENS = 1024

Encode = Callable[[Sequence[str]], np.ndarray]


class EncoderUnavailable(AcosError):
    """A sentence encoder could not be fetched or loaded."""


class SentenceEncoder(NamedTuple):
    name: str
    revision: str
    # The length that its makers read up to.
    most_tokens: int


ENGLISH = SentenceEncoder(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 256
)
MULTILINGUAL = SentenceEncoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    128,
)


def fetch() -> None:
    """Puts both encoders in the cache, so that topics and own categories work offline."""
    for encoder in (ENGLISH, MULTILINGUAL):
        download(encoder.name, encoder.revision)


@cache
def load(encoder: SentenceEncoder) -> tuple[Any, Any]:
    """The tokenizer and the network, once a process."""
    from tokenizers import Tokenizer
    from transformers import AutoModel
    from transformers.utils import logging

    from ..model.device import use_one_thread_after_fork

    use_one_thread_after_fork()
    had_bars = logging.is_progress_bar_enabled()
    try:
        folder = download(encoder.name, encoder.revision)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        logging.disable_progress_bar()
        network = AutoModel.from_pretrained(folder).to("cpu").requires_grad_(False)
    except Exception as error:
        raise EncoderUnavailable(f"The sentence encoder is not available. {error}") from error
    finally:
        if had_bars:
            logging.enable_progress_bar()
    tokenizer.no_padding()
    tokenizer.enable_truncation(encoder.most_tokens)
    return tokenizer, network


def encode(phrases: Sequence[str], encoder: SentenceEncoder = ENGLISH) -> np.ndarray:
    """A row for each phrase. An empty phrase gets zeros, so it adds nothing to a sum."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row, phrase in enumerate(phrases):
        if words := plain(phrase) if encoder is ENGLISH else phrase:
            rows[words].append(row)
    vectors = np.zeros((len(phrases), WIDTH), dtype=np.float32)
    if rows:
        for places, vector in zip(rows.values(), _embed(list(rows), encoder), strict=True):
            vectors[places] = vector
    return vectors


def _embed(phrases: list[str], encoder: SentenceEncoder) -> np.ndarray:
    import torch

    tokenizer, network = load(encoder)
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
            inputs = torch.tensor([tokens[row] for row in batch], device="cpu")
            vectors[batch] = network(inputs).last_hidden_state.mean(1).numpy()
    return unit(vectors)


def plain(phrase: str | None) -> str:
    """The English encoder sees no case or spacing. A tokenizer rejects half a surrogate pair."""
    return " ".join((phrase or "").encode(errors="ignore").decode().lower().split())


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


@cache
def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Weights that were fitted on these encoders' vectors."""
    with np.load(path) as stored:
        return dict(stored)
