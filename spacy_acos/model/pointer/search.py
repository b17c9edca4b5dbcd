"""Beam search with the pointer decoder. Greedy search is a beam of one."""

from collections.abc import Sequence
from math import exp, inf

import torch
from torch import Tensor

from ..generation import Generation, Hypothesis
from ..t5.network import MASKED
from .choices import GO_ON, STOP, Slot
from .decoder import Memory, PointerDecoder, State

# A passage of 128 words cannot hold more.
MOST_QUADS = 48


def search(
    decoder: PointerDecoder, vectors: Sequence[Tensor], domains: Sequence[str], beams: int
) -> list[Generation]:
    """Every hypothesis has a quad. Whether the passage holds an opinion is for the caller."""
    memory, state = decoder.start(vectors, domains)
    rows, device = len(vectors), state.hidden.device
    spread = torch.arange(rows, device=device).repeat_interleave(beams)
    if beams > 1:
        memory, state = _memory_of(memory, spread), State(*(part[spread] for part in state))
    total = torch.full((rows, beams), -inf, device=device)
    total[:, 0] = 0
    done = torch.zeros(rows * beams, dtype=torch.bool, device=device)
    choices, log_probs = spread.new_empty(rows * beams, 0), total.new_empty(rows * beams, 0)
    no_opinion = total[:, 0]
    for position in range(MOST_QUADS * len(Slot) + 1):
        slot = Slot(position % len(Slot))
        options, state = decoder.step(memory, state, slot)
        if not position:
            no_opinion = options[::beams, STOP].clone()
            options[:, STOP] = -inf
        # A finished beam keeps its place, at no cost.
        options[done] = -inf
        options[done, STOP] = 0
        total, best = (total.view(-1, 1) + options).view(rows, -1).topk(beams)
        parents = spread * beams + best.flatten() // options.shape[1]
        choice = best.flatten() % options.shape[1]
        choices = torch.cat([choices[parents], choice[:, None]], 1)
        log_probs = torch.cat([log_probs[parents], options[parents, choice][:, None]], 1)
        done = done[parents] | (total.flatten() < MASKED / 2)
        if slot == Slot.MORE and (done := done | (choice != GO_ON)).all():
            break
        state = decoder.choose(memory, State(*(part[parents] for part in state)), slot, choice)
    columns = (x.view(rows, beams, -1).tolist() for x in (choices, log_probs))
    return [
        Generation(
            [_hypothesis(*made) for score, *made in zip(*row, strict=True) if score > MASKED / 2],
            exp(silent),
        )
        for silent, *row in zip(no_opinion.tolist(), total.tolist(), *columns, strict=True)
    ]


def _memory_of(memory: Memory, rows: Tensor) -> Memory:
    parts = memory._asdict().items()
    return Memory(*(x[:, rows] if name == "edge_keys" else x[rows] for name, x in parts))


def _hypothesis(choices: list[int], log_probs: list[float]) -> Hypothesis:
    decisions = choices[:: len(Slot)]
    if STOP not in decisions:
        return Hypothesis(choices, log_probs, finished=False)
    length = decisions.index(STOP) * len(Slot) + 1
    return Hypothesis(choices[:length], log_probs[:length], finished=True)
