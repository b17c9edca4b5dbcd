"""Going on after a kill.

A run with the same seed deals the same batches and rates again. So a resumed run passes over the
steps that are done, and checks that they were the same. That also suits spaCy's loop, which cannot
start in the middle.
"""

import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from pickle import UnpicklingError
from typing import TYPE_CHECKING, Any

import torch

from ..atomic import replacing
from ..errors import AcosError, check_version

if TYPE_CHECKING:
    from .stepping import Stepper

FORMAT_VERSION = 1
SECONDS_BETWEEN_SAVES = 120


class ResumePoint:
    """Every step goes through here to the trainer, unless an earlier run has taken it."""

    def __init__(
        self,
        path: Path | None,
        trainer: "Stepper",
        start: object,
        describe: Callable[[Any], object] = lambda example: example,
    ) -> None:
        """With no `path`, nothing is saved. The `repr` of `start` identifies the first weights and
        the settings, and that of what `describe` gives identifies an example."""
        self._path, self._trainer, self._describe = path, trainer, describe
        self._history = hashlib.sha256(repr(start).encode())
        self._steps, self._first_step, self._saved_at = 0, "", time.monotonic()
        self._stored = _read(path) if path and path.exists() else None
        self.steps_passed_over = 0

    def accumulate(self, batch: Sequence[Any], dropout: float) -> dict[str, float]:
        """The trainer's losses on `batch` at this `dropout`, or none where it is passed over."""
        if not batch:
            return {}
        if self._path:
            self._record((list(map(self._describe, batch)), dropout))
        return {} if self._is_catching_up else self._trainer.accumulate(batch, dropout)

    def step(self, **adam: Any) -> None:
        """`adam` has the arguments of the trainer's `step`."""
        if self._is_catching_up:
            self.steps_passed_over += 1
        else:
            self._trainer.step(**adam)
        self._record(adam)
        self._end_step()

    @property
    def _is_catching_up(self) -> bool:
        return self._stored is not None

    def _record(self, event: object) -> None:
        self._history.update(repr(event).encode())

    def _end_step(self) -> None:
        self._steps += 1
        if self._steps == 1:
            self._first_step = self._history.hexdigest()
        if self._stored is None:
            if self._path and time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
                self._save(self._path)
        elif self._steps == self._stored["steps"]:
            self._restore(self._stored["history"], self._stored["trainer"])
            self._stored = None
        elif self._steps == 1 and "first_step" in self._stored:
            # A shorter run never catches up, and must not end with its first weights.
            self._restore(self._stored["first_step"], self._stored["trainer"])

    def _restore(self, history: str, state: dict[str, Any]) -> None:
        if history != self._history.hexdigest():
            raise AcosError(
                f"{self._path} is from a run with other data, settings or first weights. "
                "Delete it to start anew."
            )
        self._trainer.load_state(state)

    def _save(self, path: Path) -> None:
        state = {
            "format_version": FORMAT_VERSION,
            "steps": self._steps,
            "first_step": self._first_step,
            "history": self._history.hexdigest(),
            "trainer": self._trainer.state(),
        }
        with replacing(path) as unfinished:
            torch.save(state, unfinished)
        self._saved_at = time.monotonic()


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = dict(torch.load(path, map_location="cpu", weights_only=True))
        version = stored["format_version"]
    except (RuntimeError, EOFError, KeyError, IndexError, OSError, UnpicklingError):
        raise AcosError(f"{path} is damaged. Delete it to start anew.") from None
    check_version(version, FORMAT_VERSION, str(path))
    return stored
