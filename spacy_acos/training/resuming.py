"""Going on after a kill.

spaCy's loop cannot start in the middle, but with the same seed it deals the same batches and rates
again. So a resumed run passes over the steps that are done, and checks that they were the same.
"""

import hashlib
import time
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
    def __init__(self, path: Path, trainer: "Stepper", start: object) -> None:
        """`start` identifies the first weights and the settings."""
        self._path, self._trainer = path, trainer
        self._history = hashlib.sha256(repr(start).encode())
        self._steps, self._first_step, self._saved_at = 0, "", time.monotonic()
        self._stored = self._read() if path.exists() else None

    @property
    def is_catching_up(self) -> bool:
        return self._stored is not None

    def record(self, event: object) -> None:
        self._history.update(repr(event).encode())

    def end_step(self) -> None:
        self._steps += 1
        if self._steps == 1:
            self._first_step = self._history.hexdigest()
        if self._stored is None:
            if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
                self._save()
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

    def _save(self) -> None:
        state = {
            "format_version": FORMAT_VERSION,
            "steps": self._steps,
            "first_step": self._first_step,
            "history": self._history.hexdigest(),
            "trainer": self._trainer.state(),
        }
        with replacing(self._path) as unfinished:
            torch.save(state, unfinished)
        self._saved_at = time.monotonic()

    def _read(self) -> dict[str, Any]:
        try:
            stored = dict(torch.load(self._path, map_location="cpu", weights_only=True))
            version = stored["format_version"]
        except (RuntimeError, EOFError, KeyError, IndexError, OSError, UnpicklingError):
            raise AcosError(f"{self._path} is damaged. Delete it to start anew.") from None
        check_version(version, FORMAT_VERSION, str(self._path))
        return stored
