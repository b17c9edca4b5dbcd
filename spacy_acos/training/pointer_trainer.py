"""Training the fast or the small model."""

from collections.abc import Sequence

import torch

from ..model.checkpoint import SMALL_FILE
from ..model.device import compute_dtype
from ..model.lanes import attention_kernels
from ..model.loaded import LoadedModel
from ..model.pointer.base import PointerNetwork
from ..model.pointer.choices import Labels
from ..model.pointer.storing import load_small
from .pointer_examples import PointerExample, pointer_loss
from .stepping import Stepper

# The encoder's learning rate, as a share of the decoder's.
_ENCODER_RATE = 0.12


class PointerTrainer(Stepper):
    def __init__(self, network: PointerNetwork, device: torch.device) -> None:
        self.weights = network.to(device)
        trained = {name: x for name, x in network.named_parameters() if x.requires_grad}
        encoder = [trained.pop(name) for name in list(trained) if name.startswith("encoder.")]
        super().__init__({_ENCODER_RATE: encoder, 1.0: list(trained.values())}, device)

    @classmethod
    def from_model(cls, model: LoadedModel, device: torch.device) -> "PointerTrainer":
        """For the small model, with the labels of its spec, which may be new to its weights."""
        network = load_small(model.checkpoint.folder / SMALL_FILE)
        network.decoder = network.decoder.relabelled(Labels.of(model.spec))
        return cls(network, device)

    @torch.enable_grad()
    def accumulate(self, examples: Sequence[PointerExample], dropout: float) -> dict[str, float]:
        self._train_with(dropout)
        is_half = compute_dtype(self._device) == torch.bfloat16
        with (
            attention_kernels(),
            torch.autocast(self._device.type, torch.bfloat16, enabled=is_half),
        ):
            loss = pointer_loss(self.weights, examples)
        loss.backward()
        self._accumulated += 1
        return {"generation": loss.item()}
