"""The log of `spacy train`: a column for each loss, the time that is left, and the last step."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop as spacy_loop
from spacy.util import registry, resolve_dot_names
from tqdm import tqdm

from .loop import Progress
from .schedule import planned_steps

_LOSSES = {
    "generation": "CROSS-ENT",
    "sentiment": "SCL SENT",
    "aspect": "SCL ASP",
    "opinion": "SCL OPIN",
}


@registry.loggers("spacy-acos.Logger.v1")
def create_logger() -> Callable[..., Any]:
    return _start_log


def _start_log(
    nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
) -> tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]:
    log = _Log(nlp, stdout, stderr)
    return log.after_step, log.finish


class _Log:
    def __init__(self, nlp: Language, stdout: IO[str], stderr: IO[str]) -> None:
        self._nlp, self._stdout = nlp, stdout
        self._name = next(n for n, made in nlp.pipe_factories.items() if made == "acos_generator")
        self._component: Any = nlp.get_pipe(self._name)
        self._step = -1
        # What spaCy reported at its latest evaluation.
        self._latest: dict[str, Any] = {"step": -1}
        total = planned_steps(nlp.config.interpolate()["training"])
        self._progress = Progress(total, lambda line: tqdm.write(line, stderr)) if total else None
        self._write("EPOCH", "STEP", *_LOSSES.values(), "DEV P", "DEV R", "DEV F1", "SECONDS")

    def after_step(self, info: dict[str, Any] | None) -> None:
        """`info` is only given after an evaluation."""
        self._step += 1
        if info is not None:
            self._write_evaluation(info)
            self._latest = info
        if self._progress:
            self._progress.advance(self._component.steps_passed_over, {})

    def finish(self) -> None:
        if self._progress:
            self._progress.close()
        # spaCy also calls this on its way out of an error or a Ctrl+C.
        if self._step > self._latest["step"] and sys.exception() is None:
            scores = _percentages(self._score_last_step())
            self._write("last", self._step, *[""] * len(_LOSSES), *scores)

    def _write_evaluation(self, info: dict[str, Any]) -> None:
        """With the mean losses since the last row. Steps that were passed over get no row."""
        first_step = max(self._latest["step"] + 1, self._component.steps_passed_over)
        if steps := info["step"] + 1 - first_step:
            sums = (info["losses"].get(f"{self._name}_{part}", 0) for part in _LOSSES)
            losses = (f"{total / steps:.4f}" for total in sums)
            scores = _percentages(info["other_scores"])
            self._write(info["epoch"], info["step"], *losses, *scores, info["seconds"])

    def _score_last_step(self) -> dict[str, Any]:
        """spaCy only does if it falls on an evaluation. It replaces model-best if it is best."""
        nlp, latest, config = self._nlp, self._latest, self._nlp.config.interpolate()
        training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        (dev,) = resolve_dot_names(config, [training["dev_corpus"]])
        score, scores = spacy_loop.create_evaluation_callback(nlp, dev, training["score_weights"])()
        with nlp.select_pipes(disable=training["frozen_components"]):
            spacy_loop.update_meta(training, nlp, {"other_scores": scores, "losses": {}})
        if "output_path" in latest and score >= max(latest["checkpoints"])[0]:
            best = Path(latest["output_path"]).with_name(spacy_loop.DIR_MODEL_BEST)
            shutil.rmtree(best)
            spacy_loop.create_before_to_disk_callback(training["before_to_disk"])(nlp).to_disk(best)
        return scores

    def _write(self, *cells: object) -> None:
        tqdm.write("".join(f"{cell:>10}" for cell in cells), self._stdout)
        self._stdout.flush()


def _percentages(scores: dict[str, Any]) -> list[str]:
    return [f"{100 * (scores.get(f'acos_{name}') or 0):.2f}" for name in "prf"]
