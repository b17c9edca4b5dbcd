"""The fast model. A frozen encoder reads each sentence alone, and a few layers add its context."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Protocol

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...doc.char_quad import Range
from ..extractor import Request
from ..generation import MASKED
from .base import PointerNetwork, mean_vectors
from .choices import Labels
from .decoder import PointerDecoder
from .encoder import Gelu
from .heads import ReferentHead, Term
from .pieces import CutSentence, Group

# How one word stands to another: so many words away in its own sentence, so many sentences back,
# in the next sentence, or out of sight. The last is for a blank word, which every head may choose.
_FARTHEST_WORD, _FARTHEST_SENTENCE = 8, 3
_EARLIER = 2 * _FARTHEST_WORD + 1
_NEXT, _UNSEEN, _BLANK = range(_EARLIER + _FARTHEST_SENTENCE, _EARLIER + _FARTHEST_SENTENCE + 3)
# Each head sees only one kind of word, so that what it finds says where it is from.
_SIGHTS = (*[range(_EARLIER)] * 3, *[range(_EARLIER, _NEXT)] * 2, [_NEXT])


class FrozenEncoder(Protocol):
    def sentence(self, request: Request) -> CutSentence:
        """Its pieces before the first word are a prompt."""

    def encode(self, sources: Sequence[Sequence[int]]) -> list[Tensor]:
        """(pieces, width) for each."""


class ContextLayer(nn.Module):
    """It starts as no change, so training can go on from a model that had none."""

    hidden: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.qkv = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix, self.drop = nn.Linear(width, width), nn.Dropout(0)
        self.widen = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width), Gelu())
        self.narrow = nn.Linear(2 * width, width)
        self.likings = nn.Parameter(torch.zeros(len(_SIGHTS), _BLANK + 1))
        hidden = [[x not in (*sight, _BLANK) for x in range(_BLANK + 1)] for sight in _SIGHTS]
        self.register_buffer("hidden", torch.tensor(hidden) * MASKED, persistent=False)
        for parameter in (*self.mix.parameters(), *self.narrow.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor, relations: Tensor) -> Tensor:
        """`x` is (rows, words, width), and `relations` (rows, words, words + 1)."""
        query, key, value = self.qkv(x).unflatten(2, (3, len(_SIGHTS), -1)).permute(2, 0, 3, 1, 4)
        # Scaled up, so that it learns as quickly as the wide layers.
        table = (self.likings * _FARTHEST_WORD + self.hidden).expand(len(x), -1, -1)
        bias = table.gather(2, relations.flatten(1)[:, None].expand(-1, len(_SIGHTS), -1))
        key, value = (F.pad(part, (0, 0, 0, 1)) for part in (key, value))
        bias = bias.unflatten(2, relations.shape[1:]).to(query.dtype)
        found = F.scaled_dot_product_attention(query, key, value, bias)
        x = x + self.drop(self.mix(found.transpose(1, 2).flatten(2)))
        return x + self.drop(self.narrow(self.widen(x)))


class FastNetwork(PointerNetwork):
    mean: Tensor
    spread: Tensor
    # The sentence before a group is encoded twice, which is dear with so large an encoder.
    pieces_together = 320

    def __init__(
        self, encoder: FrozenEncoder, labels: Labels, encoder_width: int, width: int, layers: int
    ) -> None:
        super().__init__()
        self.encoder, self.drop = encoder, nn.Dropout(0)
        # Of the encoder's vectors.
        self.register_buffer("mean", torch.zeros(encoder_width))
        self.register_buffer("spread", torch.ones(encoder_width))
        self.project = nn.Linear(encoder_width, width)
        self.layers = nn.ModuleList(ContextLayer(width) for _ in range(layers))
        self.decoder = PointerDecoder(labels, width, width)
        self.referents = ReferentHead(width) if layers else None
        # `TermReader`s and `QuadTable`s, which are trained apart from the rest and from each other.
        self.terms, self.tables = nn.ModuleList(), nn.ModuleList()

    def sentence(self, request: Request) -> CutSentence:
        return self.encoder.sentence(request)

    def judge(self, terms: Sequence[Term]) -> Tensor | None:
        if not self.terms:
            return None
        vectors = self.lone_vectors([term.sentence for term in terms])
        words = [term.words for term in terms]
        return torch.stack([reader(vectors, words) for reader in self.terms]).mean(0)

    def forward(self, groups: Sequence[Group]) -> list[Sequence[Tensor]]:
        words = self._word_vectors([x for group in groups for x in group.sentences])
        flat = self.project(self.drop(words))
        lengths = [[1 + len(x.words) for x in group.sentences] for group in groups]
        x = nn.utils.rnn.pad_sequence(list(flat.split(list(map(sum, lengths)))), batch_first=True)
        relations = _relations(lengths).to(x.device)
        for layer in self.layers:
            x = layer(x, relations)
        return [row[: sum(sizes)].split(sizes) for row, sizes in zip(x, lengths, strict=True)]

    def lone_vectors(self, sentences: Sequence[CutSentence]) -> Sequence[Tensor]:
        """Each sentence's word vectors, with no context."""
        return self._word_vectors(sentences).split([1 + len(x.words) for x in sentences])

    def _word_vectors(self, sentences: Sequence[CutSentence]) -> Tensor:
        """The mean of each word's pieces. The prompt's stands for an implicit term."""
        sources, words = [x.ids for x in sentences], list[Range]()
        for x, start in zip(sentences, accumulate(map(len, sources), initial=0), strict=False):
            # Format 1 was trained without the space after the prompt.
            prompt = x.words[0][0] if self.layers else x.prompt
            words += [(start + word[0], start + word[1]) for word in ((0, prompt), *x.words)]
        memory = torch.cat(self.encoder.encode(sources)).to(self.mean)
        return (mean_vectors(memory, words) - self.mean) / self.spread


def _relations(lengths: Sequence[Sequence[int]]) -> Tensor:
    """From the lengths of each row's sentences, how each word stands to each, and to the blank."""
    numbers = [torch.repeat_interleave(torch.tensor(sizes)) for sizes in lengths]
    sentence = nn.utils.rnn.pad_sequence(numbers, True, -_FARTHEST_SENTENCE - 1)
    back, places = sentence[:, :, None] - sentence[:, None], torch.arange(sentence.shape[1])
    apart = (places - places[:, None]).clamp(-_FARTHEST_WORD, _FARTHEST_WORD) + _FARTHEST_WORD
    relations = torch.where(back > 0, _EARLIER + back - 1, torch.where(back < 0, _NEXT, apart))
    is_unseen = (back > _FARTHEST_SENTENCE) | (back < -1)
    return F.pad(relations.masked_fill(is_unseen, _UNSEEN), (0, 1), value=_BLANK)
