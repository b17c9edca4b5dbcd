"""spaCy's training loop on the packaged config, sized to the data."""

from collections.abc import Callable, Iterator
from math import sqrt
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.util import fix_random_seed, load_config, registry, resolve_dot_names
from thinc.api import Config
from tqdm import tqdm

from ..pipeline.factory import FACTORY

_CONFIGS = Path(__file__).parent.parent / "configs"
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
    # In reviews, which is what spaCy's batcher counts.
    batch_size: int
    steps: int

    @classmethod
    def of(cls, reviews: int, sentences: int, epochs: int) -> "Plan":
        batch_size = max(1, round(_SENTENCES_IN_A_BATCH * reviews / sentences))
        return cls(epochs, batch_size, epochs * -(-reviews // batch_size))


def packaged_config() -> Config:
    return load_config(_CONFIGS / "base.cfg").merge(load_config(_CONFIGS / "own_data.cfg"))


def initialize(nlp: Language) -> Iterator[dict[str, Any]]:
    """Checks the data. The result takes a step each time that it is advanced, and never scores."""
    config = nlp.config.interpolate()
    fix_random_seed(config["training"]["seed"])
    training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    (corpus,) = resolve_dot_names(config, [training["train_corpus"]])
    nlp.initialize(lambda: corpus(nlp), sgd=training["optimizer"])
    steps = train_while_improving(
        nlp,
        training["optimizer"],
        create_train_batches(nlp, corpus, training["batcher"], training["max_epochs"]),
        lambda: (0.0, {}),
        dropout=training["dropout"],
        # spaCy sums the losses between two evaluations.
        eval_frequency=1,
        accumulate_gradient=training["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=[],
        annotating_components=[],
        before_update=None,
    )
    return (info["losses"] for _, info, _ in steps)


def take_steps(steps: Iterator[dict[str, Any]], total: int, tell: Callable[[str], None]) -> None:
    """With a progress bar, or else a line for each tenth of the way."""
    # Steps that an earlier run has done come with no loss.
    first = next((i for i, losses in enumerate(steps) if losses.get(FACTORY)), total - 1)
    if first:
        tell(f"Going on from step {first:,} of {total:,}.")
    with tqdm(total=total, initial=first + 1, unit=" steps", smoothing=0, disable=None) as bar:
        began = monotonic()
        for done, losses in enumerate(steps, first + 2):
            bar.set_postfix_str(f"loss {losses.get(f'{FACTORY}_generation', 0):.3f}", refresh=False)
            bar.update()
            if bar.disable and not done % max(1, total // 10):
                left = (monotonic() - began) / (done - first - 1) * (total - done)
                tell(f"Step {done:,} of {total:,}, {tqdm.format_interval(left)} left.")
