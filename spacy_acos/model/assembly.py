"""Building the extractor that a model's files and device call for. This is where torch loads."""

from typing import Any

import torch

from . import int8
from .checkpoint import POINTER_FILE, SMALL_FILE, Checkpoint
from .device import compute_dtype
from .extractor import Extractor
from .integrity import missing
from .paired import PairedExtractor
from .pointer.extracting import PointerExtractor
from .pointer.storing import load_fast, load_small
from .spec import POINTER, ModelSpec
from .t5.engine_choice import create_engine, create_network
from .t5.fast_engine import FastEngine
from .t5.generating import T5Extractor
from .t5.pointing import FrozenT5
from .t5.verbalizer import Verbalizer


def create_small_extractor(
    spec: ModelSpec, weights: Checkpoint | Any, engine_kind: str, device: torch.device
) -> Extractor:
    """`weights` is a checkpoint, or a network that is being trained and so must stay as it is."""
    if not isinstance(weights, Checkpoint):
        return PointerExtractor(spec, weights)
    network = load_small(weights.folder / SMALL_FILE).requires_grad_(False).to(device)
    if engine_kind == "auto" and device.type == "cpu" and int8.is_usable():
        network.encoder.quantize()
    elif engine_kind == "auto":
        network.encoder.to(compute_dtype(device))
    return PointerExtractor(spec, network)


def create_extractor(
    verbalizer: Verbalizer, weights: Checkpoint | Any, engine_kind: str, device: torch.device
) -> Extractor:
    """`weights` is a checkpoint, or a transformers or peft model that has been trained."""
    # Training changes the encoder, and so leaves the pointer decoder behind.
    path = weights.pointer_file if isinstance(weights, Checkpoint) else None
    spec = verbalizer.spec
    if (spec.decoder == POINTER or spec.weighing) and not path:
        raise missing(weights.folder / POINTER_FILE)
    engine = None if spec.decoder == POINTER else create_engine(engine_kind, weights, device)
    t5 = engine and T5Extractor(verbalizer, engine)
    if t5 and not (path and (spec.weighing or t5.takes_drafts)):
        return t5
    if isinstance(engine, FastEngine):
        network = engine.network
    else:
        network = create_network(engine_kind, weights, device, encoder_only=True)
    encoder = FrozenT5(verbalizer, network)
    fast = load_fast(weights.folder / POINTER_FILE, encoder).to(device)
    if not (t5 and spec.weighing):
        fast.tables = torch.nn.ModuleList()
    return PairedExtractor(spec, t5, fast, encoder) if t5 else PointerExtractor(spec, fast)
