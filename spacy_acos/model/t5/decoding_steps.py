"""One step of beam search over a batch. Greedy search is a beam of one.

A step works in place on tensors of fixed shape and never asks the host for a value, so a GPU can
replay it as a graph.
"""

from collections.abc import Sequence
from math import inf

import torch
import torch.nn.functional as F
from torch import Tensor

from ..generation import MASKED, Search
from .network import Network, spread

# What decoding keeps for each source:
#   id, no_opinion     (rows)
#   padding            (rows, 1, 1, source length)
#   cross_kv           (rows, layers, 2, heads, source length, head width)
#   self_kv            (rows, beams, layers, 2, heads, target length, head width)
#   tokens, log_probs  (rows, beams, target length)
#   last, total, done  (rows, beams)
# and with a shortlist, for the source's tokens as candidates:
#   source             (rows, source length)
#   source_head        (rows, source length, width)
#   source_bias        (rows, 1, source length)
BatchState = dict[str, Tensor]

# The dimension along which a tensor grows with the target.
GROWING = {"self_kv": -2, "tokens": -1, "log_probs": -1}

# A beam this far below a finished one, in log probability, can neither win nor sway a vote.
_HOPELESS = 9.0
# Few enough for the encoder's activations to stay in a CPU's cache.
_CPU_ENCODER_TOKENS = 768


