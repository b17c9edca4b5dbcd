"""GEN-SCL (Peper and Wang, 2022, section 3.1)."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..doc.char_quad import CharQuad
from ..model.generation import MASKED

CHARACTERISTICS = ("sentiment", "aspect", "opinion")

_VIEW_DROPOUT = 0.1


def characteristics(quads: Sequence[CharQuad]) -> tuple[str, ...]:
    """The class, for each characteristic, of an example with these `quads`."""
    values = (
        {str(quad.sentiment) for quad in quads},
        {"explicit" if quad.aspect else "implicit" for quad in quads},
        {"explicit" if quad.opinion else "implicit" for quad in quads},
    )
    return tuple("mixed" if len(seen) > 1 else next(iter(seen), "no opinion") for seen in values)


def contrastive_loss(vectors: Tensor, classes: Tensor, temperature: float) -> Tensor:
    """Equation 1 at this `temperature`, averaged over `vectors`. Negative `classes` are padding."""
    unit = F.normalize(vectors, dim=-1)
    real = classes >= 0
    others = real[None, :] & ~torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    log_probs = (unit @ unit.T / temperature).masked_fill(~others, MASKED).log_softmax(-1)
    positives = others & (classes[:, None] == classes[None, :])
    losses = -(log_probs * positives).sum(1) / positives.sum(1).clamp(min=1)
    return losses.sum() / real.sum()


class ContrastiveHeads(nn.Module):
    """One linear layer a characteristic. Only training needs them, so they are not saved."""

    def __init__(self, width: int, temperature: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in CHARACTERISTICS)
        self.temperature = temperature

    def forward(self, summed_states: Tensor, classes: Tensor) -> Tensor:
        """The three losses, from each example's `summed_states` and its three `classes`."""
        losses = []
        for i, layer in enumerate(self.layers):
            views = torch.cat([summed_states, F.dropout(summed_states, _VIEW_DROPOUT)])
            losses.append(contrastive_loss(layer(views), classes[:, i].repeat(2), self.temperature))
        return torch.stack(losses)
