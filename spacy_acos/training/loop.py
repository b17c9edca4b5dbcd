"""The training loop, and its estimate of the time that is left.

`spacy train` has a loop of spaCy's own, which takes its steps through the same `ResumePoint` and
reports to the same `Progress`.
"""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from ..errors import rough_duration
from .resuming import ResumePoint

if TYPE_CHECKING:
    from .stepping import Stepper

Log = Callable[[str], None]
_SECONDS_TO_FIRST_ESTIMATE = 30


def log_to_stderr(message: str) -> None:
    tqdm.write(message, sys.stderr)


def take_steps(
    stepper: "Stepper",
    batches: Iterable[Sequence[Any]],
    rates: Sequence[float],
    *,
    dropout: float,
    adam: Mapping[str, Any],
    resume_file: Path | None = None,
    identity: object = None,
    describe: Callable[[Any], object] = lambda example: example,
    log: Log = log_to_stderr,
) -> None:
    """Take a step for each of the `batches`, at its learning rate in `rates`.

    `dropout` goes to `stepper.accumulate`, and the settings in `adam` to `stepper.step`.

    The state is saved in `resume_file`, which the caller deletes once the weights are safe. A run
    that finds it passes over the steps that are done, and is refused unless they were the same.
    That is judged by the `repr` of `identity`, which names the first weights, and of what
    `describe` gives for each example. `log` gets the time that is left.
    """
    point = ResumePoint(resume_file, stepper, (identity, len(rates)), describe)
    with closing(Progress(len(rates), log)) as progress:
        for batch, rate in zip(batches, rates, strict=True):
            losses = point.accumulate(batch, dropout)
            point.step(learn_rate=rate, **adam)
            progress.advance(point.steps_passed_over, losses)


class Progress:
    """A bar on a terminal. Elsewhere, a line after half a minute and at each tenth of the way."""

    def __init__(self, total: int, log: Log) -> None:
        self._total, self._log, self._done = total, log, 0
        self._bar: tqdm[Any] | None = None
        self._has_estimated = False

    def advance(self, steps_passed_over: int, losses: Mapping[str, float]) -> None:
        """Count a step with these `losses`. The clock starts beyond the `steps_passed_over`."""
        self._done += 1
        if self._done <= steps_passed_over:
            return
        if self._bar is None:
            self._start()
        elif self._bar.disable:
            self._log_estimate()
        else:
            self._bar.set_postfix(losses, refresh=False)
            self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _start(self) -> None:
        if self._done > 1:
            self._log(f"Going on from step {self._done - 1:,} of {self._total:,}.")
        self._first, self._began = self._done, monotonic()
        self._bar = tqdm(
            total=self._total, initial=self._done, unit=" steps", smoothing=0, disable=None
        )

    def _log_estimate(self) -> None:
        seconds, steps_left = monotonic() - self._began, self._total - self._done
        is_tenth = not self._done % max(1, self._total // 10)
        is_first = not self._has_estimated and seconds >= _SECONDS_TO_FIRST_ESTIMATE
        if steps_left > 0 and (is_tenth or is_first):
            left = rough_duration(seconds / (self._done - self._first) * steps_left)
            self._log(f"Step {self._done:,} of {self._total:,}, about {left} left.")
            self._has_estimated = True
