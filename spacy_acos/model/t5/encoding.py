"""T5's encoder over sources of any lengths, with no padding."""

from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor

from ..lanes import attention_kernels, batches_within
from .network import Network

# On a CPU, few enough for the activations to stay in its cache.
_TOKENS_AT_ONCE = {"cpu": 256, "cuda": 32768}


def encode_sources(network: Network, sources: Sequence[Sequence[int]]) -> list[Tensor]:
    """(tokens, width) for each source. Those sorted by length share their attention's calls."""
    lengths = list(map(len, sources))
    with attention_kernels():
        return [
            memory
            for batch in batches_within(lengths, _TOKENS_AT_ONCE[network.device.type])
            for memory in _encode(network, sources[batch])
        ]


def _encode(network: Network, sources: Sequence[Sequence[int]]) -> Sequence[Tensor]:
    lengths = list(map(len, sources))
    runs = [(len(list(run)), length) for length, run in groupby(lengths)]
    bias = network.position_bias("encoder", max(lengths))
    biases = [bias[..., :length, :length].contiguous() for _, length in runs]

    def self_attention(layer: int, x: Tensor) -> Tensor:
        qkv = network.linears[f"encoder.{layer}.self_qkv"](x)
        parts = qkv.split([rows * length for rows, length in runs])
        attended = [
            network.attend_to_self(part.unflatten(0, shape), bias).flatten(0, 1)
            for part, shape, bias in zip(parts, runs, biases, strict=True)
        ]
        return torch.cat(attended)

    tokens = torch.tensor([token for source in sources for token in source], device=network.device)
    return network.run("encoder", tokens, self_attention).split(lengths)
