"""Fine-tuning a T5, in full or by LoRA."""

import copy
from collections.abc import Sequence
from math import log2
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor

from .checkpoint import Checkpoint
from .contrastive import ContrastiveHeads
from .engines import compute_dtype
from .graphs import Graphs
from .objective import LOSSES, Objective
from .packing import Packed, Pair, pack
from .tokenizer import Tokenizer

_LORA_MODULES = r".*\.(q|k|v|o|wi|wi_0|wi_1|wo)"
_ROW_LENGTH = 256


class Trainer:
    def __init__(
        self,
        start: Checkpoint,
        device: torch.device,
        *,
        lora_rank: int,
        weights: Sequence[float],
        temperature: float,
        static: bool | None = None,
    ) -> None:
        """`weights` are those of the three contrastive losses. A rank of 0 trains all of T5.

        `static` is a GPU's way: few shapes and few kernels, replayed as graphs.
        """
        self._base, self._device = start.base, device
        self._static = device.type == "cuda" if static is None else static
        self._wrapped = _prepare(start, lora_rank).to(device)
        is_lora = isinstance(self._wrapped, PeftModel)
        self.model = self._wrapped.get_base_model() if is_lora else self._wrapped
        heads = ContrastiveHeads(self.model.config.d_model, temperature).to(device)
        self._objective = Objective(self.model, heads, compute_dtype(device), fuse=self._static)
        everything = [*self.model.parameters(), *heads.parameters()]
        self._parameters = [parameter for parameter in everything if parameter.requires_grad]
        self._gradients = [torch.zeros_like(parameter) for parameter in self._parameters]
        for parameter, gradient in zip(self._parameters, self._gradients, strict=True):
            parameter.grad = gradient
        self._optimizer = torch.optim.AdamW(self._parameters, fused=True)
        self._weights = torch.tensor([1.0, *weights], device=device)
        self._losses = torch.zeros(len(LOSSES), device=device)
        self._graphs = Graphs(device)
        self._batches: dict[tuple[Any, ...], Packed] = {}
        self._per_row = 0
        self._accumulated = 0

    def accumulate(self, pairs: Sequence[Pair], dropout: float) -> dict[str, float]:
        """Add the batch's gradient. Gives the losses not yet reported.

        On a GPU those are the previous batch's, so that the host never waits for this one.
        """
        if not self._per_row:
            length = sum(max(len(pair.source), len(pair.target)) for pair in pairs)
            # A power of two divides the usual batch sizes, so that no row is left half empty.
            self._per_row = 2 ** max(0, round(log2(_ROW_LENGTH * len(pairs) / length)))
        multiple = 32 if self._static else 1
        batch = pack(pairs, self._per_row, self._objective.shape.start_token, multiple)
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
        gradients = torch.autograd.grad((losses * self._weights).sum(), self._parameters)
        torch._foreach_add_(self._gradients, list(gradients))
        self._losses += losses.detach()

    def _take_losses(self) -> dict[str, float]:
        values: list[float] = self._losses.tolist()
        self._losses.zero_()
        return dict(zip(LOSSES, values, strict=True))

    def step(self, *, learn_rate: float, grad_clip: float, **adam_settings: Any) -> None:
        if not self._accumulated:
            return
        norm: Tensor = torch.stack(torch._foreach_norm(self._gradients)).norm() / self._accumulated
        clipped = (grad_clip / (norm + 1e-6)).clamp(max=1) if grad_clip else norm**0
        torch._foreach_mul_(self._gradients, clipped / self._accumulated)
        self._optimizer.param_groups[0].update(lr=learn_rate, **adam_settings)
        self._optimizer.step()
        torch._foreach_zero_(self._gradients)
        self._accumulated = 0

    def save(self, folder: Path, tokenizer: Tokenizer) -> None:
        """An adapter alone where its base is on the hub, otherwise the whole model."""
        model = self._wrapped
        if isinstance(model, PeftModel) and self._base.hub_id:
            model.save_pretrained(str(folder), save_embedding_layers=False)
            (folder / "README.md").unlink(missing_ok=True)
            self._base.pin_in(folder)
            return
        if isinstance(model, PeftModel):
            model = copy.deepcopy(model).merge_and_unload()
        model.save_pretrained(folder)
        tokenizer.save(folder)


def _prepare(start: Checkpoint, lora_rank: int) -> Any:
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
