"""What is read from word vectors beside quads. A sentence's row 0 stands for all of it."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...doc.char_quad import Range
from ..generation import MASKED
from .encoder import Gelu, gelu
from .pieces import CutSentence

TERM_SENTIMENTS = ("negative", "neutral", "positive")
_WIDTH = 128
# Distances between sentences count up to this.
_FARTHEST = 4
_FARTHEST_WORD = 16


class Term(NamedTuple):
    sentence: CutSentence
    words: Range


def describe_term(vectors: Tensor, words: Range | None) -> Tensor:
    """The term's mean vector beside its sentence's."""
    term = vectors[1 + words[0] : 1 + words[1]].mean(0) if words else vectors[0]
    return torch.cat([term, vectors[0]])


def term_head(width: int) -> nn.Module:
    """From a described term to the logits of `TERM_SENTIMENTS`."""
    return nn.Sequential(
        nn.Linear(2 * width, _WIDTH), Gelu(), nn.Linear(_WIDTH, len(TERM_SENTIMENTS))
    )


def both_ways(forwards: nn.GRU, backwards: nn.GRU, x: Tensor, lengths: Tensor) -> Tensor:
    """Each row is turned round within its own length, so that no padding is read before it."""
    turned = lengths[:, None] - 1 - torch.arange(x.shape[1], device=x.device)
    order = turned.clamp(min=0)[..., None].expand_as(x)
    back = backwards(x.gather(1, order))[0].gather(1, order[..., : backwards.hidden_size])
    return torch.cat([forwards(x)[0], back], 2)


def glance(x: Tensor, likings: Tensor, lengths: Tensor) -> Tensor:
    """A weighted mean of each row's words for each column of `likings`, side by side."""
    is_padding = torch.arange(x.shape[1], device=x.device) >= lengths[:, None]
    return (likings.masked_fill(is_padding[..., None], MASKED).softmax(1).mT @ x).flatten(1)


class TermReader(nn.Module):
    """For an encoder that was not taught about terms. It reads the sentence again for each."""

    def __init__(self, encoder_width: int, width: int = 192, glances: int = 4) -> None:
        super().__init__()
        self.project, self.drop = nn.Linear(encoder_width, width), nn.Dropout(0)
        self.distances = nn.Parameter(0.3 * torch.randn(2 * _FARTHEST_WORD + 1, width))
        self.forwards, self.backwards = (nn.GRU(width, width // 2, batch_first=True) for _ in "fb")
        self.query, self.likings = nn.Linear(width, width), nn.Linear(width, glances)
        self.output = nn.Sequential(
            nn.Linear((2 + glances) * width, width // 2),
            Gelu(),
            nn.Linear(width // 2, len(TERM_SENTIMENTS)),
        )

    def forward(self, vectors: Sequence[Tensor], terms: Sequence[Range]) -> Tensor:
        """The logits of `TERM_SENTIMENTS` for each sentence's term."""
        lengths = list(map(len, vectors))
        flat = gelu(self.project(self.drop(torch.cat([*vectors]))))
        x = nn.utils.rnn.pad_sequence(list(flat.split(lengths)), batch_first=True)
        places = torch.arange(x.shape[1], device=x.device)
        first, last = places.new_tensor(terms).T[..., None]
        apart = (places - 1 - first).clamp(max=0) + (places - last).clamp(min=0)
        x = x + F.embedding(
            apart.clamp(-_FARTHEST_WORD, _FARTHEST_WORD) + _FARTHEST_WORD, self.distances
        )
        sizes = places.new_tensor(lengths)
        x = x + both_ways(self.forwards, self.backwards, x, sizes)
        inside = (apart == 0)[..., None]
        term = (x * inside).sum(1) / inside.sum(1)
        likings = self.likings((x + self.query(term)[:, None]).tanh())
        return self.output(self.drop(torch.cat([term, x[:, 0], glance(x, likings, sizes)], 1)))


class ReferentHead(nn.Module):
    """Points at the words of an earlier sentence that an implicit aspect stands for."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.query = nn.Sequential(
            nn.Linear(2 * encoder_width, _WIDTH), Gelu(), nn.Linear(_WIDTH, _WIDTH)
        )
        self.keys = nn.Linear(encoder_width, 2 * _WIDTH)
        self.distances = nn.Parameter(torch.zeros(_FARTHEST + 1, 2 * _WIDTH))

    def forward(self, sentences: Sequence[Tensor], opinion: Range | None) -> Tensor:
        """Log probabilities of the first and the last word, as (2, rows), for the last sentence.

        The rows are those of the earlier sentences, and then one for no referent.
        """
        parts = [*sentences[:-1], sentences[-1][:1]]
        keys = torch.cat(
            [
                self.keys(part) + self.distances[min(len(parts) - 1 - at, _FARTHEST)]
                for at, part in enumerate(parts)
            ]
        )
        (query,) = self.query(describe_term(sentences[-1], opinion)[None])
        logits = keys.unflatten(1, (2, -1)) @ query
        is_no_word = torch.cat([torch.arange(len(part)) == 0 for part in parts])
        is_no_word[-1] = False
        logits = logits.T.masked_fill(is_no_word.to(logits.device), MASKED)
        return (logits * _WIDTH**-0.5).log_softmax(1)
