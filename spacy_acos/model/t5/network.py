"""T5's arithmetic, over weights from anywhere: int8, bf16, or parameters being trained.

transformers' own forward pass cannot pack examples into a row, keep a static cache that sheds
finished rows, or start without importing itself. The tests hold this one to its results.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from ...errors import AcosError
from ..generation import MASKED
from .dropout import drop

Linear = Callable[[Tensor], Tensor]
# (layer, input of the block) -> what attention gives, before the output projection.
Attend = Callable[[int, Tensor], Tensor]

# Finite, so that a row of padding gives no NaN.


@dataclass(frozen=True)
class Architecture:
    width: int
    heads: int
    head_width: int
    encoder_layers: int
    decoder_layers: int
    buckets: int
    max_distance: int
    epsilon: float
    gated: bool
    activation: str
    output_scale: float
    start_token: int

    @classmethod
    def of(cls, config: Any) -> "Architecture":
        if config.dense_act_fn not in _ACTIVATIONS:
            raise AcosError(
                f'This T5\'s activation is {config.dense_act_fn!r}. Only engine="reference" runs '
                f"one that is not among {', '.join(_ACTIVATIONS)}."
            )
        # mT5 has no such setting, and never scales.
        scaled = getattr(config, "scale_decoder_outputs", False)
        return cls(
            config.d_model,
            config.num_heads,
            config.d_kv,
            config.num_layers,
            config.num_decoder_layers,
            config.relative_attention_num_buckets,
            config.relative_attention_max_distance,
            config.layer_norm_epsilon,
            config.is_gated_act,
            config.dense_act_fn,
            config.d_model**-0.5 if scaled else 1.0,
            getattr(config, "decoder_start_token_id", None) or config.pad_token_id,
        )


def dissect(model: Any) -> tuple[dict[str, Tensor], dict[str, list[Any]]]:
    """A transformers T5's small tensors, and the linear modules behind each fused projection."""
    tensors = {"embedding": model.shared.weight, "head": model.lm_head.weight}
    modules: dict[str, list[Any]] = {}
    for side in ("encoder", "decoder"):
        stack = getattr(model, side)
        embedding = stack.embed_tokens.weight
        if embedding is not model.shared.weight and not torch.equal(embedding, model.shared.weight):
            raise AcosError(
                f'This T5\'s {side} does not use the shared embeddings. Only engine="reference" '
                "runs such a model."
            )
        first = stack.block[0].layer[0].SelfAttention
        tensors[f"{side}.positions"] = first.relative_attention_bias.weight
        tensors[f"{side}.norm"] = stack.final_layer_norm.weight
        for i, block in enumerate(stack.block):
            at, attention, dense = f"{side}.{i}", block.layer[0], block.layer[-1].DenseReluDense
            tensors[f"{at}.self_norm"] = attention.layer_norm.weight
            tensors[f"{at}.dense_norm"] = block.layer[-1].layer_norm.weight
            modules[f"{at}.self_qkv"] = [getattr(attention.SelfAttention, part) for part in "qkv"]
            modules[f"{at}.self_out"] = [attention.SelfAttention.o]
            modules[f"{at}.up"] = [dense.wi] if hasattr(dense, "wi") else [dense.wi_0, dense.wi_1]
            modules[f"{at}.down"] = [dense.wo]
            if side == "decoder":
                cross = block.layer[1].EncDecAttention
                tensors[f"{at}.cross_norm"] = block.layer[1].layer_norm.weight
                modules[f"{at}.cross_q"] = [cross.q]
                modules[f"{at}.cross_kv"] = [cross.k, cross.v]
                modules[f"{at}.cross_out"] = [cross.o]
    return tensors, modules


