"""Building the extractor that a model's files and device call for. This is where torch loads."""

from typing import Any

import torch

from .checkpoint import POINTER_FILE, SMALL_FILE, Checkpoint
from .extractor import Extractor
from .integrity import missing
from .pointer.small_extractor import SmallExtractor, for_inference
from .pointer.storing import load_pointer, load_small
from .spec import POINTER, ModelSpec
from .t5.extractor import Drafting, T5Extractor
from .t5.factory import create_engine, create_network
from .t5.fast_engine import FastEngine
from .t5.pointing import FastExtractor, PointerReader
from .t5.verbalizer import Verbalizer


def create_small_extractor(
    spec: ModelSpec, weights: Checkpoint | Any, engine_kind: str, device: torch.device
) -> Extractor:
    """`weights` is a checkpoint, or a network that is being trained and so must stay as it is."""
    if isinstance(weights, Checkpoint):
        weights = for_inference(load_small(weights.folder / SMALL_FILE), engine_kind, device)
    return SmallExtractor(spec, weights)


def create_extractor(
    verbalizer: Verbalizer, weights: Checkpoint | Any, engine_kind: str, device: torch.device
) -> Extractor:
    """`weights` is a checkpoint, or a transformers or peft model that has been trained."""
    # Training changes the encoder, and so leaves the pointer decoder behind.
    path = weights.pointer_file if isinstance(weights, Checkpoint) else None
    if verbalizer.spec.decoder == POINTER:
        if path is None:
            raise missing(weights.folder / POINTER_FILE)
        encoder = create_network(engine_kind, weights, device, encoder_only=True)
        reader = PointerReader(load_pointer(path).to(device), verbalizer)
        return FastExtractor(verbalizer, encoder, reader)
    engine = create_engine(engine_kind, weights, device)
    if path and device.type == "cpu" and isinstance(engine, FastEngine):
        reader = PointerReader(load_pointer(path), verbalizer)
        return T5Extractor(verbalizer, engine, Drafting(engine.network, reader))
    return T5Extractor(verbalizer, engine)
