"""A learning rate that warms up and decays over a number of epochs, whatever the corpus's size."""

from collections.abc import Iterable
from math import ceil
from typing import Any

from spacy.util import registry

from ..corpus.docs import count_docs

_WARMUP_DECAY = "spacy-acos.WarmupDecay.v1"


def count_steps(corpus: str, epochs: int, batch_size: int) -> int:
    return epochs * ceil(count_docs(corpus) / batch_size)


def planned_steps(training: dict[str, Any]) -> int:
    """Of a config's interpolated `[training]`, or 0 where its schedule does not tell."""
    rate = training["optimizer"].get("learn_rate")
    if not isinstance(rate, dict) or rate.get("@schedules") != _WARMUP_DECAY or not rate["corpus"]:
        return 0
    steps = count_steps(rate["corpus"], rate["epochs"], rate["batch_size"])
    return min(steps, training["max_steps"] + 1) if training["max_steps"] else steps


@registry.schedules(_WARMUP_DECAY)
def warmup_decay(
    learn_rate: float, corpus: str | None, epochs: int, batch_size: int, warmup: float = 0.05
) -> Iterable[float]:
    """Linear, to zero at the last step. With no corpus to count, the rate stays as it is."""
    steps = count_steps(corpus, epochs, batch_size) if corpus else 0
    rising = max(1, round(warmup * steps))
    for step in range(steps):
        yield learn_rate * min((step + 1) / rising, (steps - step) / max(1, steps - rising))
    if not steps:
        yield learn_rate