@dataclass
class Network:
    """Residuals stay in fp32, because T5's grow too large for anything less."""

    architecture: Architecture
    tensors: Mapping[str, Tensor]
    linears: Mapping[str, Linear]
    dtype: torch.dtype
    dropout: float = 0.0

    @property
    def device(self) -> torch.device:
        return self.tensors["embedding"].device

    def encode(self, tokens: Tensor, bias: Tensor, real: Tensor | None = None) -> Tensor:
        """Tokens (rows, length) and bias (rows, heads, length, length) give (rows, length, width).

        With `real`, the flat indices of all that is not padding, it gives (len(real), width).
        """
        attention = self._self_attention("encoder", tokens, bias, real)
        return self.run("encoder", gather(tokens, real), attention)

    def decode(
        self,
        tokens: Tensor,
        bias: Tensor,
        memory: Tensor,
        cross_bias: Tensor,
        real: Tensor | None = None,
        memory_real: Tensor | None = None,
    ) -> Tensor:
        """All positions at once, for training.

        Tokens (rows, target length) and what `encode` gave with `memory_real` give (rows, target
        length, width), or with `real`, (len(real), width).
        """
        rows, _, length, memory_length = cross_bias.shape

        def cross_attention(layer: int, x: Tensor) -> Tensor:
            asked = self.linears[f"decoder.{layer}.cross_q"](x)
            offered = self.linears[f"decoder.{layer}.cross_kv"](memory)
            (query,) = self.split_heads(spread(asked, real, rows, length))
            key, value = self.split_heads(spread(offered, memory_real, rows, memory_length))
            return gather(self.attend(query, key, value, cross_bias), real)

        attention = self._self_attention("decoder", tokens, bias, real)
        return self.run("decoder", gather(tokens, real), attention, cross_attention)

    def run(
        self,
        side: str,
        tokens: Tensor,
        self_attention: Attend,
        cross_attention: Attend | None = None,
    ) -> Tensor:
        """Tokens (…) through the "encoder" or the "decoder" give hidden states (…, width)."""
        x = self._drop(F.embedding(tokens, self.tensors["embedding"]).float())
        for layer in range(getattr(self.architecture, f"{side}_layers")):
            at = f"{side}.{layer}"
            for name, attend in (("self", self_attention), ("cross", cross_attention)):
                if attend:
                    attended = attend(layer, self._norm(f"{at}.{name}_norm", x).to(self.dtype))
                    x = x + self._drop(self.linears[f"{at}.{name}_out"](attended))
            inner = self.linears[f"{at}.up"](self._norm(f"{at}.dense_norm", x).to(self.dtype))
            x = x + self._drop(self.linears[f"{at}.down"](self._drop(self._activate(inner))))
        return self._drop(self._norm(f"{side}.norm", x))

    def split_heads(self, x: Tensor) -> tuple[Tensor, ...]:
        """(rows, length, parts × inner) as one (rows, heads, length, head width) a part."""
        sizes = self.architecture
        parts = x.unflatten(-1, (-1, sizes.heads, sizes.head_width)).unbind(2)
        return tuple(part.transpose(1, 2) for part in parts)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        """Each is (rows, heads, length, head width). Gives (rows, queries, inner)."""
        if query.shape[2] == 1 and query.is_cpu and not self.dropout:
            # For one query, a matrix product a head costs more to start than to compute.
            weights = (query * key).sum(-1, keepdim=True).add_(bias.mT).softmax(-2)
            return (weights * value).sum(-2).flatten(1)[:, None]
        if query.is_cpu and self.dropout:
            # With dropout, torch's own attention leaves bf16 and draws its mask slowly.
            weights = ((query @ key.mT).float() + bias).softmax(-1).to(value.dtype)
            attended = self._drop(weights) @ value
        else:
            attended = F.scaled_dot_product_attention(
                query, key, value, bias, self.dropout, scale=1.0
            )
        return attended.transpose(1, 2).flatten(2)

    def attend_to_self(self, qkv: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.split_heads(qkv)
        return self.attend(query, key, value, bias)

    def position_bias(self, side: str, length: int) -> Tensor:
        """(1, heads, length, length). The decoder's also hides the future."""
        places = torch.arange(length, device=self.device)
        offset = places[None, :] - places[:, None]
        count = self.architecture.buckets // (2 if side == "encoder" else 1)
        exact, distance = count // 2, offset.abs()
        growth = torch.log(distance.clamp(min=1) / exact) / math.log(
            self.architecture.max_distance / exact
        )
        coarse = (exact + (growth * (count - exact)).long()).clamp(max=count - 1)
        buckets = torch.where(distance < exact, distance, coarse)
        if side == "encoder":
            buckets = buckets + (offset > 0) * count
        # A product, because a lookup's gradient is slow with so many repeats of so few rows.
        chosen = buckets[..., None] == torch.arange(self.architecture.buckets, device=self.device)
        bias = (chosen.float() @ self.tensors[f"{side}.positions"]).permute(2, 0, 1)[None]
        if side == "decoder":
            bias = bias.masked_fill(offset > 0, MASKED)
        return bias.to(self.dtype).contiguous()

    def _self_attention(
        self, side: str, tokens: Tensor, bias: Tensor, real: Tensor | None
    ) -> Attend:
        def attention(layer: int, x: Tensor) -> Tensor:
            qkv = spread(self.linears[f"{side}.{layer}.self_qkv"](x), real, *tokens.shape)
            return gather(self.attend_to_self(qkv, bias), real)

        return attention

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return F.rms_norm(x, x.shape[-1:], self.tensors[name], self.architecture.epsilon)

    def _activate(self, x: Tensor) -> Tensor:
        activate = _ACTIVATIONS[self.architecture.activation]
        if not self.architecture.gated:
            # In place where no gradient needs the input, which saves a pass over the widest tensor.
            return x.relu_() if activate is F.relu and not x.requires_grad else activate(x)
        gate, value = x.chunk(2, dim=-1)
        return activate(gate) * value

    def _drop(self, x: Tensor) -> Tensor:
        return drop(x, self.dropout)


_ACTIVATIONS: dict[str, Linear] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "gelu_new": lambda x: F.gelu(x, approximate="tanh"),
    "silu": F.silu,
}


def gather(padded: Tensor, real: Tensor | None) -> Tensor:
    """The real tokens (tokens, …) of (rows, length, …). With no `real`, the padding stays."""
    return padded if real is None else padded.flatten(0, 1).index_select(0, real)


def spread(flat: Tensor, real: Tensor | None, rows: int, length: int) -> Tensor:
    """Undo `gather`: put the vectors (tokens, width) back into (rows, length, width)."""
    if real is None:
        return flat
    padded = flat.new_zeros(rows * length, flat.shape[-1]).index_copy_(0, real, flat)
    return padded.unflatten(0, (rows, length))
