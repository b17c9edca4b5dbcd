"""The model of a run, in this process or on Ray."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from time import monotonic
from typing import Any

from ..errors import AcosError, rough_duration
from ..model.checkpoint import BUNDLED, BUNDLED_NAMES
from ..pipeline.loading import generator_of, load_pipeline
from .analysis import analyze, chunks
from .manifest import join_model
from .results import Result
from .source import Tell

_LONG_RUN_SECONDS = 600
# After the first chunk, which also loads the model.
_SECONDS_TO_ESTIMATE = 15


class Analyzer:
    """Texts in, and a result for each in the same order. The weights load at the first text."""

    def __init__(self, settings: Mapping[str, Any], *, on_ray: bool = False) -> None:
        self._settings, self._on_ray = dict(settings), on_ray
        self._nlp = load_pipeline(**settings)
        self.component = generator_of(self._nlp)
        # Fails now on an unknown domain, before any file is written or any actor started.
        self.component.predict([])
        # How often each kind of note was made.
        self.counts: Counter[str] = Counter() if on_ray else self.component.counts
        model = settings.get("model")
        if model and model not in BUNDLED_NAMES and Path(model).exists():
            self._settings["model"] = str(Path(model).resolve())

    def in_domain(self, domain: str) -> "Analyzer":
        return Analyzer(self._settings | {"domain": domain}, on_ray=self._on_ray)

    @property
    def signature(self) -> str:
        """The weights and the settings that decide the results."""
        config = self._nlp.config["components"][self.component.name]
        settings = {
            name: value for name, value in config.items() if name not in ("model", "device")
        }
        return join_model(self.component.loaded_model.fingerprint, settings)

    @property
    def _has_faster_model(self) -> bool:
        is_default = self._settings.get("model", BUNDLED) == BUNDLED
        is_greedy = self.component.settings.decoding.decoding == "greedy"
        return is_default and is_greedy and self.component.loaded_model.device_type == "cpu"

    def __call__(self, texts: Iterable[str], estimate: "Estimate") -> Iterator[Result]:
        if self._on_ray:
            from ..ray import analyze_on_ray

            yield from analyze_on_ray(texts, self._settings, self.counts)
            return
        for chunk in chunks(texts, self.component.loaded_model.device_type):
            yield from self._until_error(chunk)
            if self._has_faster_model:
                estimate.add(len(chunk))

    def _until_error(self, texts: list[str]) -> Iterator[Result]:
        """One review may need a model that cannot be fetched. Those before it are not lost."""
        try:
            yield from analyze(self._nlp, texts)
        except AcosError:
            for text in texts:
                yield from analyze(self._nlp, [text])


class Estimate:
    """Tells the user once, early in a long run, how long it will take."""

    def __init__(self, rows: int, tell: Tell) -> None:
        self._rows, self._tell = rows, tell
        self._began: float | None = None
        self._timed_rows, self._is_made = 0, False

    def add(self, finished_rows: int) -> None:
        if self._began is None:
            self._began = monotonic()
            return
        self._timed_rows += finished_rows
        seconds = monotonic() - self._began
        if self._is_made or seconds < _SECONDS_TO_ESTIMATE:
            return
        self._is_made, expected = True, seconds / self._timed_rows * self._rows
        if expected > _LONG_RUN_SECONDS:
            self._tell(
                f"This run will take about {rough_duration(expected)}. --model fast and "
                "--model small take a fraction of that."
            )
