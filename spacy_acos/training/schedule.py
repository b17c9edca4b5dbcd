"""How many steps a run takes, and its learning rate at each, whatever the corpus's size."""

from collections.abc import Iterable
from math import ceil, sqrt
from typing import Any, NamedTuple

from spacy.util import registry

from ..corpus.docs import count_docs

_WARMUP_DECAY = "spacy-acos.WarmupDecay.v1"
_SENTENCES_IN_A_BATCH = 8


class Epochs(NamedTuple):
    # For 200 sentences. Fewer need more passes, and more need fewer.
    usual: int
    least: int
    most: int

    def on(self, sentences: int) -> int:
        return min(max(round(self.usual * sqrt(200 / sentences)), self.least), self.most)


T5_EPOCHS, SMALL_EPOCHS = Epochs(8, 3, 15), Epochs(14, 5, 30)


class Plan(NamedTuple):
    epochs: int
    # In reviews.
    batch_size: int
    steps: int

    @classmethod
    def of(cls, reviews: int, sentences: int, epochs: int) -> "Plan":
        batch_size = max(1, round(_SENTENCES_IN_A_BATCH * reviews / sentences))
        return cls(epochs, batch_size, epochs * ceil(reviews / batch_size))


def linear_rates(peak: float, steps: int, warmup: float) -> list[float]:
    """A rate for each of the `steps`: up to `peak` over their share `warmup`, then down to 0."""
    rising = max(1, round(warmup * steps))
    falling = max(1, steps - rising)
    return [peak * min((step + 1) / rising, (steps - step) / falling) for step in range(steps)]


def _count_steps(corpus: str, epochs: int, batch_size: int) -> int:
    return epochs * ceil(count_docs(corpus) / batch_size)


def planned_steps(training: dict[str, Any]) -> int:
    """The steps of a config's interpolated `training`, or 0 where its schedule does not say."""
    rate = training["optimizer"].get("learn_rate")
    if not isinstance(rate, dict) or rate.get("@schedules") != _WARMUP_DECAY or not rate["corpus"]:
        return 0
    steps = _count_steps(rate["corpus"], rate["epochs"], rate["batch_size"])
    return min(steps, training["max_steps"] + 1) if training["max_steps"] else steps


@registry.schedules(_WARMUP_DECAY)
def warmup_decay(
    learn_rate: float, corpus: str | None, epochs: int, batch_size: int, warmup: float = 0.05
) -> Iterable[float]:
    """`linear_rates` with this `warmup`, for `epochs` over `corpus` in batches of `batch_size`.

    With no corpus to count, the rate stays at `learn_rate`.
    """
    steps = _count_steps(corpus, epochs, batch_size) if corpus else 0
    yield from linear_rates(learn_rate, steps, warmup) or [learn_rate]
