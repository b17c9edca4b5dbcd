"""What `spacy-acos train` does: from labelled records to a saved pipeline and its scores."""

import gc
import hashlib
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from glob import escape
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import fix_random_seed, load_config, load_model_from_config, minibatch
from thinc.api import Optimizer

from ..atomic import replacing
from ..corpus.docs import to_docs, to_example
from ..corpus.record import Record, quads_of
from ..errors import AcosError, counted
from ..model.checkpoint import BUNDLED
from ..model.loaded import LoadedModel
from ..pipeline.factory import FACTORY
from ..pipeline.loading import generator_of, load_pipeline
from .calibrate import calibrate_domain
from .cases import collect
from .hyperparameters import TrainingSettings
from .loop import Log, log_to_stderr, take_steps
from .schedule import SMALL_EPOCHS, T5_EPOCHS, Plan, linear_rates
from .session import TrainingSession, adam_settings
from .split import Split, split_labels
from .start import Baseline, for_one_domain, is_small, score, score_untrained, usual_start

# In the dev set. A threshold that is chosen on fewer would follow their noise.
LEAST_QUADS_TO_CALIBRATE = 50
_CONFIGS = Path(__file__).parent.parent / "configs"
# These save a third of the time, and suit a model that already knows its task.
_SHORT_CUTS = {"frozen_layers": 4, "short_output": True}
_SMALL_RATE = 0.0015
_DIGEST_LENGTH = 8


class Outcome(NamedTuple):
    dev: Sequence[Record]
    before: Baseline | None
    after: dict[str, Any]
    is_calibrated: bool


def check_model_output(output: Path, inputs: Sequence[Path], *, overwrite: bool) -> None:
    """`output` is replaced whole, so it may hold none of the `inputs`, and nothing else but a
    pipeline to `overwrite`."""
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        if output.resolve() == Path.cwd():
            raise AcosError("The output is the current folder. Name a new one in it.")
        return
    parts = {"config.cfg", "meta.json", "tokenizer", "vocab", FACTORY}
    names = {path.name for path in output.iterdir()} - {".DS_Store"} if output.is_dir() else set()
    if names != parts or any(p.resolve().is_relative_to(output.resolve()) for p in inputs):
        raise AcosError(f"{output} holds something other than a trained model. Name a new folder.")
    if not overwrite:
        raise AcosError(f"{output} exists. Pass --overwrite to replace it.")


