"""The disk cache of int8 weights. Merging and quantising take seconds, so they happen once."""

import json
import os
import shutil
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ...atomic import replacing
from ...errors import AcosWarning
from ..checkpoint import Checkpoint
from ..integrity import is_unchanged, write_checksums
from .network import Architecture, Network
from .weights import assemble_int8, int8_network, is_needed, quantized_tensors

_VERSION = 2


def cached_int8_network(checkpoint: Checkpoint, *, encoder_only: bool = False) -> Network:
    folder = Path(os.environ.get("SPACY_ACOS_CACHE") or user_cache_path("spacy_acos")).expanduser()
    path = folder / f"{checkpoint.fingerprint}-int8-v{_VERSION}.safetensors"
    if not _is_sound(path):
        model = None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                # Another process may have made it while this one waited.
                if not _is_sound(path):
                    model = checkpoint.load()
                    _write(model, path)
        except (OSError, SafetensorError) as error:
            message = f"Cannot write to {folder} ({error}), so every start will be slow."
            warnings.warn(f"{message} Set SPACY_ACOS_CACHE to another folder.", AcosWarning, 2)
            return int8_network(checkpoint.load() if model is None else model)
        del model
    return _read_network(path, encoder_only)


def _is_sound(path: Path) -> bool:
    try:
        return is_unchanged(path, path.with_suffix(".sfv"))
    except OSError:
        return False


def _write(model: Any, path: Path) -> None:
    metadata = {"architecture": json.dumps(asdict(Architecture.of(model.config)))}
    with replacing(path) as unfinished:
        save_file(quantized_tensors(model), unfinished, metadata)
    checksums = path.with_suffix(".sfv")
    write_checksums(checksums, [path])
    # safetensors writes for the owner alone, but one user often fills a cache for another.
    shutil.copymode(checksums, path)


def _read_network(path: Path, encoder_only: bool) -> Network:
    with safe_open(path, "pt") as file:
        architecture = Architecture(**json.loads(file.metadata()["architecture"]))
        stored = file.keys()
    names = [name for name in stored if is_needed(name, encoder_only)]
    # The kernels keep their own copy of the matrices. With two mappings, the first can be freed.
    network = assemble_int8(architecture, _read_tensors(path, names))
    tensors = _read_tensors(path, [name for name in names if name in network.tensors])
    network.tensors = {"head": tensors["embedding"], **tensors}
    return network


def _read_tensors(path: Path, names: list[str]) -> dict[str, Tensor]:
    with safe_open(path, "pt") as file:
        return {name: file.get_tensor(name) for name in names}
