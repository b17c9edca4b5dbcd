"""What the fast and the small model share: word vectors in context, and what reads them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...doc.char_quad import Range
from ..extractor import Request
from .decoder import PointerDecoder
from .heads import ReferentHead, Term
from .pieces import CutSentence, Group


class PointerNetwork(nn.Module, ABC):
    decoder: PointerDecoder
    # None in a fast model of format 1.
    referents: ReferentHead | None
    # A review's sentences are read together up to this many pieces.
    pieces_together: int

    @property
    def device(self) -> torch.device:
        return self.decoder.mean.device

    @abstractmethod
    def sentence(self, request: Request) -> CutSentence:
        """The passage in the encoder's pieces."""

    @abstractmethod
    def judge(self, terms: Sequence[Term]) -> Tensor | None:
        """The logits of `TERM_SENTIMENTS` for each, or None if it was not taught them."""

    @abstractmethod
    def forward(self, groups: Sequence[Group]) -> list[Sequence[Tensor]]:
        """(1 + words, width) for each sentence of each group. Groups of like length pad least."""


def mean_vectors(pieces: Tensor, words: Sequence[Range]) -> Tensor:
    """The mean of each word's range of the pieces' vectors."""
    members = [piece for word in words for piece in range(*word)]
    starts = [0, *accumulate(end - start for start, end in words[:-1])]
    bags, offsets = (torch.tensor(x, device=pieces.device) for x in (members, starts))
    return F.embedding_bag(bags, pieces, offsets)