@dataclass(frozen=True, kw_only=True)
class FineTuning:
    """Its fields are the command's options. Those that are None follow from the labels."""

    output: Path
    domain: str | None = None
    model: str | None = None
    device: str = "auto"
    epochs: int | None = None
    seed: int = 0
    skip_bad: bool = False
    log: Log = log_to_stderr

    def run(self, labelled: Sequence[Record], dev: Sequence[Record] | None = None) -> Outcome:
        """Train on `labelled`, and score on `dev` or else on a part that is held out."""
        model = self.model or usual_start(labelled)
        start = generator_of(load_pipeline(model)).loaded_model
        split = split_labels(
            labelled,
            dev,
            self.domain,
            self.seed,
            needs_categories=not is_small(start),
            skip_bad=self.skip_bad,
        )
        train, dev = split.train, split.dev
        self.log(f"{counted(len(train), 'text')} to train on, and {len(dev):,} to score on.")
        self.log(f"Starting from the model {model}.")
        # The place is claimed first, so that an unwritable one costs no training.
        with replacing(self.output) as folder, tempfile.TemporaryDirectory() as scratch:
            folder.mkdir()
            folder.rmdir()
            before = self._fit(model, start, split, Path(scratch))
            # The optimizer's memory is freed, and the model is scored as its users will load it.
            gc.collect()
            nlp = load_pipeline(scratch, device=self.device)
            self.log("Scoring the trained model.")
            if is_calibrated := len(quads_of(dev)) >= LEAST_QUADS_TO_CALIBRATE:
                _calibrate(nlp, split)
            after = nlp.meta["performance"] = score(nlp, dev, quads_of(train))
            # The pipeline may be used on another machine.
            nlp.get_pipe_config(FACTORY)["device"] = "auto"
            nlp.to_disk(folder)
        for state in self._resume_files():
            state.unlink()
        return Outcome(dev, before, after, is_calibrated)

    def _fit(self, model: str, start: LoadedModel, split: Split, folder: Path) -> Baseline | None:
        nlp = self._untrained_pipeline(model, start, split.domain)
        component, docs = generator_of(nlp), list(to_docs(split.train, nlp))
        spec = start.stored_spec
        spec = spec and for_one_domain(spec, split.domain, quads_of(split.train))
        settings = TrainingSettings(**nlp.config["initialize"]["components"][FACTORY])
        first = LoadedModel(component.settings.model, start.checkpoint, spec)
        session = TrainingSession(first, component.passages, split.domain, settings)
        fix_random_seed(self.seed)
        gold = session.prepare(list(map(to_example, docs)))
        session.check_dev(list(to_docs(split.dev, nlp)))
        before = self._baseline(model, start, split)
        epochs = self.epochs or (SMALL_EPOCHS if is_small(start) else T5_EPOCHS).on(len(gold))
        plan, training = Plan.of(len(docs), len(gold), epochs), nlp.config["training"]
        training["max_epochs"], training["batcher"]["size"] = plan.epochs, plan.batch_size
        taught = [(x.passage, x.quads) for x in gold]
        identity = taught, plan, split.domain, self.seed, settings, start.checkpoint.fingerprint
        optimizer, resume_file = training["optimizer"], self._resume_file(identity)
        rate = optimizer["learn_rate"]
        self.log(f"Training for {counted(epochs, 'epoch')} on {counted(len(gold), 'sentence')}.")
        take_steps(
            session.trainer,
            map(session.batch, _deal(docs, plan, self.seed)),
            linear_rates(rate["learn_rate"], plan.steps, rate["warmup"]),
            dropout=training["dropout"],
            adam=adam_settings(Optimizer(0, L2=optimizer["L2"], grad_clip=optimizer["grad_clip"])),
            resume_file=resume_file,
            log=self.log,
        )
        component.loaded_model = session.current_model()
        nlp.to_disk(folder)
        return before

    def _untrained_pipeline(self, model: str, start: LoadedModel, domain: str) -> Language:
        """Its config has the recipe, so that the saved pipeline says how it was trained."""
        config = load_config(_CONFIGS / "base.cfg").merge(load_config(_CONFIGS / "own_data.cfg"))
        config["system"]["seed"] = self.seed
        config["components"][FACTORY] |= {"domain": domain, "device": self.device}
        settings = {"skip_bad": self.skip_bad} | (_SHORT_CUTS if model == BUNDLED else {})
        config["initialize"]["components"][FACTORY] |= settings
        if is_small(start):
            config["training"]["optimizer"]["learn_rate"]["learn_rate"] = _SMALL_RATE
        return load_model_from_config(config, auto_fill=True)

    def _resume_file(self, identity: object) -> Path:
        """Named for the run, so that one with other labels or settings starts anew."""
        digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:_DIGEST_LENGTH]
        output = self.output.resolve()
        path = output.with_name(f"{output.name}.{digest}.resume")
        if not path.exists() and self._resume_files():
            self.log("Starting anew: the unfinished run had other labels or settings.")
        return path

    def _resume_files(self) -> list[Path]:
        output, digest = self.output.resolve(), "[0-9a-f]" * _DIGEST_LENGTH
        return list(output.parent.glob(f"{escape(output.name)}.{digest}.resume"))

    def _baseline(self, model: str, start: LoadedModel, split: Split) -> Baseline | None:
        self.log("Scoring the model before training.")
        try:
            return score_untrained(model, start.stored_spec, self.device, split)
        except AcosError as error:
            self.log(f"Warning: there is no score from before training. {error}")
            return None


def _deal(docs: Sequence[Doc], plan: Plan, seed: int) -> Iterator[list[Doc]]:
    chance = random.Random(seed)
    for _ in range(plan.epochs):
        yield from minibatch(chance.sample(docs, len(docs)), plan.batch_size)


def _calibrate(nlp: Language, split: Split) -> None:
    component = generator_of(nlp)
    model = component.loaded_model
    fitted = calibrate_domain(split.domain, collect(nlp, split.dev, "greedy"))
    # Beam search gives a quad the same kind of probability as greedy search does.
    keys = map(model.spec.calibration_key, ("greedy", "beam"))
    spec = replace(model.spec, calibration=dict.fromkeys(keys, fitted))
    component.loaded_model = replace(model, given_spec=spec)
