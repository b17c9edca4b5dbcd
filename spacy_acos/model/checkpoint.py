"""A folder of weights: a whole T5, or a LoRA adapter and the revision of its base."""

import hashlib
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import AcosError
from .hub import download
from .spec import SPEC_FILE, WORDS_FILE, ModelSpec

BUNDLED = "bundled"
BUNDLED_FOLDER = Path(__file__).parent.parent / "bundled"
ADAPTER_CONFIG = "adapter_config.json"

_WEIGHTS = ["model*.safetensors", "adapter_model.safetensors"]
_OLD_WEIGHTS = ["pytorch_model*.bin"]
_SETTINGS = ["*.json", "spiece.model"]


class Checkpoint:
    def __init__(self, folder: Path, hub_id: str | None = None) -> None:
        self.folder, self.hub_id = folder, hub_id

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Checkpoint":
        if name == BUNDLED:
            return cls(BUNDLED_FOLDER)
        folder = Path(name).expanduser()
        if not folder.is_dir():
            return cls(download(name, revision), name)
        # A saved pipeline holds the model two folders down.
        for candidate in [folder, *(spec.parent for spec in folder.glob(f"*/model/{SPEC_FILE}"))]:
            if (candidate / ADAPTER_CONFIG).exists() or (candidate / "config.json").exists():
                return cls(candidate)
        raise AcosError(f"The folder {name} holds no T5 model, adapter or pipeline with one.")

    @classmethod
    def temporary(cls) -> "Checkpoint":
        """An empty folder that lasts as long as this object."""
        checkpoint = cls(Path(tempfile.mkdtemp(prefix="spacy-acos-")))
        weakref.finalize(checkpoint, _remove, checkpoint.folder, os.getpid())
        return checkpoint

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Checkpoint":
        checkpoint = cls.temporary()
        for name, content in files.items():
            (checkpoint.folder / Path(name).name).write_bytes(content)
        return checkpoint

    @property
    def is_adapter(self) -> bool:
        return (self.folder / ADAPTER_CONFIG).exists()

    def _adapter_config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / ADAPTER_CONFIG).read_bytes()))

    @cached_property
    def base(self) -> "Checkpoint":
        """The whole T5: the adapter's base, or else this checkpoint."""
        if not self.is_adapter:
            return self
        config = self._adapter_config()
        return Checkpoint.find(config["base_model_name_or_path"], config.get("revision"))

    def spec(self) -> ModelSpec | None:
        return ModelSpec.load(self.folder) if (self.folder / SPEC_FILE).exists() else None

    def files(self) -> list[Path]:
        """Weights and their settings, without the spec."""
        weights = self._glob(_WEIGHTS) or self._glob(_OLD_WEIGHTS)
        found = weights + self._glob(_SETTINGS)
        return [path for path in found if path.name not in (SPEC_FILE, WORDS_FILE)]

    def _glob(self, patterns: list[str]) -> list[Path]:
        return sorted(path for pattern in patterns for path in self.folder.glob(pattern))

    def copy_to(self, folder: Path) -> None:
        for path in self.files():
            shutil.copyfile(path, folder / path.name)

    def pin_in(self, folder: Path) -> None:
        """Name this hub model, at this revision, as the base of the adapter in a folder."""
        config = Checkpoint(folder)._adapter_config()
        pinned = {"base_model_name_or_path": self.hub_id, "revision": self.folder.name}
        (folder / ADAPTER_CONFIG).write_text(json.dumps(config | pinned, indent=1) + "\n")

    @property
    def is_unpinned(self) -> bool:
        """Whether this is an adapter whose base on the hub could change under it."""
        if not self.is_adapter or self._adapter_config().get("revision"):
            return False
        return self.base.hub_id is not None

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the weights do."""
        digest = hashlib.sha256(self.base.fingerprint.encode() if self.is_adapter else b"")
        if self.hub_id:
            # A snapshot's folder is named for its commit.
            digest.update(self.folder.name.encode())
        else:
            for path in self.files():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:32]

    def load(self, *, keep_adapter: bool = False) -> Any:
        """The model as transformers has it, in fp32, with any adapter merged unless kept."""
        import torch
        from transformers import AutoConfig, AutoModelForSeq2SeqLM

        kind = AutoConfig.from_pretrained(self.base.folder).model_type
        if kind not in ("t5", "mt5"):
            raise AcosError(f"This is a {kind!r} model. Use a T5, Flan-T5 or mT5 checkpoint.")
        model = AutoModelForSeq2SeqLM.from_pretrained(self.base.folder, dtype=torch.float32)
        if not self.is_adapter:
            return model
        from peft import PeftModel

        adapted = PeftModel.from_pretrained(
            model, str(self.folder), is_trainable=keep_adapter, torch_device="cpu"
        )
        return adapted if keep_adapter else adapted.merge_and_unload()


def _remove(folder: Path, owner: int) -> None:
    # A forked worker shares the folder with its parent.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
