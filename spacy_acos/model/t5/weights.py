"""A transformers T5's weights as a network for inference, in floats or in int8."""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ..int8 import Int8Linear, quantize
from .network import Architecture, Network, dissect


def is_adapted(module: Any) -> bool:
    return hasattr(module, "lora_A")


def is_needed(name: str, encoder_only: bool) -> bool:
    return not (encoder_only and name.startswith("decoder."))


@torch.no_grad()
def _fused(modules: list[Any]) -> Tensor:
    """(all their outputs, inputs), with any adapter merged."""
    return torch.cat(
        [m.weight + m.get_delta_weight("default") if is_adapted(m) else m.weight for m in modules]
    )


def float_network(
    model: Any, device: torch.device, dtype: torch.dtype, *, encoder_only: bool = False
) -> Network:
    tensors, modules = dissect(model)
    modules = {name: parts for name, parts in modules.items() if is_needed(name, encoder_only)}
    return Network(
        Architecture.of(model.config),
        {name: tensor.detach().to(device) for name, tensor in tensors.items()},
        {n: partial(F.linear, weight=_fused(m).to(device, dtype)) for n, m in modules.items()},
        dtype,
    )


def int8_network(model: Any) -> Network:
    return assemble_int8(Architecture.of(model.config), quantized_tensors(model))


def quantized_tensors(model: Any) -> dict[str, Tensor]:
    """The small tensors as they are, and `NAME:int8` and `NAME:scale` for each projection."""
    tensors, modules = dissect(model)
    stored = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    if tensors["head"] is tensors["embedding"]:
        del stored["head"]
    for name, parts in modules.items():
        weight, scale = quantize(_fused(parts).cpu())
        stored |= {f"{name}:int8": weight, f"{name}:scale": scale}
    return stored


def assemble_int8(architecture: Architecture, stored: dict[str, Tensor]) -> Network:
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
