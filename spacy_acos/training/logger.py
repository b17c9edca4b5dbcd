"""A training log with a column for each loss. spaCy's own has one a component."""

import sys
from collections.abc import Callable
from typing import IO, Any

from spacy.language import Language
from spacy.util import registry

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
    name = next(n for n, factory in nlp.pipe_factories.items() if factory == "acos_generator")
    logged = -1

    def write(*cells: object) -> None:
        print("".join(f"{cell:>10}" for cell in cells), file=stdout, flush=True)

    def log_step(info: dict[str, Any] | None) -> None:
        nonlocal logged
        if info is None:
            return
        steps, logged = info["step"] - logged, info["step"]
        losses = (f"{info['losses'].get(f'{name}_{part}', 0) / steps:.4f}" for part in _LOSSES)
        scores = (f"{100 * (info['other_scores'].get(f'acos_{s}') or 0):.2f}" for s in "prf")
        write(info["epoch"], info["step"], *losses, *scores, info["seconds"])

    write("EPOCH", "STEP", *_LOSSES.values(), "DEV P", "DEV R", "DEV F1", "SECONDS")
    return log_step, lambda: None
