"""The model behind a component. Each part loads when it is first needed."""

import hashlib
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..doc.char_quad import Range
from ..errors import AcosWarning
from ..formats.codec import ParsedTarget
from ..text.domains import DomainClassifier
from .checkpoint import BUNDLED_FOLDER, FAST, Checkpoint
from .device import choose_device
from .extractor import Extractor, Request
from .inference_settings import DecodingSettings, ModelSettings
from .spec import POINTER, SMALL, SPEC_FILE, ModelSpec
from .t5.tokenizer import Tokenizer
from .t5.verbalizer import Verbalizer


@dataclass(frozen=True, eq=False)
class LoadedModel:
    """Never changes. Training and loading make a new one, with `dataclasses.replace`."""

    settings: ModelSettings
    # These take the place of what `settings.model` names.
    given_checkpoint: Checkpoint | None = None
    given_spec: ModelSpec | None = None
    # A transformers or peft model, or a small network, that has been trained from the checkpoint.
    trained_weights: Any = None
    # An engine reuses its buffers and sets torch's threads, so callers take turns.
    lock: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return self.given_checkpoint or Checkpoint.find(self.settings.model)

    @property
    def device_type(self) -> str:
        return choose_device(self.settings.device).type

    @property
    def is_located(self) -> bool:
        """Whether asking for the spec is sure to download nothing."""
        return bool(self.given_checkpoint or "checkpoint" in vars(self))

    @property
    def is_ready(self) -> bool:
        return "extractor" in vars(self)

    @cached_property
    def stored_spec(self) -> ModelSpec | None:
        """None for a T5 that this package has not trained."""
        if self.given_spec:
            return self.given_spec
        spec = self.checkpoint.spec()
        decoder = {FAST: POINTER, SMALL: SMALL}.get(self.settings.model)
        return replace(spec, decoder=decoder) if spec and decoder else spec

    @cached_property
    def spec(self) -> ModelSpec:
        if self.stored_spec:
            return self.stored_spec
        warnings.warn(
            f"{self.settings.model} has no {SPEC_FILE}, so it is taken to be fine-tuned on the "
            "bundled model's format and domains. If it is a plain T5, train it first.",
            AcosWarning,
            stacklevel=2,
        )
        bundled = ModelSpec.load(BUNDLED_FOLDER)
        return ModelSpec(
            bundled.formats[:1],
            bundled.domains,
            bundled.max_target_length,
            {},
            bundled.domain_words,
        )

    @cached_property
    def multilingual(self) -> "LoadedModel | None":
        """The small model that was saved beside this one. Training leaves it behind."""
        if not (self.spec.small_languages and (small := self.checkpoint.small)):
            return None
        return LoadedModel(self.settings, small, replace(self.spec, decoder=SMALL), lock=self.lock)

    def reader_of(self, lang: str) -> "LoadedModel | None":
        return next((x for x in (self, self.multilingual) if x and x.spec.reads(lang)), None)

    @cached_property
    def verbalizer(self) -> Verbalizer:
        return Verbalizer(self.spec, Tokenizer(self.checkpoint.base.folder))

    @cached_property
    def domain_classifier(self) -> DomainClassifier:
        return DomainClassifier(self.spec.listed_domains, self.spec.domain_words)

    @cached_property
    def extractor(self) -> Extractor:
        from .assembly import create_extractor, create_small_extractor

        weights = self.checkpoint if self.trained_weights is None else self.trained_weights
        device = choose_device(self.settings.device)
        if self.spec.decoder == SMALL:
            return create_small_extractor(self.spec, weights, self.settings.engine, device)
        return create_extractor(self.verbalizer, weights, self.settings.engine, device)

    def extract(
        self, requests: Sequence[Request], settings: DecodingSettings
    ) -> list[ParsedTarget]:
        if not requests:
            return []
        # In a forked worker, this fails with a message before the parent's engine is touched.
        choose_device(self.settings.device)
        with self.lock:
            return self.extractor.extract(requests, settings)

    def judge(self, terms: Sequence[tuple[Request, Range]]) -> list[dict[str, float]] | None:
        if self.spec.decoder != SMALL and not self.spec.weighing:
            # Only a T5 that is weighed against a pointer decoder has a reader of terms beside it.
            return None
        choose_device(self.settings.device)
        with self.lock:
            return self.extractor.judge(terms)

    def fetch(self) -> None:
        """Download all that any text could need."""
        for model in filter(None, (self, self.multilingual)):
            model.checkpoint.fetch_base()

    @property
    def weights_fingerprint(self) -> str:
        """Of those that decide the quads, which a decoder that only drafts does not."""
        has_a_say = self.spec.decoder == POINTER or self.spec.weighing
        pointer = self.checkpoint.pointer_file if has_a_say else None
        digest = hashlib.sha256(pointer.read_bytes()).hexdigest() if pointer else ""
        foreign = self.multilingual.weights_fingerprint if self.multilingual else ""
        return self.checkpoint.fingerprint + digest + foreign

    @property
    def fingerprint(self) -> str:
        parts = [self.weights_fingerprint, *self.spec.to_files().values()]
        return hashlib.sha256("".join(parts).encode()).hexdigest()[:32]
