"""How far the pointer decoder's choices are from the labelled ones."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..generation import MASKED
from .choices import Slot
from .decoder import PointerDecoder

_SMOOTHING = 0.02


def choices_loss(
    decoder: PointerDecoder,
    vectors: Sequence[Tensor],
    domains: Sequence[str],
    choices: Sequence[list[int]],
) -> Tensor:
    """Summed over the passages and their choices. An unlabelled choice is the decoder's own."""
    order = sorted(range(len(choices)), key=lambda i: -len(choices[i]))
    memory, state = decoder.start([vectors[i] for i in order], [domains[i] for i in order])
    rows = [torch.tensor(choices[i]) for i in order]
    wanted = torch.nn.utils.rnn.pad_sequence(rows).to(decoder.mean.device)
    total = decoder.mean.new_zeros(())
    for position, column in enumerate(wanted):
        # The passages with fewer quads have ended.
        live = slice(sum(len(row) > position for row in rows))
        if live.stop < len(state.hidden):
            memory, state = memory.select(live), state.select(live)
        slot, is_labelled = Slot(position % len(Slot)), column[live] >= 0
        log_probs, state = decoder.step(memory, state, slot)
        choice = torch.where(is_labelled, column[live], log_probs.argmax(1))
        is_possible = log_probs > MASKED / 2
        anything = (log_probs * is_possible).sum(1) / is_possible.sum(1)
        right = log_probs.gather(1, choice[:, None])[:, 0]
        total = total - (torch.lerp(right, anything, _SMOOTHING) * is_labelled).sum()
        state = decoder.choose(memory, state, slot, choice)
    return total
