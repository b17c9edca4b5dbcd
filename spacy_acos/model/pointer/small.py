"""The small model: a multilingual encoder under the pointer decoder."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..extractor import Request
from ..hub import Pretrained
from ..lanes import batches_within
from .base import PointerNetwork
from .choices import Labels
from .decoder import PointerDecoder
from .encoder import Encoder
from .heads import ReferentHead, Term, describe_term, term_head
from .pieces import CutSentence, Group, PieceCutter

# Lower layers keep their pretrained weights, and with them what they know of other languages.
FROZEN_LAYERS = 3
_DECODER_WIDTH = 256
# On a CPU, more would gain nothing: the activations outgrow its cache.
_PIECES_AT_ONCE = {"cpu": 512, "cuda": 32768}


class SmallNetwork(PointerNetwork):
    # Beyond this, attention's cost shows.
    pieces_together = 144

    def __init__(self, base: Pretrained, labels: Labels) -> None:
        super().__init__()
        folder = base.fetch()
        self.cutter, self.encoder = PieceCutter(folder), Encoder(folder)
        # A snapshot's folder is named for its commit.
        self.base = base if Path(base.name).is_dir() else Pretrained(base.name, folder.name)
        width = self.encoder.width
        # The Chinese characters of one piece share its vector, and this tells them apart.
        self.cuts = nn.Parameter(torch.zeros(4, width))
        self.decoder = PointerDecoder(labels, width, _DECODER_WIDTH)
        self.referents, self.term_sentiments = ReferentHead(width), term_head(width)
        for frozen in (self.encoder.norm, self.encoder.layers[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def sentence(self, request: Request) -> CutSentence:
        return self.cutter.sentence(request.passage, request.text)

    def judge(self, terms: Sequence[Term]) -> Tensor:
        found = zip(self([Group([term.sentence]) for term in terms]), terms, strict=True)
        return self.term_sentiments(
            torch.stack([describe_term(x[0], term.words) for x, term in found])
        )

    def forward(self, groups: Sequence[Group]) -> list[Sequence[Tensor]]:
        rows = [group.ids for group in groups]
        pieces, offsets, cuts = list[int](), list[int](), list[int]()
        for group, start in zip(groups, accumulate(map(len, rows), initial=0), strict=False):
            for sentence in group.sentences:
                # The piece that starts a sentence stands for its implicit terms.
                for first, last, cut in ((-1, 0, 0), *sentence.words):
                    offsets.append(len(pieces))
                    pieces += range(start + 1 + first, start + 1 + last)
                    cuts.append(cut)
                start += 1 + len(sentence.ids)
        indices = (torch.tensor(x, device=self.cuts.device) for x in (pieces, offsets, cuts))
        bags, bag_starts, kinds = indices
        words = F.embedding_bag(bags, self._encode(rows).float(), bag_starts) + self.cuts[kinds]
        parts = iter(words.split([1 + len(x.words) for group in groups for x in group.sentences]))
        return [[next(parts) for _ in group.sentences] for group in groups]

    def _encode(self, rows: Sequence[list[int]]) -> Tensor:
        # A row with more pieces than the encoder has positions is read in parts.
        most = len(self.encoder.positions)
        lengths = [min(most, len(row) - at) for row in rows for at in range(0, len(row), most)]
        budget = sum(lengths) if self.training else _PIECES_AT_ONCE[self.cuts.device.type]
        batches = [lengths[part] for part in batches_within(lengths, budget)]
        embedded = self.encoder.embed([piece for row in rows for piece in row])
        return torch.cat(list(map(self.encoder, embedded.split(list(map(sum, batches))), batches)))
