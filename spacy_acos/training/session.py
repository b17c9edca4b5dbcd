"""One run of training, between spaCy's Examples and the trainer."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..errors import AcosError
from ..model.device import choose_device
from ..model.loaded import LoadedModel
from ..model.spec import POINTER, SMALL
from .checks import (
    check_dev_data,
    check_domain_choice,
    check_has_facts,
    check_targets,
    report_faults,
)
from .gold import GoldPassage, PassageGetter, default_domain, gold_passages, gold_windows
from .gold_tokens import GoldTokenizer
from .hyperparameters import TrainingSettings
from .packing import TokenizedExample
from .resuming import ResumePoint
from .schemes import extend_spec

if TYPE_CHECKING:
    from .pointer_examples import PointerExample
    from .stepping import Stepper

_NO_GOLD = (
    "No example has gold quads. Set doc._.quads on the reference Docs (an empty list means no "
    "opinion), save DocBins with store_user_data=True, and read them with spacy-acos.Corpus.v1."
)


class TrainingSession:
    def __init__(
        self,
        start: LoadedModel,
        get_passages: PassageGetter,
        domain: str | None,
        settings: TrainingSettings,
    ) -> None:
        """`domain` is the one that the component is set to, if any."""
        self._model, self._get_passages = start, get_passages
        self._domain, self._settings = domain, settings
        self._default_domain = default_domain(domain, start.stored_spec)
        self._is_small = bool(start.stored_spec and start.stored_spec.decoder == SMALL)
        self._weights_changed = self._has_seen_gold = False
        # The training passages, until dev data has been checked against them.
        self._trained_keys: set[str] = set()

    def current_model(self) -> LoadedModel:
        """The same object until the next step, so that its engine is built once."""
        if self._weights_changed:
            spec = self._model.spec
            languages = spec.small_languages if self._is_small else []
            self._model = replace(
                self._model,
                given_checkpoint=self._model.checkpoint,
                # Calibration was fitted to the old weights. A trained T5 has no other model.
                given_spec=replace(
                    spec,
                    calibration={},
                    small_languages=languages,
                    weighing={},
                    mends_spelling=False,
                ),
                trained_weights=self.trainer.weights,
            )
            self._weights_changed = False
        return self._model

    def prepare(self, examples: Sequence[Example]) -> list[GoldPassage]:
        """Learn the labels of `examples`, check them, and give their passages."""
        gold = [item for example in examples for item in self._gold(example.reference)]
        if not gold:
            # nlp.initialize() with no data passes one made-up example.
            if [example.text for example in examples] == ["x y z "] and self._model.stored_spec:
                return []
            raise AcosError(_NO_GOLD)
        self._check_decoder()
        spec = extend_spec(self._model.stored_spec, gold, self._settings)
        self._model = LoadedModel(self._model.settings, self._model.checkpoint, spec)
        distinct = list({item.identity: item for item in gold}.values())
        if not self._is_small:
            report_faults(self._tokenizer.add(distinct), skip_bad=self._settings.skip_bad)
            check_targets(distinct, self._model.verbalizer)
        check_has_facts(distinct)
        self._has_seen_gold = True
        self._trained_keys = {item.passage.key for item in distinct}
        self._weights_changed = True
        # Now, so that bad settings or a damaged resume file stop the run before its first step.
        _ = self._resume_point
        return gold

    def check_dev(self, dev: Sequence[Doc]) -> None:
        """Warn, once, of `dev` texts that were trained on and labels that were not."""
        if self._trained_keys:
            check_dev_data(dev, self._trained_keys, self._model.spec)
            if self._domain is None:
                check_domain_choice(dev, self._model)
            self._trained_keys = set()

    def accumulate(self, examples: Sequence[Example], dropout: float) -> dict[str, float]:
        """Add the gradient of `examples` at this `dropout`, and give the losses."""
        docs = [example.reference for example in examples]
        self._has_seen_gold = self._has_seen_gold or any(map(gold_windows, docs))
        if not self._has_seen_gold:
            raise AcosError(_NO_GOLD)
        losses = self._resume_point.accumulate(self.batch(docs), dropout)
        # The small model has only the first of the losses.
        weighted = zip(self._settings.loss_weights, losses.values(), strict=False)
        return {"total": sum((weight * loss for weight, loss in weighted), 0.0), **losses}

    def batch(self, docs: Sequence[Doc]) -> Sequence[Any]:
        """The gold `docs` as the trainer's examples."""
        return self._small_batch(docs) if self._is_small else self._t5_batch(docs)

    def _t5_batch(self, docs: Sequence[Doc]) -> list[TokenizedExample]:
        found = [views for doc in docs for views in self._tokenizer.tokenize(doc, self._gold)]
        # Half of the time goes to the model's own format, and the rest to its other views.
        return [
            random.choice(views[1:]) if views[1:] and random.random() < 0.5 else views[0]
            for views in found
        ]

    def _small_batch(self, docs: Sequence[Doc]) -> list["PointerExample"]:
        from .pointer_examples import from_gold

        network = self.trainer.weights
        return [example for doc in docs for example in from_gold(self._gold(doc), network)]

    def step(self, optimizer: Optimizer) -> None:
        """Thinc's `optimizer` gives the settings and the schedule, and torch's AdamW the step."""
        if self._has_seen_gold:
            self._resume_point.step(learn_rate=optimizer.learn_rate, **adam_settings(optimizer))
            self._weights_changed = True

    @property
    def steps_passed_over(self) -> int:
        return self._resume_point.steps_passed_over if self._has_seen_gold else 0

    @cached_property
    def _tokenizer(self) -> GoldTokenizer:
        return GoldTokenizer(self._model.verbalizer, skip_bad=self._settings.skip_bad)

    def _gold(self, doc: Doc) -> list[GoldPassage]:
        return gold_passages(doc, self._get_passages, self._default_domain)

    def _check_decoder(self) -> None:
        if (spec := self._model.stored_spec) and spec.decoder == POINTER:
            raise AcosError('The fast model cannot be trained. Start from "bundled" or "small".')

    @cached_property
    def trainer(self) -> "Stepper":
        self._check_decoder()
        model, settings = self._model, self._settings
        device = choose_device(model.settings.device)
        if self._is_small:
            from .pointer_trainer import PointerTrainer

            return PointerTrainer.from_model(model, device)
        from .trainer import Trainer

        shortlist = model.verbalizer.shortlist if settings.short_output else None
        return Trainer(model.checkpoint, device, settings, shortlist=shortlist)

    @cached_property
    def _resume_point(self) -> ResumePoint:
        if not (path := self._settings.resume_file):
            return ResumePoint(None, self.trainer, None)
        start = self._model.checkpoint.fingerprint, replace(self._settings, resume_file=None)
        return ResumePoint(Path(path), self.trainer, start)


def adam_settings(optimizer: Optimizer) -> dict[str, Any]:
    """Those of thinc's `optimizer`, but for the learning rate, by torch's names."""
    return {
        "betas": (optimizer.b1, optimizer.b2),
        "eps": optimizer.eps,
        "weight_decay": optimizer.L2,
        "grad_clip": optimizer.grad_clip,
    }
