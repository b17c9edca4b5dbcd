"""The four losses of a packed batch, as a function of a transformers model's parameters."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ..model.generation import MASKED
from ..model.lanes import attention_kernels
from ..model.t5.network import (
    Architecture,
    Linear,
    Network,
    dissect,
    gather,
)
from ..model.t5.weights import is_adapted
from .contrastive import CHARACTERISTICS, ContrastiveHeads
from .packing import IGNORED, Packed

LOSSES = ("generation", *CHARACTERISTICS)

# A SentencePiece vocabulary lists its commonest pieces first.
_COMMON_TOKENS = 1500


class Objective:
    def __init__(
        self,
        model: Any,
        heads: ContrastiveHeads,
        dtype: torch.dtype,
        *,
        fuse: bool,
        shortlist: Sequence[int] | None = None,
    ) -> None:
        """`fuse` builds all layers' matrices at once: more arithmetic, but far fewer kernels.

        With a `shortlist`, the output layer holds only that, the batch's tokens and the commonest.
        """
        common = range(min(_COMMON_TOKENS, model.config.vocab_size))
        self._shortlist = None if shortlist is None else torch.tensor([*shortlist, *common])
        self.architecture = Architecture.of(model.config)
        self._tensors, self._modules = dissect(model)
        self._heads, self._dtype, self._fuse = heads, dtype, fuse
        # Projections of one kind have one shape in every layer.
        self._kinds: dict[str, list[str]] = defaultdict(list)
        for name in self._modules:
            self._kinds[name.rpartition(".")[2]].append(name)
        self._frozen: dict[Any, Tensor] = {}

    def __call__(self, batch: Packed, dropout: float) -> Tensor:
        linears = self._fused_linears() if self._fuse else self._module_linears()
        network = Network(self.architecture, self._tensors, linears, self._dtype, dropout)
        (source, source_owner), (previous, target_owner, target) = batch.source, batch.target

        def apart(queries: Tensor, keys: Tensor) -> Tensor:
            return ((queries[:, None, :, None] != keys[:, None, None, :]) * MASKED).to(self._dtype)

        source_real, target_real = self._real(source_owner), self._real(target_owner)
        with attention_kernels():
            bias = network.position_bias("encoder", source.shape[1])
            memory = network.encode(source, bias + apart(source_owner, source_owner), source_real)
            bias = network.position_bias("decoder", target.shape[1])
            hidden = network.decode(
                previous,
                bias + apart(target_owner, target_owner),
                memory.to(self._dtype),
                apart(target_owner, source_owner),
                target_real,
                source_real,
            )
        generation = self._generation_loss(
            hidden.flatten(0, -2), gather(target, target_real).flatten(), source.flatten()
        )
        examples = torch.arange(len(batch.classes), device=source.device)
        is_own = examples[:, None] == gather(source_owner, source_real).flatten()
        summed = is_own.float() @ memory.flatten(0, -2)
        return torch.cat([generation[None], self._heads(summed, batch.classes)])

    def _real(self, owners: Tensor) -> Tensor | None:
        """The flat places that go through the linear layers. Fused, the shapes must not vary."""
        if self._fuse:
            return None
        is_padding = owners.flatten() < 0
        # In bf16 each count is a kernel to compile, so a little padding stays.
        multiple = 16 if self._dtype == torch.bfloat16 else 1
        count = -(-int((~is_padding).sum()) // multiple) * multiple
        return is_padding.argsort(stable=True)[:count]

    def _generation_loss(self, hidden: Tensor, target: Tensor, source: Tensor) -> Tensor:
        """Hidden states (tokens, width), against the token that each should predict (tokens)."""
        head = self._tensors["head"]
        if self._shortlist is not None:
            hidden, target = hidden[target != IGNORED], target[target != IGNORED]
            rows, places = torch.cat([target, source, self._shortlist]).unique(return_inverse=True)
            head, target = head[rows], places[: len(target)]
        hidden = (hidden * self.architecture.output_scale).to(self._dtype)
        logits = F.linear(hidden, head.to(self._dtype))
        return F.cross_entropy(logits.float(), target, ignore_index=IGNORED)

    def _module_linears(self) -> Mapping[str, Linear]:
        def apply(parts: list[Any], x: Tensor) -> Tensor:
            outputs = [self._project(part, x.flatten(0, -2)) for part in parts]
            joined = torch.cat(outputs, -1) if outputs[1:] else outputs[0]
            return joined.view(*x.shape[:-1], -1)

        return {name: partial(apply, parts) for name, parts in self._modules.items()}

    def _project(self, module: Any, x: Tensor) -> Tensor:
        """(tokens, inputs) to (tokens, outputs)"""
        if not is_adapted(module):
            return F.linear(x, module.weight.to(self._dtype))
        if module not in self._frozen:
            self._frozen[module] = module.weight.to(self._dtype)
        down, up = (m["default"].weight.to(self._dtype) for m in (module.lora_A, module.lora_B))
        plain = F.linear(x, self._frozen[module])
        return plain.addmm_(F.linear(x, down), up.T, alpha=module.scaling["default"])

    def _fused_linears(self) -> Mapping[str, Linear]:
        linears = {}
        for kind, names in self._kinds.items():
            stacked = self._stacked(kind, [part for name in names for part in self._modules[name]])
            matrices = stacked.view(len(names), -1, stacked.shape[-1]).unbind(0)
            for name, matrix in zip(names, matrices, strict=True):
                linears[name] = partial(F.linear, weight=matrix)
        return linears

    def _stacked(self, kind: str, parts: list[Any]) -> Tensor:
        if not all(map(is_adapted, parts)):
            weights = [
                part.weight + part.get_delta_weight("default") if is_adapted(part) else part.weight
                for part in parts
            ]
            return torch.stack(weights).to(self._dtype)
        if kind not in self._frozen:
            self._frozen[kind] = torch.stack([part.weight for part in parts]).to(self._dtype)
        down = torch.stack([part.lora_A["default"].weight for part in parts]).to(self._dtype)
        up = torch.stack([part.lora_B["default"].weight for part in parts]).to(self._dtype)
        return torch.baddbmm(self._frozen[kind], up, down, alpha=parts[0].scaling["default"])