class DecodingSteps:
    def __init__(self, network: Network, search: Search) -> None:
        self.network, self.search = network, search
        device, head = network.device, network.tensors["head"]
        shortlist = search.shortlist
        fixed = range(len(head)) if shortlist is None else shortlist
        # On a CPU, double precision keeps the batch's size out of the scores' last digits.
        exact = device.type == "cpu" and shortlist is not None
        self._dtype = torch.float64 if exact else torch.float32
        self._fixed = torch.tensor(fixed, device=device)
        self._head = head if shortlist is None else head[self._fixed].to(self._dtype)
        self._end, self._no_opinion = (
            fixed.index(search.end_token),
            fixed.index(search.no_opinion_token),
        )
        self._bias = network.position_bias("decoder", -(-search.max_length // 32) * 32)
        self.position = torch.zeros(1, dtype=torch.long, device=device)

    def prefill(
        self, sources: Sequence[Sequence[int]], ids: Sequence[int], length: int
    ) -> BatchState:
        """Encode sources padded to `length`. The state has room for no target tokens yet."""
        network, sizes, device = self.network, self.network.architecture, self.network.device
        rows, beams, layers = len(sources), self.search.beams, sizes.decoder_layers
        padded = torch.tensor([[*source, *[-1] * (length - len(source))] for source in sources])
        padding = ((padded < 0) * MASKED).to(device, network.dtype)[:, None, None, :]
        cross_kv = padding.new_empty(rows, layers, 2, sizes.heads, length, sizes.head_width)
        size = max(1, _CPU_ENCODER_TOKENS // length) if device.type == "cpu" else rows
        for part in zip(padded.split(size), padding.split(size), cross_kv.split(size), strict=True):
            self._encode(*part)
        padded = padded.to(device)
        tokens = padded.clamp(min=0)
        total = torch.full((rows, beams), -inf, dtype=self._dtype, device=device)
        total[:, 0] = 0
        state = {
            "id": torch.tensor(ids, device=device),
            "cross_kv": cross_kv,
            "padding": padding,
            "self_kv": padding.new_empty(rows, beams, layers, 2, sizes.heads, 0, sizes.head_width),
            "tokens": tokens.new_empty(rows, beams, 0),
            "log_probs": total.new_empty(rows, beams, 0),
            "last": tokens.new_full((rows, beams), sizes.start_token),
            "total": total,
            "done": torch.zeros(rows, beams, dtype=torch.bool, device=device),
            "no_opinion": total.new_zeros(rows),
        }
        if self.search.shortlist is not None:
            # A token must be a candidate once only, or it would share its own probability.
            repeated = (padded[:, :, None] == padded[:, None, :]).tril(-1).any(-1)
            unusable = repeated | (padded < 0) | torch.isin(padded, self._fixed)
            state["source"] = tokens
            state["source_head"] = network.tensors["head"][tokens].to(self._dtype)
            state["source_bias"] = (unusable * MASKED).to(self._dtype)[:, None, :]
        return state

    def _encode(self, padded: Tensor, padding: Tensor, cross_kv: Tensor) -> None:
        """Fill `cross_kv` from tokens (rows, source length), which are padded with -1."""
        network, (rows, length) = self.network, padded.shape
        real = (padded >= 0).flatten().nonzero()[:, 0].to(network.device)
        bias = network.position_bias("encoder", length) + padding
        memory = network.encode(padded.to(network.device), bias, real).to(network.dtype)
        for layer in range(network.architecture.decoder_layers):
            projected = network.linears[f"decoder.{layer}.cross_kv"](memory)
            for i, part in enumerate(network.split_heads(spread(projected, real, rows, length))):
                cross_kv[:, layer, i] = part

    def candidates(self, state: BatchState) -> Tensor:
        """(rows, candidates): the token that each column of the probabilities stands for."""
        fixed = self._fixed.expand(len(state["id"]), -1)
        return torch.cat([fixed, state["source"]], 1) if "source" in state else fixed

    def decode_one_token(
        self, state: BatchState, visible: int, allowed: Tensor | None = None
    ) -> None:
        """Add one token to each beam, attending to the first `visible` places of the cache.

        `allowed` (rows, beams, candidates) says which tokens may come next.
        """
        log_probs = self._log_probs(state, visible)
        no_opinion = torch.where(
            self.position == 0, log_probs[:, 0, self._no_opinion], state["no_opinion"]
        )
        state["no_opinion"].copy_(no_opinion)
        if allowed is not None:
            log_probs.masked_fill_(~allowed, -inf)
        # A finished beam keeps its place by adding the end token at no cost.
        done, width = state["done"], log_probs.shape[-1]
        log_probs.masked_fill_(done[..., None], -inf)
        log_probs[..., self._end].masked_fill_(done, 0.0)
        totals = (state["total"][..., None] + log_probs).flatten(1)
        if self.search.beams == 1:
            total, best = totals.max(1, keepdim=True)
        else:
            total, best = totals.topk(self.search.beams)
            self._reorder_beams(state, best // width, visible)
        token = self.candidates(state).gather(1, best % width)
        chosen = log_probs.flatten(1).gather(1, best)
        state["tokens"].index_copy_(2, self.position, token[..., None])
        state["log_probs"].index_copy_(2, self.position, chosen[..., None])
        ended = token == self.search.end_token
        floor = total.masked_fill(~ended, -inf).amax(1, keepdim=True) - _HOPELESS
        total = total.masked_fill(total < floor, -inf)
        state["last"].copy_(token)
        state["total"].copy_(total)
        done.copy_(ended | (total == -inf))
        self.position += 1

    def _reorder_beams(self, state: BatchState, parents: Tensor, visible: int) -> None:
        """Give each beam the history of its parent (rows, beams)."""
        rows = torch.arange(len(parents), device=parents.device)[:, None]
        for name, dim in GROWING.items():
            filled = state[name].narrow(dim, 0, visible)
            filled.copy_(filled[rows, parents])

    def _log_probs(self, state: BatchState, visible: int) -> Tensor:
        """(rows, beams, candidates)"""
        network = self.network
        rows, beams = state["last"].shape
        cache = state["self_kv"].flatten(0, 1)
        bias = self._bias.index_select(2, self.position)[..., :visible]

        def self_attention(layer: int, x: Tensor) -> Tensor:
            qkv = network.linears[f"decoder.{layer}.self_qkv"](x)
            qkv = qkv.view(rows * beams, 3, network.architecture.heads, 1, -1)
            cache[:, layer].index_copy_(3, self.position, qkv[:, 1:])
            key, value = cache[:, layer, :, :, :visible].unbind(1)
            return network.attend(qkv[:, 0], key, value, bias).view(rows, beams, -1)

        def cross_attention(layer: int, x: Tensor) -> Tensor:
            # The beams of a source are queries to one copy of its keys.
            (query,) = network.split_heads(network.linears[f"decoder.{layer}.cross_q"](x))
            key, value = state["cross_kv"][:, layer].unbind(1)
            return network.attend(query, key, value, state["padding"])

        hidden = network.run("decoder", state["last"], self_attention, cross_attention)
        hidden = hidden.to(self._dtype) * network.architecture.output_scale
        logits = F.linear(hidden, self._head)
        if "source" in state:
            source_logits = torch.baddbmm(state["source_bias"], hidden, state["source_head"].mT)
            logits = torch.cat([logits, source_logits], -1)
        return logits.log_softmax(-1)
