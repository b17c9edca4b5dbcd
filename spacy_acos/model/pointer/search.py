"""Beam search with the pointer decoder. Greedy search is a beam of one."""

from collections.abc import Sequence
from math import exp, inf

import torch
from torch import Tensor

from ..generation import MASKED, Generation, Hypothesis
from .choices import GO_ON, STOP, Slot
from .decoder import PointerDecoder

# A passage of 128 words cannot hold more.
MOST_QUADS = 48
# A decoder that has written one quad so often would go on for ever.
_MOST_REPEATS = 3


def search(
    decoder: PointerDecoder, vectors: Sequence[Tensor], domains: Sequence[str], beams: int
) -> list[Generation]:
    """Every hypothesis has a quad. Whether the passage holds an opinion is for the caller."""
    memory, state = decoder.start(vectors, domains)
    device = state.hidden.device
    # The passages that are still being read.
    live = torch.arange(len(vectors), device=device)
    if beams > 1:
        spread = live.repeat_interleave(beams)
        memory, state = memory.select(spread), state.select(spread)
    total = torch.full((len(live), beams), -inf, device=device)
    total[:, 0] = 0
    done = torch.zeros(total.numel(), dtype=torch.bool, device=device)
    choices, log_probs = live.new_empty(len(done), 0), total.new_empty(len(done), 0)
    no_opinion: list[float] = []
    found: dict[int, list[Hypothesis]] = {}
    last = MOST_QUADS * len(Slot)
    for position in range(last + 1):
        slot = Slot(position % len(Slot))
        options, state = decoder.step(memory, state, slot)
        if not position:
            no_opinion = options[::beams, STOP].tolist()
            options[:, STOP] = -inf
        if slot == Slot.MORE and position >= _MOST_REPEATS * len(Slot):
            options[_is_looping(choices), GO_ON] = -inf
        if beams == 1:
            log_prob, choice = options.max(1)
        else:
            # A finished beam keeps its place, at no cost.
            options[done] = -inf
            options[done, STOP] = 0
            total, best = (total.view(-1, 1) + options).view(len(live), -1).topk(beams)
            firsts = torch.arange(0, len(done), beams, device=device)
            parents = (firsts[:, None] + best // options.shape[1]).flatten()
            choice = best.flatten() % options.shape[1]
            log_prob, state = options[parents, choice], state.select(parents)
            choices, log_probs = choices[parents], log_probs[parents]
            done = done[parents] | (total.flatten() < MASKED / 2)
        choices = torch.column_stack([choices, choice])
        log_probs = torch.column_stack([log_probs, log_prob])
        state = decoder.choose(memory, state, slot, choice)
        if slot != Slot.MORE:
            continue
        done |= choice != GO_ON
        ended = done.view(-1, beams).all(1) | (position == last)
        made = (x.view(len(live), beams, -1)[ended] for x in (choices, log_probs))
        found.update(zip(live[ended].tolist(), _hypotheses(total[ended], *made), strict=True))
        if ended.all():
            break
        if ended.any():
            # Most passages have one quad, and do not wait for the one that has ten.
            live, total, kept = live[~ended], total[~ended], (~ended).repeat_interleave(beams)
            memory, state = memory.select(kept), state.select(kept)
            done, choices, log_probs = done[kept], choices[kept], log_probs[kept]
    return [Generation(found[i], exp(silent)) for i, silent in enumerate(no_opinion)]


def _is_looping(choices: Tensor) -> Tensor:
    quads = choices.unflatten(1, (-1, len(Slot)))
    return (quads == quads[:, -1:]).all(2).sum(1) >= _MOST_REPEATS


def _hypotheses(total: Tensor, choices: Tensor, log_probs: Tensor) -> list[list[Hypothesis]]:
    """Each passage's possible beams, from (passages, beams) and two of (passages, beams, steps)."""
    return [
        [_hypothesis(*made) for score, *made in zip(*row, strict=True) if score > MASKED / 2]
        for row in zip(total.tolist(), choices.tolist(), log_probs.tolist(), strict=True)
    ]


def _hypothesis(choices: list[int], log_probs: list[float]) -> Hypothesis:
    decisions = choices[:: len(Slot)]
    if STOP not in decisions:
        return Hypothesis(choices, log_probs, finished=False)
    length = decisions.index(STOP) * len(Slot) + 1
    return Hypothesis(choices[:length], log_probs[:length], finished=True)
