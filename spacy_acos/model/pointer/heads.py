"""What the small model reads from its word vectors beside quads. Row 0 is the sentence's own."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...doc.char_quad import Range
from ..generation import MASKED

TERM_SENTIMENTS = ("negative", "neutral", "positive")
_WIDTH = 128
# Distances between sentences count up to this.
_FARTHEST = 4


def describe_term(vectors: Tensor, words: Range | None) -> Tensor:
    """The term's mean vector beside its sentence's."""
    term = vectors[1 + words[0] : 1 + words[1]].mean(0) if words else vectors[0]
    return torch.cat([term, vectors[0]])


def term_sentiment_head(encoder_width: int) -> nn.Module:
    """From a described term to the logits of `TERM_SENTIMENTS`."""
    return nn.Sequential(
        nn.Linear(2 * encoder_width, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, len(TERM_SENTIMENTS))
    )


class ReferentHead(nn.Module):
    """Points at the words of an earlier sentence that an implicit aspect stands for."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.query = nn.Sequential(
            nn.Linear(2 * encoder_width, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH)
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
        logits = keys.unflatten(1, (2, -1)) @ self.query(describe_term(sentences[-1], opinion))
        is_no_word = torch.cat([torch.arange(len(part)) == 0 for part in parts])
        is_no_word[-1] = False
        logits = logits.T.masked_fill(is_no_word.to(logits.device), MASKED)
        return (logits * _WIDTH**-0.5).log_softmax(1)
