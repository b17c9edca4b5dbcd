"""One cell of a table, with one seed: trained so that a kill loses little, and scored once."""

import shutil
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language

from spacy_acos.atomic import replacing

from .methods import COMPONENT, INITIALIZE, Scale, recipe, train
from .results import result_path, save_result
from .scoring import score_on_test

_FOLDER = Path("training/runs")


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
