"""Telling the user, early in a long run, what the fast model would take."""

from time import monotonic

from ..errors import rough_duration
from .source import Tell

_LONG_RUN_SECONDS = 600
# After the first chunk, which also loads the model.
_SECONDS_TO_JUDGE = 15
# From docs/speed.md.
_FAST_IS_FASTER_BY = 2.7


class Pace:
    def __init__(self, rows: int, tell: Tell) -> None:
        self._rows, self._tell = rows, tell
        self._began: float | None = None
        self._timed_rows, self._is_judged = 0, False

    def __call__(self, finished_rows: int) -> None:
        """After each chunk."""
        if self._began is None:
            self._began = monotonic()
            return
        self._timed_rows += finished_rows
        seconds = monotonic() - self._began
        if self._is_judged or seconds < _SECONDS_TO_JUDGE:
            return
        self._is_judged, expected = True, seconds / self._timed_rows * self._rows
        if expected > _LONG_RUN_SECONDS:
            whole, faster = map(rough_duration, (expected, expected / _FAST_IS_FASTER_BY))
            self._tell(
                f"This run will take about {whole}. With --model fast, which is "
                f"nearly as accurate, it would take about {faster}."
            )
