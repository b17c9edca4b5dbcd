"""One run: from training and dev records to a saved pipeline and its scores."""

import gc
import hashlib
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from glob import escape
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.util import load_model_from_config

from ..atomic import replacing
from ..corpus.docs import to_docs, write_docs
from ..corpus.record import Record, quads_of
from ..errors import AcosError, counted
from ..model.checkpoint import BUNDLED
from ..model.loaded import LoadedModel
from ..pipeline.factory import FACTORY
from ..pipeline.loading import generator_of, load_pipeline
from .calibrate import calibrate_domain
from .cases import collect
from .checks import check_dev_data
from .gold import gold_passages
from .loop import SMALL_EPOCHS, T5_EPOCHS, Plan, initialize, packaged_config, take_steps
from .start import Baseline, for_one_domain, is_small, score, score_untrained

# In the dev set. A threshold that is chosen on fewer would follow their noise.
LEAST_QUADS_TO_CALIBRATE = 50
# These save a third of the time, and suit a model that already knows its task.
_SHORT_CUTS = {"frozen_layers": 4, "short_output": True}
_SMALL_RATE = 0.0015
_DIGEST_LENGTH = 8


class Outcome(NamedTuple):
    before: Baseline | None
    after: dict[str, Any]
    is_calibrated: bool


@dataclass(frozen=True, kw_only=True)
class Run:
    train: Sequence[Record]
    dev: Sequence[Record]
    domain: str
    output: Path
    tell: Callable[[str], None]
    model: str = BUNDLED
    device: str = "auto"
    epochs: int | None = None
    seed: int = 0
    skip_bad: bool = False

    def __call__(self) -> Outcome:
        # The place is claimed first, so that an unwritable one costs no training.
        with replacing(self.output) as folder, tempfile.TemporaryDirectory() as scratch:
            folder.mkdir()
            folder.rmdir()
            before = self._fit(Path(scratch))
            gc.collect()
            nlp = load_pipeline(str(Path(scratch) / "model"), device=self.device)
            self.tell("Scoring the trained model.")
            is_calibrated = len(quads_of(self.dev)) >= LEAST_QUADS_TO_CALIBRATE
            if is_calibrated:
                self._calibrate(nlp)
            after = score(nlp, self.dev, quads_of(self.train))
            nlp.meta["performance"] = after
            # The pipeline may be used on another machine.
            nlp.get_pipe_config(FACTORY)["device"] = "auto"
            nlp.to_disk(folder)
        for state in self._resume_files():
            state.unlink()
        return Outcome(before, after, is_calibrated)

    def _fit(self, scratch: Path) -> Baseline | None:
        nlp = self._untrained_pipeline()
        component, docs = generator_of(nlp), list(to_docs(self.train, nlp))
        gold = [x for doc in docs for x in gold_passages(doc, component.passages, self.domain)]
        if small := is_small(self.model):
            nlp.config["training"]["optimizer"]["learn_rate"]["learn_rate"] = _SMALL_RATE
        epochs = self.epochs or (SMALL_EPOCHS if small else T5_EPOCHS).on(len(gold))
        plan = Plan.of(len(docs), len(gold), epochs)
        write_docs(docs, scratch / "train.spacy")
        nlp.config["paths"]["train"] = str(scratch / "train.spacy")
        nlp.config["training"]["max_epochs"] = plan.epochs
        nlp.config["training"]["batcher"]["size"] = plan.batch_size
        settings = nlp.config["initialize"]["components"][FACTORY]
        identity = [(x.passage, x.quads) for x in gold], plan, self.domain, self.seed, settings
        settings["resume_file"] = str(self._resume_file(identity, component.loaded_model))
        steps = initialize(nlp)
        trained_keys = {item.passage.key for item in gold}
        check_dev_data(list(to_docs(self.dev, nlp)), trained_keys, component.loaded_model.spec)
        before = self._baseline()
        self.tell(
            f"Training for {counted(plan.epochs, 'epoch')} on {counted(len(gold), 'sentence')}."
        )
        take_steps(steps, plan.steps, self.tell)
        nlp.config["paths"]["train"] = None
        del nlp.config["initialize"]["components"][FACTORY]["resume_file"]
        nlp.to_disk(scratch / "model")
        return before

    def _untrained_pipeline(self) -> Language:
        config = packaged_config()
        config["system"]["seed"] = self.seed
        config["components"][FACTORY] |= {"domain": self.domain, "device": self.device}
        settings = {"skip_bad": self.skip_bad} | (_SHORT_CUTS if self.model == BUNDLED else {})
        config["initialize"]["components"][FACTORY] |= settings
        nlp = load_model_from_config(config, auto_fill=True)
        component, start = generator_of(nlp), generator_of(load_pipeline(self.model)).loaded_model
        spec = start.stored_spec
        spec = spec and for_one_domain(spec, self.domain, quads_of(self.train))
        component.loaded_model = LoadedModel(component.settings.model, start.checkpoint, spec)
        return nlp

    def _resume_file(self, identity: object, start: LoadedModel) -> Path:
        """Named for the run, so that one with other labels or settings starts anew."""
        digest = hashlib.sha256(repr((identity, start.checkpoint.fingerprint)).encode())
        output = self.output.resolve()
        path = output.with_name(f"{output.name}.{digest.hexdigest()[:_DIGEST_LENGTH]}.resume")
        if not path.exists() and self._resume_files():
            self.tell("Starting anew: the unfinished run had other labels or settings.")
        return path

    def _resume_files(self) -> list[Path]:
        output = self.output.resolve()
        return list(
            output.parent.glob(f"{escape(output.name)}.{'[0-9a-f]' * _DIGEST_LENGTH}.resume")
        )

    def _baseline(self) -> Baseline | None:
        self.tell("Scoring the model before training.")
        try:
            return score_untrained(self.model, self.device, self.domain, self.train, self.dev)
        except AcosError as error:
            self.tell(f"Warning: there is no score from before training. {error}")
            return None

    def _calibrate(self, nlp: Language) -> None:
        component = generator_of(nlp)
        model = component.loaded_model
        fitted = calibrate_domain(self.domain, collect(nlp, self.dev, "greedy"))
        # Beam search gives a quad the same kind of probability as greedy search does.
        keys = map(model.spec.calibration_key, ("greedy", "beam"))
        spec = replace(model.spec, calibration=dict.fromkeys(keys, fitted))
        component.loaded_model = replace(model, given_spec=spec)
