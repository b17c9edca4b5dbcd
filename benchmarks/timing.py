"""Timing one way of reading texts. As a command, it times `nlp.pipe` with the settings given."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from spacy_acos.text.language import foreign_language

from .memory import peak_megabytes

Read = Callable[[Sequence[str]], list[Any]]


def measure(read: Read, texts: Sequence[str], device: str, *, warm_all: bool) -> dict[str, Any]:
    import torch

    read(texts[:: 1 if warm_all else 80])
    seconds, results = _timed(read, texts)
    return {
        "rate": len(texts) / seconds,
        "latency": median(_timed(read, [text])[0] for text in texts[:15]),
        "memory": peak_megabytes() if device == "cpu" else torch.cuda.max_memory_allocated() / 1e6,
        "results": results,
    }


def _timed(read: Read, texts: Sequence[str]) -> tuple[float, list[Any]]:
    start = time.perf_counter()
    results = read(texts)
    return time.perf_counter() - start, results


def main() -> None:
    import spacy

    settings, texts = json.load(sys.stdin)
    nlp, device = spacy.blank("en"), settings["device"]
    nlp.add_pipe("acos_generator", config=settings)

    def read(batch: Sequence[str]) -> list[Any]:
        return [doc._.quads for doc in nlp.pipe(batch)]

    # The language detector loads once, at the first unclear sentence. That is start-up.
    foreign_language("xq zv wj kq")
    # A GPU records a graph for each shape that it meets.
    found = measure(read, texts, device, warm_all=device != "cpu")
    found["results"] = [[quad.to_dict() for quad in quads] for quads in found["results"]]
    print(json.dumps(found))


if __name__ == "__main__":
    main()
