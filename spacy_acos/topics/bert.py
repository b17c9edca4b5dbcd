"""BERT's forward pass. Importing transformers' takes longer than encoding thousands of quads."""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from ..model.forking import use_one_thread_after_fork

use_one_thread_after_fork()


class Bert:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._weights = load_file(folder / "model.safetensors")

    @torch.inference_mode()
    def mean_states(self, tokens: list[list[int]]) -> np.ndarray:
        """The rows must have one length, since nothing is masked."""
        ids = torch.tensor(tokens, device="cpu")
        x = (  # (rows, length, width)
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        x = self._norm("embeddings", x)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            x = self._add(f"{layer}.attention.output", x, self._attend(layer, x))
            inner = functional.gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = self._add(f"{layer}.output", x, inner)
        return x.mean(1).numpy()

    def _attend(self, layer: str, x: Tensor) -> Tensor:
        heads = (self._config["num_attention_heads"], -1)
        query, key, value = (  # (rows, heads, length, width of a head)
            self._linear(f"{layer}.attention.self.{part}", x).unflatten(2, heads).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)

    def _add(self, block: str, residual: Tensor, x: Tensor) -> Tensor:
        return self._norm(block, self._linear(f"{block}.dense", x).add_(residual))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, block: str, x: Tensor) -> Tensor:
        scale, shift = (self._weights[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, scale.shape, scale, shift, self._config["layer_norm_eps"])
