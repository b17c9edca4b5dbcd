"""The model behind a component. Each part loads when it is first needed."""

import hashlib
import shutil
import tempfile
import threading
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import AcosError, AcosWarning
from ..formats.codec import Reading
from ..model.card import CARD_FILE, Card
from ..model.checkpoint import BUNDLED_FOLDER, Checkpoint
from ..model.extractor import Decoding, Extractor, Request
from ..model.language import TargetLanguage
from .device import choose_device

if TYPE_CHECKING:
    from ..model.trainer import Trainer

ENGINES = ("auto", "fp32", "reference")


class Runtime:
    def __init__(self, model: str, device: str, engine: str) -> None:
        self.model, self.device, self.engine = model, device, engine
        self._reset(None, None)

    def _reset(self, checkpoint: Checkpoint | None, card: Card | None) -> None:
        self._checkpoint, self._card = checkpoint, card
        self._language: TargetLanguage | None = None
        self._extractor: Extractor | None = None
        self.trainer: Trainer | None = None
        # An engine reuses its buffers, so threads take turns.
        self._lock = threading.Lock()

    @property
    def checkpoint(self) -> Checkpoint:
        if self._checkpoint is None:
            self._checkpoint = Checkpoint.find(self.model)
        return self._checkpoint

    @property
    def device_type(self) -> str:
        return choose_device(self.device).type

    @property
    def is_loaded(self) -> bool:
        return self._card is not None

    @property
    def own_card(self) -> Card | None:
        """None for a T5 that this package has not trained."""
        if self._card is None:
            self._card = self.checkpoint.card()
        return self._card

    @property
    def card(self) -> Card:
        if self.own_card is None:
            warnings.warn(
                f"{self.model} has no {CARD_FILE}, so it is taken to be fine-tuned on the bundled "
                "model's format and domains. If it is a plain T5, train it first.",
                AcosWarning,
                stacklevel=2,
            )
            bundled = Card.load(BUNDLED_FOLDER)
            self._card = replace(bundled, formats=bundled.formats[:1], calibration={})
        assert self._card is not None
        return self._card

    def set_card(self, card: Card) -> None:
        self._card, self._language, self._extractor = card, None, None

    @property
    def language(self) -> TargetLanguage:
        if self._language is None:
            from ..model.tokenizer import Tokenizer

            self._language = TargetLanguage(self.card, Tokenizer(self.checkpoint.base.folder))
        return self._language

    @property
    def extractor(self) -> Extractor:
        if self._extractor is None:
            from ..model.engines import create_engine

            weights = self.trainer.model if self.trainer else self.checkpoint
            engine = create_engine(self.engine, weights, choose_device(self.device))
            self._extractor = Extractor(self.language, engine)
        return self._extractor

    def extract(self, requests: Sequence[Request], decoding: Decoding) -> list[Reading]:
        if not requests:
            return []
        # In a forked worker, this fails with a message before the parent's engine is touched.
        choose_device(self.device)
        with self._lock:
            return self.extractor.extract(requests, decoding)

    def start_training(self, **options: Any) -> "Trainer":
        from ..model.trainer import Trainer

        self.trainer = Trainer(self.checkpoint, choose_device(self.device), **options)
        return self.trainer

    def weights_changed(self) -> None:
        self._extractor = None
        # It was fitted to the old weights.
        self.card.calibration.clear()

    @property
    def fingerprint(self) -> str:
        card = repr(self.card).encode()
        return hashlib.sha256(self.checkpoint.fingerprint.encode() + card).hexdigest()[:32]

    def save(self, folder: Path) -> None:
        """Write beside the folder first, since the weights may be read from that very place."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        unfinished = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        if self.trainer:
            self.trainer.save(unfinished, self.language.tokenizer)
        else:
            self.checkpoint.copy_to(unfinished)
            if self.checkpoint.is_unpinned:
                self.checkpoint.base.pin_in(unfinished)
        self.card.save(unfinished)
        shutil.rmtree(folder, ignore_errors=True)
        unfinished.rename(folder)

    def load(self, folder: Path) -> None:
        """Take a copy, so that the pipeline outlives the folder that it came from."""
        if not (folder / CARD_FILE).exists():
            raise AcosError(f"{folder} has no {CARD_FILE}: the saved pipeline is incomplete.")
        checkpoint = Checkpoint.temporary()
        Checkpoint(folder).copy_to(checkpoint.folder)
        self._reset(checkpoint, Card.load(folder))

    def to_files(self) -> dict[str, bytes]:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary) / "model"
            self.save(folder)
            return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}

    def from_files(self, files: dict[str, bytes]) -> None:
        checkpoint = Checkpoint.from_files(files)
        self._reset(checkpoint, checkpoint.card())

    def __getstate__(self) -> tuple[Any, ...]:
        files = self.to_files() if self._card else None
        return self.model, self.device, self.engine, files

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.model, self.device, self.engine, files = state
        self._reset(None, None)
        if files:
            self.from_files(files)
