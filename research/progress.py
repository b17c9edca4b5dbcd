"""A progress bar for training that never scores dev, and so has no log to show."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from tqdm import tqdm

from spacy_acos.pipeline.loading import generator_of
from spacy_acos.training.schedule import planned_steps

PROGRESS = "research.Progress.v1"


@registry.loggers(PROGRESS)
def create_progress() -> Callable[..., Any]:
    return _start_bar


def _start_bar(nlp: Language, *streams: Any) -> tuple[Callable[[Any], Any], Callable[[], None]]:
    bar = _Bar(nlp)
    return bar.after_step, bar.close


class _Bar:
    """It opens once a resumed run has caught up, since steps passed over would count as speed."""

    def __init__(self, nlp: Language) -> None:
        self._component = generator_of(nlp)
        self._planned = planned_steps(nlp.config.interpolate()["training"])
        self._done = 0
        self._shown: tqdm[Any] | None = None

    def after_step(self, info: Any) -> None:
        self._done += 1
        if self._shown is not None:
            self._shown.update()
        elif self._done > self._component.steps_passed_over:
            self._shown = tqdm(
                total=self._planned, initial=self._done, unit=" steps", mininterval=10
            )

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()
