"""A folder of weights: a whole T5, or a LoRA adapter and the revision of its base."""

import hashlib
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import AcosError
from . import integrity
from .hub import download, is_commit
from .spec import SMALL, SPEC_FILE, WORDS_FILE, ModelSpec
from .t5.adapter import check_adapter_config

BUNDLED = "bundled"
# The same files, read with the pointer decoder in place of T5's.
FAST = "fast"
BUNDLED_NAMES = (BUNDLED, FAST, SMALL)
BUNDLED_FOLDER = Path(__file__).parent.parent / "bundled"
ADAPTER_CONFIG = "adapter_config.json"
POINTER_FILE = "pointer.safetensors"
SMALL_FILE = "small.safetensors"
CHECKSUMS_FILE = "weights.sfv"
_T5_CONFIG = "config.json"

# In the order in which peft and transformers look for them.
_ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
_T5_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)


class Checkpoint:
    def __init__(self, folder: Path, hub_id: str | None = None) -> None:
        self.folder, self.hub_id = folder, hub_id
        # For messages. A temporary copy takes the name of what it was copied from.
        self.origin = str(folder)

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Checkpoint":
        if name in BUNDLED_NAMES:
            checkpoint = (SmallCheckpoint if name == SMALL else Checkpoint)(BUNDLED_FOLDER)
        elif (folder := Path(name).expanduser()).is_dir():
            checkpoint = checkpoint_in(_model_folder(folder))
        else:
            checkpoint = checkpoint_in(download(name, revision), name)
        checkpoint.check()
        return checkpoint

    @staticmethod
    def temporary(fill: Callable[[Path], object], origin: str) -> "Checkpoint":
        """In a folder that `fill` writes, and that lasts as long as the result.

        `origin` is what messages call it.
        """
        folder = Path(tempfile.mkdtemp(prefix="spacy-acos-"))
        try:
            fill(folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
        checkpoint = checkpoint_in(folder)
        checkpoint.origin = origin
        weakref.finalize(checkpoint, _remove, folder, os.getpid())
        return checkpoint

    def check(self) -> None:
        """Refuse what is missing, damaged or unsupported, as far as that shows without loading."""
        weights = self.checked_files()
        if self.is_adapter:
            check_adapter_config(self._adapter_config(), str(self.folder))
        else:
            kind = integrity.read_json_object(self.folder / _T5_CONFIG).get("model_type")
            if kind not in ("t5", "mt5"):
                raise AcosError(
                    f"{self.folder} holds a {kind!r} model. Use a T5, Flan-T5 or mT5 checkpoint."
                )
            for path in self.folder.glob("tokenizer*.json"):
                integrity.read_json_object(path)
        self._check_weights(weights)

    def _check_weights(self, weights: list[Path]) -> None:
        checksums = self.folder / CHECKSUMS_FILE
        for path in weights:
            integrity.check_weights_file(path)
            if checksums.exists() and not integrity.is_unchanged(path, checksums):
                raise AcosError(
                    f"{path} has changed since it was saved, so it may be damaged. Copy it again. "
                    f"If you changed it yourself, delete {CHECKSUMS_FILE} beside it."
                )

    @property
    def is_adapter(self) -> bool:
        return (self.folder / ADAPTER_CONFIG).exists()

    def _adapter_config(self) -> dict[str, Any]:
        return integrity.read_json_object(self.folder / ADAPTER_CONFIG)

    @cached_property
    def base(self) -> "Checkpoint":
        """The whole T5: the adapter's base, or else this checkpoint."""
        if not self.is_adapter:
            return self
        config = self._adapter_config()
        name = config.get("base_model_name_or_path")
        base = Checkpoint.find(str(name), config.get("revision")) if name else None
        if base is None or base.is_adapter:
            raise AcosError(
                f"In the {ADAPTER_CONFIG} of {self.origin}, base_model_name_or_path must name a "
                f"whole T5, not {name!r}."
            )
        return base

    def spec(self) -> ModelSpec | None:
        return ModelSpec.load(self.folder) if (self.folder / SPEC_FILE).exists() else None

    def weight_files(self) -> list[Path]:
        """Those that `load` reads, where a folder has the weights in several formats."""
        names = _ADAPTER_WEIGHTS if self.is_adapter else _T5_WEIGHTS
        found = next((self.folder / name for name in names if (self.folder / name).exists()), None)
        if found is None:
            has_config = self.is_adapter or (self.folder / _T5_CONFIG).exists()
            has_adapter = any((self.folder / name).exists() for name in _ADAPTER_WEIGHTS)
            absent = ADAPTER_CONFIG if has_adapter and not has_config else names[0]
            raise integrity.missing(self.folder / absent)
        if found.suffix != ".json":
            return [found]
        shards = integrity.read_json_object(found).get("weight_map")
        if not shards or not isinstance(shards, dict):
            raise integrity.damaged(found, "it has no weight_map")
        return sorted({self.folder / str(name) for name in shards.values()})

    @property
    def pointer_file(self) -> Path | None:
        return path if (path := self.folder / POINTER_FILE).exists() else None

    @property
    def small(self) -> "SmallCheckpoint | None":
        """The small model beside this one, for the languages that T5 does not read."""
        return SmallCheckpoint(self.folder) if (self.folder / SMALL_FILE).exists() else None

    def _companions(self) -> list[Path]:
        paths = (self.folder / name for name in (POINTER_FILE, SMALL_FILE))
        return [path for path in paths if path.exists()]

    def checked_files(self) -> list[Path]:
        """Those that have a checksum."""
        return [*self.weight_files(), *self._companions()]

    def fetch_base(self) -> Path:
        """Download the pretrained weights that these build on, unless they are cached."""
        return self.base.folder

    def files(self) -> list[Path]:
        """T5's weights, configs and tokenizer, without the spec."""
        others = sorted([*self.folder.glob("*.json"), *self.folder.glob("spiece.model")])
        return self.weight_files() + [x for x in others if x.name not in (SPEC_FILE, WORDS_FILE)]

    def copy_to(self, folder: Path) -> None:
        for path in (*self.files(), *self._companions()):
            shutil.copyfile(path, folder / path.name)

    def pin_in(self, folder: Path) -> None:
        """Name this hub model, at this revision, as the base of the adapter in `folder`."""
        config = Checkpoint(folder)._adapter_config()
        pinned = {"base_model_name_or_path": self.hub_id, "revision": self.folder.name}
        (folder / ADAPTER_CONFIG).write_text(json.dumps(config | pinned, indent=1) + "\n")

    @property
    def is_unpinned(self) -> bool:
        """Whether this is an adapter whose base on the hub could change under it."""
        if not self.is_adapter or is_commit(self._adapter_config().get("revision")):
            return False
        return self.base.hub_id is not None

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever T5's weights do."""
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
        """The model as transformers has it, in fp32. An adapter is merged unless `keep_adapter`."""
        from .t5.pretrained import attach_adapter, load_t5

        model = load_t5(self.base.folder, self.base.origin)
        if not self.is_adapter:
            return model
        adapted = attach_adapter(model, self.folder, self.origin, trainable=keep_adapter)
        return adapted if keep_adapter else adapted.merge_and_unload()


class SmallCheckpoint(Checkpoint):
    """The small model's one file, whatever else is in its folder."""

    is_adapter, pointer_file, small = False, None, None

    def check(self) -> None:
        self._check_weights(self.files())

    def weight_files(self) -> list[Path]:
        return [self.folder / SMALL_FILE]

    def files(self) -> list[Path]:
        return self.weight_files()

    def _companions(self) -> list[Path]:
        return []

    def fetch_base(self) -> Path:
        from .pointer.storing import base_of

        return base_of(self.folder / SMALL_FILE).fetch()


def checkpoint_in(folder: Path, hub_id: str | None = None) -> Checkpoint:
    has_t5 = any(
        (folder / name).exists() for name in (ADAPTER_CONFIG, _T5_CONFIG, *_ADAPTER_WEIGHTS)
    )
    is_small = (folder / SMALL_FILE).exists() and not has_t5
    return (SmallCheckpoint if is_small else Checkpoint)(folder, hub_id)


def _model_folder(folder: Path) -> Path:
    marks = (ADAPTER_CONFIG, _T5_CONFIG, SPEC_FILE)
    if any((folder / name).exists() for name in marks):
        return folder
    # A saved pipeline holds the model two folders down.
    found = sorted(spec.parent for spec in folder.glob(f"*/model/{SPEC_FILE}"))
    if not found:
        raise AcosError(f"The folder {folder} holds no T5 model, adapter or pipeline with one.")
    if len(found) > 1:
        names = ", ".join(map(str, found))
        raise AcosError(f"The folder {folder} holds several models. Name one of them: {names}.")
    return found[0]


def _remove(folder: Path, owner: int) -> None:
    # A forked worker shares the folder with its parent.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
