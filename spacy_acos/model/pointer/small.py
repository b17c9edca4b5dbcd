"""The small model: a multilingual encoder under the pointer decoder."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn

from ...doc.char_quad import Range
from ..extractor import Request
from ..hub import Pretrained
from ..lanes import batches_within
from .base import PointerNetwork, mean_vectors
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
        for frozen in (self.encoder.norm, *[*self.encoder.layers.values()][:FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def sentence(self, request: Request) -> CutSentence:
        return self.cutter.sentence(request.passage, request.text)

    def judge(self, terms: Sequence[Term]) -> Tensor:
        # A sentence is encoded once, however many of its terms are asked about.
        keys = [(*term.sentence.ids, *term.sentence.words) for term in terms]
        groups = {key: Group([term.sentence]) for key, term in zip(keys, terms, strict=True)}
        found = dict(zip(groups, self([*groups.values()]), strict=True))
        described = (describe_term(found[x][0], y.words) for x, y in zip(keys, terms, strict=True))
        return self.term_sentiments(torch.stack([*described]))

    def forward(self, groups: Sequence[Group]) -> list[Sequence[Tensor]]:
        rows, ranges, cuts = [group.ids for group in groups], list[Range](), list[int]()
        for group, start in zip(groups, accumulate(map(len, rows), initial=0), strict=False):
            for sentence in group.sentences:
                # The piece that starts a sentence stands for its implicit terms.
                for first, last, cut in ((-1, 0, 0), *sentence.words):
                    ranges.append((start + 1 + first, start + 1 + last))
                    cuts.append(cut)
                start += 1 + len(sentence.ids)
        kinds = torch.tensor(cuts, device=self.cuts.device)
        words = mean_vectors(self._encode(rows).float(), ranges) + self.cuts[kinds]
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
