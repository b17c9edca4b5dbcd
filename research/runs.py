"""One cell of a table, with one seed: trained so that a kill loses little, and scored once."""

import json
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language

from spacy_acos.atomic import replacing

from .methods import COMPONENT, INITIALIZE, Scale, recipe, train
from .published import ScoredSet
from .scoring import score_on_test

_FOLDER = Path("training/runs")
# The test scores of finished runs, one JSON file each.
RESULTS = Path("metrics/runs")
FORMAT_VERSION = 1


def result_path(scale: Scale, dataset: str, method: str, seed: int | str) -> Path:
    return RESULTS / scale.name / dataset / method / f"{seed}.json"


def save_result(path: Path, scores: dict[str, Any]) -> None:
    """Whole or not at all, since a file's presence marks its run as finished."""
    with replacing(path) as unfinished:
        unfinished.write_text(json.dumps({"format_version": FORMAT_VERSION, **scores}, indent=1))


def f1_scores(scale: Scale, column: ScoredSet, method: str, normalization: str) -> list[float]:
    folder = result_path(scale, column.dataset, method, "*").parent
    runs = [json.loads(path.read_bytes())[normalization] for path in sorted(folder.glob("*.json"))]
    return [
        100 * (r["acos_per_type"][column.kind]["f"] if column.kind else r["acos_f"]) for r in runs
    ]


class Run(NamedTuple):
    scale: Scale
    dataset: str
    method: str
    seed: int

    @property
    def is_scored(self) -> bool:
        return result_path(*self).exists()

    @property
    def folder(self) -> Path:
        return _FOLDER / self.scale.name / self.dataset / self.method / str(self.seed)

    def pipeline(self, device: str) -> Language:
        """The one that was kept, or else one that is trained now, and kept until `discard`."""
        kept, resume_file = self.folder / "model-last", self.folder / "resume.pt"
        if kept.exists():
            return spacy.load(kept, config={f"{COMPONENT}.device": device})
        print(f"Training {self.method} on {self.dataset} with seed {self.seed}", flush=True)
        config, overrides = recipe(self.method, self.dataset, self.scale)
        overrides[f"{INITIALIZE}.resume_file"] = str(resume_file)
        nlp = train(config, overrides, self.seed, device)
        with replacing(kept) as unfinished:
            nlp.to_disk(unfinished)
        resume_file.unlink(missing_ok=True)
        return nlp

    def score(self, nlp: Language) -> None:
        save_result(result_path(*self), score_on_test(nlp, self.dataset))

    def discard(self) -> None:
        shutil.rmtree(self.folder)
