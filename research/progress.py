"""A progress bar for training that never scores dev, and so has no log to show."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from tqdm import tqdm

from spacy_acos.training.schedule import planned_steps

PROGRESS = "research.Progress.v1"


@registry.loggers(PROGRESS)
def create_progress() -> Callable[..., Any]:
    return _start_bar


def _start_bar(nlp: Language, *streams: Any) -> tuple[Callable[[Any], Any], Callable[[], None]]:
    steps = planned_steps(nlp.config.interpolate()["training"])
    bar = tqdm(total=steps, unit=" steps", mininterval=10)
    return lambda info: bar.update(), bar.close
