"""Networks for inference, and the disk cache of merged int8 weights."""

import json
import os
import warnings
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ...atomic import replacing
from ...errors import AcosWarning
from ..checkpoint import Checkpoint
from .int8 import Int8Linear, quantize
from .network import Architecture, Network, dissect

_CACHE_VERSION = 2


def is_adapted(module: Any) -> bool:
    return hasattr(module, "lora_A")


@torch.no_grad()
def _fused(modules: list[Any]) -> Tensor:
    return torch.cat(
        [m.weight + m.get_delta_weight("default") if is_adapted(m) else m.weight for m in modules]
    )


def float_network(model: Any, device: torch.device, dtype: torch.dtype) -> Network:
    tensors, modules = dissect(model)
    return Network(
        Architecture.of(model.config),
        {name: tensor.detach().to(device) for name, tensor in tensors.items()},
        {n: partial(F.linear, weight=_fused(m).to(device, dtype)) for n, m in modules.items()},
        dtype,
    )


def int8_network(model: Any) -> Network:
    return _assemble(Architecture.of(model.config), _quantized(model))


def cached_int8_network(checkpoint: Checkpoint) -> Network:
    """Merging and quantising need transformers and take seconds, so they happen once."""
    folder = Path(os.environ.get("SPACY_ACOS_CACHE") or user_cache_path("spacy_acos"))
    path = folder / f"{checkpoint.fingerprint}-int8-v{_CACHE_VERSION}.safetensors"
    if not path.exists():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    _write(checkpoint.load(), path)
        except (OSError, SafetensorError) as error:
            network = int8_network(checkpoint.load())
            message = f"Cannot write to {folder} ({error}), so every start will be slow."
            warnings.warn(f"{message} Set SPACY_ACOS_CACHE to another folder.", AcosWarning, 2)
            return network
    with safe_open(path, "pt") as file:
        architecture = Architecture(**json.loads(file.metadata()["architecture"]))
        names = file.keys()
    # The kernels keep their own copy of the matrices. With two mappings, the first can be freed.
    network = _assemble(architecture, _read(path, names))
    tensors = _read(path, list(network.tensors))
    network.tensors = {"head": tensors["embedding"], **tensors}
    return network


def _read(path: Path, names: list[str]) -> dict[str, Tensor]:
    with safe_open(path, "pt") as file:
        stored = set(file.keys())
        return {name: file.get_tensor(name) for name in names if name in stored}


def _write(model: Any, path: Path) -> None:
    metadata = {"architecture": json.dumps(asdict(Architecture.of(model.config)))}
    with replacing(path) as unfinished:
        save_file(_quantized(model), unfinished, metadata)


def _quantized(model: Any) -> dict[str, Tensor]:
    tensors, modules = dissect(model)
    stored = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    if tensors["head"] is tensors["embedding"]:
        del stored["head"]
    for name, parts in modules.items():
        weight, scale = quantize(_fused(parts).cpu())
        stored |= {f"{name}:int8": weight, f"{name}:scale": scale}
    return stored


def _assemble(architecture: Architecture, stored: dict[str, Tensor]) -> Network:
    tensors = {name: tensor for name, tensor in stored.items() if ":" not in name}
    tensors.setdefault("head", tensors["embedding"])
    after_relu = architecture.activation == "relu" and not architecture.gated
    linears = {
        name: Int8Linear(
            *(stored[f"{name}:{part}"] for part in ("int8", "scale")),
            signed=not (after_relu and name.endswith(".down")),
            few_rows=name.startswith("decoder") and not name.endswith(".cross_kv"),
        )
        for name in (key.removesuffix(":int8") for key in stored if key.endswith(":int8"))
    }
    return Network(architecture, tensors, linears, torch.float32)
