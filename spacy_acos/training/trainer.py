"""Fine-tuning a T5, in full or by LoRA."""

from collections.abc import Sequence
from math import log2
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model

from ..errors import AcosError
from ..model.checkpoint import Checkpoint
from ..model.device import compute_dtype, cpu_has
from ..model.t5.graphs import Graphs
from .contrastive import ContrastiveHeads
from .hyperparameters import TrainingSettings
from .objective import LOSSES, Objective
from .packing import Packed, TokenizedExample, pack
from .stepping import Stepper

_LORA_MODULES = r".*\.(q|k|v|o|wi|wi_0|wi_1|wo)"
# Attention's cost grows with a row's length, which only a CPU notices.
_ROW_LENGTH = {"cuda": 256, "cpu": 96}


class Trainer(Stepper):
    def __init__(
        self,
        start: Checkpoint,
        device: torch.device,
        settings: TrainingSettings,
        *,
        shortlist: Sequence[int] | None = None,
        static: bool | None = None,
    ) -> None:
        """`static` is a GPU's way: few shapes and few kernels, replayed as graphs."""
        self._static = device.type == "cuda" if static is None else static
        self.weights = _trainable(start, settings.lora_rank).to(device)
        is_lora = isinstance(self.weights, PeftModel)
        self.t5 = self.weights.get_base_model() if is_lora else self.weights
        _freeze(self.t5, settings.frozen_layers)
        heads = ContrastiveHeads(self.t5.config.d_model, settings.temperature).to(device)
        dtype = training_dtype(device, settings)
        # Each shape is a graph to record on a GPU, and in bf16 a kernel to compile on a CPU.
        self._length_multiple = 32 if self._static else 8 if dtype == torch.bfloat16 else 1
        self._objective = Objective(
            self.t5,
            heads,
            dtype,
            fuse=self._static,
            # A short output layer has another shape in every batch.
            shortlist=None if self._static else shortlist,
        )
        everything = [*self.t5.parameters(), *heads.parameters()]
        super().__init__({1.0: [x for x in everything if x.requires_grad]}, device)
        self._loss_weights = torch.tensor(settings.loss_weights, device=device)
        self._losses = torch.zeros(len(LOSSES), device=device)
        self._graphs = Graphs(device)
        self._batches: dict[tuple[Any, ...], Packed] = {}
        self._per_row = 0

    def accumulate(self, examples: Sequence[TokenizedExample], dropout: float) -> dict[str, float]:
        """Add the gradient of `examples` at this `dropout`. Gives the losses not yet reported.

        On a GPU those are the previous batch's, so that the host never waits for this one.
        """
        if not self._per_row:
            length = sum(max(len(x.source), len(x.target)) for x in examples)
            # A power of two divides the usual batch sizes, so that no row is left half empty.
            self._per_row = 2 ** max(
                0, round(log2(_ROW_LENGTH[self._device.type] * len(examples) / length))
            )
        start_token = self._objective.architecture.start_token
        batch = pack(examples, self._per_row, start_token, self._length_multiple)
        self._accumulated += 1
        if not self._static:
            self._backward(batch, dropout)
            return self._take_losses()
        key = (dropout, *(tensor.shape for tensor in batch))
        if key not in self._batches:
            self._batches[key] = Packed(*(tensor.to(self._device, copy=True) for tensor in batch))
        losses = self._take_losses()
        for fixed, tensor in zip(self._batches[key], batch, strict=True):
            fixed.copy_(tensor)
        self._graphs.run(key, lambda: self._backward(self._batches[key], dropout))
        return losses

    @torch.enable_grad()
    def _backward(self, batch: Packed, dropout: float) -> None:
        losses = self._objective(batch, dropout)
        gradients = torch.autograd.grad((losses * self._loss_weights).sum(), self._parameters)
        for total, gradient in zip(self._gradients, gradients, strict=True):
            total += gradient
        self._losses += losses.detach()

    def _take_losses(self) -> dict[str, float]:
        values: list[float] = self._losses.tolist()
        self._losses.zero_()
        return dict(zip(LOSSES, values, strict=True))

    def state(self) -> dict[str, Any]:
        return super().state() | {"per_row": self._per_row}

    def load_state(self, state: dict[str, Any]) -> None:
        super().load_state(state)
        self._per_row = state["per_row"]


def training_dtype(device: torch.device, settings: TrainingSettings) -> torch.dtype:
    if device.type == "cpu" and settings.cpu_bf16 and cpu_has("avx512_bf16"):
        return torch.bfloat16
    return compute_dtype(device)


def _freeze(t5: Any, layers: int) -> None:
    if layers >= len(t5.encoder.block):
        raise AcosError(
            f"frozen_layers must be below the encoder's {len(t5.encoder.block)} layers."
        )
    t5.encoder.block[:layers].requires_grad_(False)


def _trainable(start: Checkpoint, lora_rank: int) -> Any:
    if not lora_rank:
        return start.load().requires_grad_(True)
    if start.is_adapter:
        # Training goes on in the same adapter, whatever its rank, so that the result stays small.
        return start.load(keep_adapter=True)
    config = LoraConfig(
        task_type="SEQ_2_SEQ_LM",
        r=lora_rank,
        lora_alpha=2 * lora_rank,
        target_modules=_LORA_MODULES,
    )
    return get_peft_model(start.load(), config)
