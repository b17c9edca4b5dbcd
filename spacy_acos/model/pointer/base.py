"""What the fast and the small model share: word vectors in context, and what reads them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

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
