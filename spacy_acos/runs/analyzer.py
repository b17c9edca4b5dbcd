"""The model of a run, in this process or on Ray."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..model.checkpoint import BUNDLED, FAST
from ..pipeline.loading import generator_of, load_pipeline
from .analysis import analyze, chunks
from .manifest import join_model
from .results import Result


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
        if model and model not in (BUNDLED, FAST) and Path(model).exists():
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
    def has_faster_model(self) -> bool:
        is_default = self._settings.get("model", BUNDLED) == BUNDLED
        is_greedy = self.component.settings.decoding.decoding == "greedy"
        return is_default and is_greedy and self.component.loaded_model.device_type == "cpu"

    def __call__(
        self, texts: Iterable[str], after_chunk: Callable[[int], None] | None = None
    ) -> Iterator[Result]:
        if self._on_ray:
            from ..ray import analyze_on_ray

            yield from analyze_on_ray(texts, self._settings, self.counts)
            return
        for chunk in chunks(texts, self.component.loaded_model.device_type):
            yield from analyze(self._nlp, chunk)
            if after_chunk:
                after_chunk(len(chunk))
