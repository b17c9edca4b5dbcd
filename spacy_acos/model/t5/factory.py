"""Choosing the engine for a device."""

import warnings
from typing import Any

import torch

from ...errors import AcosWarning
from .. import int8
from ..checkpoint import Checkpoint
from ..forking import use_one_thread_after_fork
from ..generation import Engine
from .fast_engine import FastEngine
from .int8_cache import cached_int8_network
from .network import Network
from .reference_engine import ReferenceEngine
from .weights import float_network, int8_network

use_one_thread_after_fork()


def compute_dtype(device: torch.device) -> torch.dtype:
    """bf16 on a GPU that has it. Never fp16, in which T5 overflows."""
    has_bf16 = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 8
    return torch.bfloat16 if has_bf16 else torch.float32


def create_engine(kind: str, weights: Checkpoint | Any, device: torch.device) -> Engine:
    """`weights` is a checkpoint, or a transformers or peft model that has been trained."""
    if kind == "reference":
        return ReferenceEngine(_as_model(weights).to(device))
    return FastEngine(create_network(kind, weights, device))


def create_network(
    kind: str, weights: Checkpoint | Any, device: torch.device, *, encoder_only: bool = False
) -> Network:
    if kind == "auto" and device.type == "cpu" and _can_use_int8():
        if isinstance(weights, Checkpoint):
            return cached_int8_network(weights, encoder_only=encoder_only)
        return int8_network(_as_model(weights))
    dtype = compute_dtype(device) if kind == "auto" else torch.float32
    return float_network(_as_model(weights), device, dtype, encoder_only=encoder_only)


def _as_model(weights: Checkpoint | Any) -> Any:
    if isinstance(weights, Checkpoint):
        return weights.load()
    return weights.get_base_model() if hasattr(weights, "get_base_model") else weights


def _can_use_int8() -> bool:
    if int8.is_x86() and (fault := int8.find_fault()):
        warnings.warn(
            f"The int8 operations of torch {torch.__version__} do not work here ({fault}), so the "
            'model runs in fp32, which is slower. Set engine="fp32" to choose that yourself.',
            AcosWarning,
            stacklevel=3,
        )
    return int8.is_available()
