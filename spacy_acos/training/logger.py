"""A training log: a column for each loss, how long the run will take, and its last step."""

import sys
from collections.abc import Callable
from statistics import mean
from time import monotonic
from typing import IO, Any

from spacy.language import Language
from spacy.util import registry

from ..errors import rough_duration
from .last_step import score_last_step
from .schedule import planned_steps

_LOSSES = {
    "generation": "CROSS-ENT",
    "sentiment": "SCL SENT",
    "aspect": "SCL ASP",
    "opinion": "SCL OPIN",
}
# Long enough for the first steps, and those that a resumed run passes over, to be out of the mean.
_SECONDS_TO_JUDGE = 30
_STEPS_TO_JUDGE = 10


@registry.loggers("spacy-acos.Logger.v1")
def create_logger() -> Callable[..., Any]:
    return _start_log


def _start_log(
    nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
) -> tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]:
    log = _Log(nlp, stdout)
    return log.after_step, log.finish


class _Log:
    def __init__(self, nlp: Language, stdout: IO[str]) -> None:
        self._nlp, self._stdout = nlp, stdout
        self._name = next(n for n, made in nlp.pipe_factories.items() if made == "acos_generator")
        self._step = -1
        self._latest: dict[str, Any] = {"step": -1}
        # Until the time has been told.
        self._planned = planned_steps(nlp.config.interpolate()["training"])
        self._step_began = monotonic()
        self._step_seconds: list[float] = []
        self._write("EPOCH", "STEP", *_LOSSES.values(), "DEV P", "DEV R", "DEV F1", "SECONDS")

    def after_step(self, info: dict[str, Any] | None) -> None:
        """`info` is only given after an evaluation."""
        self._step += 1
        if info is not None:
            self._write_evaluation(info)
            self._latest = info
        elif self._planned:
            self._step_seconds.append(monotonic() - self._step_began)
            self._tell_time()
        self._step_began = monotonic()

    def finish(self) -> None:
        # spaCy also calls this on its way out of an error or a Ctrl+C.
        if self._step > self._latest["step"] and sys.exception() is None:
            scores = _percentages(score_last_step(self._nlp, self._latest))
            self._write("last", self._step, *[""] * len(_LOSSES), *scores)

    def _write_evaluation(self, info: dict[str, Any]) -> None:
        """With the mean losses since the last row. Steps that were passed over get no row."""
        component: Any = self._nlp.get_pipe(self._name)
        first_step = max(self._latest["step"] + 1, component.steps_passed_over)
        if steps := info["step"] + 1 - first_step:
            sums = (info["losses"].get(f"{self._name}_{part}", 0) for part in _LOSSES)
            losses = (f"{total / steps:.4f}" for total in sums)
            scores = _percentages(info["other_scores"])
            self._write(info["epoch"], info["step"], *losses, *scores, info["seconds"])

    def _tell_time(self) -> None:
        seconds = self._step_seconds
        if len(seconds) >= _STEPS_TO_JUDGE and sum(seconds) >= _SECONDS_TO_JUDGE:
            left = mean(seconds[-_STEPS_TO_JUDGE:]) * (self._planned - self._step - 1)
            told = f"{self._planned:,} steps in all, which leaves about {rough_duration(left)}."
            print(told, file=self._stdout, flush=True)
            self._planned = 0

    def _write(self, *cells: object) -> None:
        print("".join(f"{cell:>10}" for cell in cells), file=self._stdout, flush=True)


def _percentages(scores: dict[str, Any]) -> list[str]:
    return [f"{100 * (scores.get(f'acos_{name}') or 0):.2f}" for name in "prf"]
