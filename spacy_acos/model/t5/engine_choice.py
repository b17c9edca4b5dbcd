"""Choosing the engine for a device."""

from typing import Any

import torch

from .. import int8
from ..checkpoint import Checkpoint
from ..device import compute_dtype, use_one_thread_after_fork
from ..generation import Engine
from .fast_engine import FastEngine
from .int8_cache import cached_int8_network
from .network import Network
from .reference_engine import ReferenceEngine
from .weights import float_network, int8_network

use_one_thread_after_fork()


def create_engine(kind: str, weights: Checkpoint | Any, device: torch.device) -> Engine:
    """`weights` is a checkpoint, or a transformers or peft model that has been trained."""
    if kind == "reference":
        return ReferenceEngine(_as_model(weights).to(device))
    return FastEngine(create_network(kind, weights, device))


def create_network(
    kind: str, weights: Checkpoint | Any, device: torch.device, *, encoder_only: bool = False
) -> Network:
    if kind == "auto" and device.type == "cpu" and int8.is_usable():
        if isinstance(weights, Checkpoint):
            return cached_int8_network(weights, encoder_only=encoder_only)
        return int8_network(_as_model(weights))
    dtype = compute_dtype(device) if kind == "auto" else torch.float32
    return float_network(_as_model(weights), device, dtype, encoder_only=encoder_only)


def _as_model(weights: Checkpoint | Any) -> Any:
    if isinstance(weights, Checkpoint):
        return weights.load()
    return weights.get_base_model() if hasattr(weights, "get_base_model") else weights
