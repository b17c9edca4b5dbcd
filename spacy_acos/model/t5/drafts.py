"""Greedy search that checks a draft of the target, many tokens to a pass.

A pass over the decoder costs a CPU little more for twenty tokens than for one. The draft's tokens
are kept for as long as they are the ones that T5 would have chosen, so the target is T5's own.
Only the linear layers see several sources at once, so none is padded or sways another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import exp
from typing import NamedTuple

import torch
from torch import Tensor

from ..generation import Generation, Hypothesis, Search
from ..lanes import batches_within, read_in_lanes
from .network import Network

# What follows a wrong token is computed in vain.
_TOKENS_IN_A_PASS = 16
# How far on in the draft a token of T5's own is looked for, to take the draft up again there.
_LOOKAHEAD = 12
# Where the draft has nothing to say, this many tokens that came before are taken to repeat.
_REPEATED_TOKENS = 4
# New sources, of this many tokens, join once so few are left.
_JOINING_TOKENS, _FEWEST_ROWS = 512, 16


class Drafted(NamedTuple):
    source: Sequence[int]
    # The encoder's vectors for it.
    memory: Tensor
    # A guess at the target. Tokens after its end token are what might follow if it does not end.
    draft: list[int]


@dataclass
class _Row:
    index: int
    draft: list[int]
    # (layers, 2, heads, source length, head width)
    cross_kv: Tensor
    # The tokens that can be chosen, and the output layer's rows for those beyond the shortlist.
    candidates: list[int]
    source_head: Tensor
    # For each layer so far: (2, heads, target length, head width).
    self_kv: dict[int, Tensor] = field(default_factory=dict)
    tokens: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    no_opinion: float = 0.0
    # The draft's next token, and whether the target last went the draft's way.
    at: int = 0
    is_on_draft: bool = True

    def guess(self, search: Search) -> list[int]:
        room = min(_TOKENS_IN_A_PASS, search.max_length - len(self.tokens)) - 1
        likely = self.draft[self.at :] if self.is_on_draft else []
        ahead = [*(likely or self._repetition())[:room], search.end_token]
        return ahead[: ahead.index(search.end_token)]

    def _repetition(self) -> list[int]:
        """What followed the latest tokens before. A target that loops would take a pass a token."""
        latest = self.tokens[-_REPEATED_TOKENS:]
        for end in range(len(self.tokens) - 1, _REPEATED_TOKENS - 1, -1):
            if self.tokens[end - _REPEATED_TOKENS : end] == latest:
                return self.tokens[end:] * _TOKENS_IN_A_PASS
        return []

    def add(self, token: int, log_prob: float) -> None:
        self.tokens.append(token)
        self.log_probs.append(log_prob)
        ahead = self.draft[self.at : self.at + _LOOKAHEAD]
        self.is_on_draft = token in ahead
        self.at += ahead.index(token) + 1 if self.is_on_draft else 0


class DraftChecker:
    def __init__(self, network: Network, search: Search) -> None:
        """`search` is greedy, and has a shortlist."""
        self._network, self._search = network, search
        self._shortlist = list(search.shortlist or ())
        self._head = network.tensors["head"][self._shortlist].float()
        self._bias = network.position_bias("decoder", search.max_length)

    def generate(self, drafted: Sequence[Drafted]) -> list[Generation]:
        sources = [x.source for x in drafted]
        return read_in_lanes(partial(self._read, drafted), sources, self._network.device)

    @torch.inference_mode()
    def _read(
        self, drafted: Sequence[Drafted], order: list[int]
    ) -> Iterator[tuple[int, Generation]]:
        parts = list(batches_within([len(drafted[i].source) for i in order], _JOINING_TOKENS))
        rows: list[_Row] = []
        while rows or parts:
            if parts and len(rows) < _FEWEST_ROWS:
                rows += self._prefill(drafted, order[parts.pop()])
            self._check(rows)
            checked, rows = rows, []
            for row in checked:
                is_finished = row.tokens[-1] == self._search.end_token
                if is_finished or len(row.tokens) == self._search.max_length:
                    hypothesis = Hypothesis(row.tokens, row.log_probs, is_finished)
                    yield row.index, Generation([hypothesis], row.no_opinion)
                else:
                    rows.append(row)

    def _prefill(self, drafted: Sequence[Drafted], indices: list[int]) -> list[_Row]:
        network, sizes = self._network, self._network.architecture
        memories = [drafted[i].memory for i in indices]
        flat, lengths = torch.cat(memories), list(map(len, memories))
        cross_kv = [
            flat.new_empty(sizes.decoder_layers, 2, sizes.heads, length, sizes.head_width)
            for length in lengths
        ]
        for layer in range(sizes.decoder_layers):
            projected = network.linears[f"decoder.{layer}.cross_kv"](flat)
            for stored, part in zip(cross_kv, projected.split(lengths), strict=True):
                stored[layer] = self._heads(part)
        rows = []
        for i, stored in zip(indices, cross_kv, strict=True):
            copied = sorted(set(drafted[i].source).difference(self._shortlist))
            head = network.tensors["head"][copied].float()
            rows.append(_Row(i, drafted[i].draft, stored, self._shortlist + copied, head))
        return rows

    def _heads(self, x: Tensor) -> Tensor:
        """(tokens, parts × inner) as (parts, heads, tokens, head width)"""
        sizes = self._network.architecture
        return x.view(len(x), -1, sizes.heads, sizes.head_width).permute(1, 2, 0, 3)

    def _check(self, rows: list[_Row]) -> None:
        """One pass, which adds at least one token to each row."""
        guesses = [row.guess(self._search) for row in rows]
        start = [self._network.architecture.start_token]
        inputs = [(r.tokens[-1:] or start) + guess for r, guess in zip(rows, guesses, strict=True)]
        for row, guess, hidden in zip(rows, guesses, self._decode(rows, inputs), strict=True):
            logits = torch.cat([hidden @ self._head.T, hidden @ row.source_head.T], 1)
            log_probs = logits.log_softmax(1)
            if not row.tokens:
                column = self._shortlist.index(self._search.no_opinion_token)
                row.no_opinion = exp(log_probs[0, column].item())
            best = (part.tolist() for part in log_probs.max(1))
            for guessed, log_prob, column in zip([*guess, None], *best, strict=True):
                row.add(row.candidates[column], log_prob)
                if row.tokens[-1] != guessed:
                    break

    def _decode(self, rows: list[_Row], inputs: list[list[int]]) -> Sequence[Tensor]:
        """Each row's hidden states, as (inputs, width)."""
        network, counts = self._network, list(map(len, inputs))
        biases = [
            self._bias[0, :, len(row.tokens) : len(row.tokens) + count, : len(row.tokens) + count]
            for row, count in zip(rows, counts, strict=True)
        ]

        def self_attention(layer: int, x: Tensor) -> Tensor:
            qkv = self._heads(network.linears[f"decoder.{layer}.self_qkv"](x))
            attended = []
            for row, part, bias in zip(rows, qkv.split(counts, 2), biases, strict=True):
                # Keys of the last pass's wrong tokens are cut off here.
                earlier = [row.self_kv[layer][:, :, : len(row.tokens)]] if row.tokens else []
                key, value = row.self_kv[layer] = torch.cat([*earlier, part[1:]], 2)
                attended.append(torch.baddbmm(bias, part[0], key.mT).softmax(-1).bmm(value))
            return torch.cat(attended, 1).transpose(0, 1).flatten(1)

        def cross_attention(layer: int, x: Tensor) -> Tensor:
            (queries,) = self._heads(network.linears[f"decoder.{layer}.cross_q"](x))
            attended = []
            for row, query in zip(rows, queries.split(counts, 1), strict=True):
                key, value = row.cross_kv[layer]
                attended.append(query.bmm(key.mT).softmax(-1).bmm(value))
            return torch.cat(attended, 1).transpose(0, 1).flatten(1)

        tokens = torch.tensor([token for row in inputs for token in row])
        hidden = network.run("decoder", tokens, self_attention, cross_attention)
        return (hidden * network.architecture.output_scale).split(counts)
