"""A table of each likely aspect against each likely opinion, with a probability in every cell.

The decoders write one quad after another, and lose their way in a long list. Here no cell depends
on another, so its errors are of a different kind, and the default model weighs all three.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..generation import MASKED
from .choices import GO_ON, UNLABELLED, Labels, Slot
from .decoder import bags_of_words
from .encoder import Gelu, gelu
from .heads import both_ways, glance

_WIDTH, _TERM_WIDTH = 256, 96
_LONGEST_TERM = 10
# Of each kind, a sentence has a term for every so many words, and these few more.
_WORDS_TO_A_TERM, _FEWEST_TERMS = 3, 4
# Distances between terms count up to this.
_FARTHEST = 16
_LEAST_PROBABILITY = 0.01

# A quad, with a choice for each `Slot`.
Choices = tuple[int, ...]


class Filled(NamedTuple):
    quads: dict[Choices, float]
    no_opinion_probability: float


class _Terms(NamedTuple):
    """The likeliest opinions, or aspects, of each sentence."""

    first: Tensor  # (rows, terms)
    last: Tensor
    logits: Tensor
    vectors: Tensor  # (rows, terms, width)
    # Of every run of words, as (rows, first word, length): its logit, and whether it is labelled.
    all_logits: Tensor
    wanted: Tensor


class _TermFinder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.parts = nn.Linear(_WIDTH, 3 * _TERM_WIDTH)
        self.lengths = nn.Parameter(torch.zeros(_LONGEST_TERM, _TERM_WIDTH))
        self.score, self.describe = nn.Linear(_TERM_WIDTH, 1), nn.Linear(3 * _WIDTH, _WIDTH)

    def forward(self, x: Tensor, lengths: Tensor, labelled: Tensor) -> _Terms:
        """`labelled` has (row, first word, last word) for terms that must be among those found."""
        first = torch.arange(x.shape[1], device=x.device)[:, None]
        last = first + torch.arange(_LONGEST_TERM, device=x.device)
        is_term = (last < lengths[:, None, None]) & ((first > 0) | (last == 0))

        def following(part: Tensor) -> Tensor:
            return F.pad(part, (0, 0, 0, _LONGEST_TERM - 1)).unfold(1, _LONGEST_TERM, 1).mT

        starts, ends, insides = self.parts(x).chunk(3, 2)
        means = following(insides).cumsum(2) / (1 + last - first)[..., None]
        hidden = (starts[:, :, None] + following(ends) + means + self.lengths).relu()
        scored = self.score(hidden)[..., 0].masked_fill(~is_term, MASKED)
        wanted, (row, start, end) = torch.zeros_like(scored), labelled.T
        wanted[row, start, end - start] = 1

        counts = _FEWEST_TERMS + lengths // _WORDS_TO_A_TERM
        best = (scored - wanted * MASKED).flatten(1).topk(int(counts.max())).indices
        # A sentence's terms must not depend on the longest in its batch.
        is_spare = torch.arange(best.shape[1], device=x.device) >= counts[:, None]
        logits = scored.flatten(1).gather(1, best).masked_fill(is_spare, MASKED)
        start, end = best // _LONGEST_TERM, last.flatten()[best]
        places = first[:, 0]
        inside = ((places >= start[..., None]) & (places <= end[..., None])).to(x.dtype)
        edges = [(places == edge[..., None]).to(x.dtype) for edge in (start, end)]
        parts = torch.stack([*edges, F.normalize(inside, 1, 2)], 2).flatten(1, 2) @ x
        return _Terms(
            start, end, logits, self.describe(parts.view(*best.shape, -1)), scored, wanted
        )


class _Cells(NamedTuple):
    opinions: _Terms
    aspects: _Terms
    logits: Tensor  # (rows, opinions, aspects)
    hidden: Tensor  # (rows, opinions, aspects, width)
    silence: Tensor  # (rows)


class QuadTable(nn.Module):
    """It reads each sentence alone. `vectors` has (1 + words, encoder width) for each."""

    category_words: Tensor
    in_domain: Tensor

    def __init__(self, labels: Labels, encoder_width: int) -> None:
        super().__init__()
        self._domains, self.drop = list(labels.domains), nn.Dropout(0)
        in_domain = [[domain == x for x, _ in labels.categories] for domain in labels.domains]
        self.register_buffer("in_domain", torch.tensor(in_domain), persistent=False)
        self.register_buffer("category_words", bags_of_words(labels), persistent=False)
        self.project = nn.Linear(encoder_width, _WIDTH)
        self.domains = nn.Parameter(torch.zeros(len(labels.domains), _WIDTH))
        self.forwards, self.backwards = (
            nn.GRU(_WIDTH, _WIDTH // 2, batch_first=True) for _ in "fb"
        )
        self.norm, self.likings = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2)
        self.summary = nn.Sequential(nn.Linear(3 * _WIDTH, _WIDTH), Gelu())
        self.opinions, self.aspects = _TermFinder(), _TermFinder()
        self.matches = nn.ModuleList(nn.Linear(_WIDTH, _TERM_WIDTH) for _ in "oa")
        # The last rows are for an implicit opinion, an implicit aspect, and both.
        self.distances = nn.Parameter(torch.zeros(2 * _FARTHEST + 4, _WIDTH))
        self.fit, self.silence = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)
        self.about = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), Gelu())
        self.categories = nn.Linear(_WIDTH, len(labels.categories))
        self.label_words = nn.Linear(_WIDTH, self.category_words.shape[1])
        self.sentiments = nn.Linear(_WIDTH, len(labels.sentiments))

    def fill(self, vectors: Sequence[Tensor], domains: Sequence[str]) -> list[Filled]:
        domain = self._numbers(domains)
        cells = self._cells(vectors, domain, domain.new_zeros(0, len(Slot)))
        row, opinion, aspect = at = (cells.logits.sigmoid() > _LEAST_PROBABILITY).nonzero().T
        categories, sentiments = (
            x.softmax(1) for x in self._labels(cells.hidden[*at], domain[row])
        )
        joint = (
            cells.logits[*at, None, None].sigmoid() * categories[..., None] * sentiments[:, None]
        )
        cell, category, sentiment = likely = (joint > _LEAST_PROBABILITY).nonzero().T
        terms = ((cells.opinions, opinion), (cells.aspects, aspect))
        edges = [edge[row, term][cell] for x, term in terms for edge in (x.first, x.last)]
        found = torch.column_stack([row[cell], *edges, category, sentiment]).tolist()
        filled = [Filled({}, silence) for silence in cells.silence.sigmoid().tolist()]
        for (sentence, *choices), probability in zip(found, joint[*likely].tolist(), strict=True):
            filled[sentence].quads[GO_ON, *choices] = probability
        return filled

    def loss(
        self, vectors: Sequence[Tensor], domains: Sequence[str], choices: Sequence[list[int]]
    ) -> Tensor:
        """Summed over the sentences. `choices` are the pointer decoder's."""
        domain = self._numbers(domains)
        rows = [
            [row, *made[at + 1 : at + len(Slot)]]
            for row, made in enumerate(choices)
            for at in range(0, len(made) - 1, len(Slot))
        ]
        quads = domain.new_tensor(rows).view(-1, len(Slot))
        is_silent = torch.bincount(quads[:, 0], minlength=len(domain)) == 0
        lengths = quads[:, [Slot.OPINION_END, Slot.ASPECT_END]]
        lengths = lengths - quads[:, [Slot.OPINION_START, Slot.ASPECT_START]]
        quads = quads[(lengths < _LONGEST_TERM).all(1)]
        cells, row = self._cells(vectors, domain, quads), quads[:, 0]
        opinion, aspect = (
            ((x.first[row] == quads[:, [start]]) & (x.last[row] == quads[:, [start + 1]]))
            for x, start in (
                (cells.opinions, Slot.OPINION_START),
                (cells.aspects, Slot.ASPECT_START),
            )
        )
        quad, *places = (opinion[..., None] & aspect[:, None]).nonzero().T
        wanted = torch.zeros_like(cells.logits)
        wanted[row[quad], *places] = 1
        total = _binary_loss(cells.logits, wanted) + _binary_loss(cells.silence, is_silent.float())
        for terms in (cells.opinions, cells.aspects):
            total = total + _binary_loss(terms.all_logits, terms.wanted)
        labels = self._labels(cells.hidden[row[quad], *places], domain[row[quad]])
        for logits, right in zip(labels, quads[quad, Slot.CATEGORY :].T, strict=True):
            total = total + F.cross_entropy(logits, right, ignore_index=UNLABELLED, reduction="sum")
        return total

    def _numbers(self, domains: Sequence[str]) -> Tensor:
        return torch.tensor(list(map(self._domains.index, domains)), device=self.domains.device)

    def _cells(self, vectors: Sequence[Tensor], domain: Tensor, labelled: Tensor) -> _Cells:
        """A `labelled` quad has its sentence's number in the place of `Slot.MORE`."""
        sizes = list(map(len, vectors))
        flat, lengths = (
            gelu(self.project(self.drop(torch.cat([*vectors])))),
            domain.new_tensor(sizes),
        )
        x = nn.utils.rnn.pad_sequence(list(flat.split(sizes)), batch_first=True)
        x = x + self.domains[domain, None]
        x = self.drop(
            self.norm(x + both_ways(self.forwards, self.backwards, self.drop(x), lengths))
        )
        whole = self.summary(torch.cat([x[:, 0], glance(x, self.likings(x), lengths)], 1))
        x = torch.cat([whole[:, None], x[:, 1:]], 1)
        opinions = self.opinions(x, lengths, labelled[:, [0, Slot.OPINION_START, Slot.OPINION_END]])
        aspects = self.aspects(x, lengths, labelled[:, [0, Slot.ASPECT_START, Slot.ASPECT_END]])

        after = (opinions.first[..., None] - aspects.last[:, None]).clamp(0, _FARTHEST)
        before = (aspects.first[:, None] - opinions.last[..., None]).clamp(0, _FARTHEST)
        implicit = (opinions.first == 0)[..., None] + 2 * (aspects.first == 0)[:, None]
        distance = torch.where(implicit > 0, _FARTHEST + implicit, after - before) + _FARTHEST
        hidden = opinions.vectors[:, :, None] + (aspects.vectors + whole[:, None])[:, None]
        # Scaled up, so that it learns as quickly as the wide layers.
        hidden = (hidden + F.embedding(distance, self.distances * 4)).relu()
        match = self.matches[0](opinions.vectors) @ self.matches[1](aspects.vectors).mT
        logits = self.fit(hidden)[..., 0] + match * _TERM_WIDTH**-0.5
        logits = logits + opinions.logits[..., None] + aspects.logits[:, None]
        return _Cells(opinions, aspects, logits, hidden, self.silence(whole)[:, 0])

    def _labels(self, hidden: Tensor, domain: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of some cells' categories and sentiments."""
        about = self.drop(hidden + self.about(self.drop(hidden)))
        categories = self.categories(about) + self.label_words(about) @ self.category_words.T
        return categories.masked_fill(~self.in_domain[domain], MASKED), self.sentiments(about)


def _binary_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    is_real = logits > MASKED / 2
    return F.binary_cross_entropy_with_logits(logits[is_real], wanted[is_real], reduction="sum")
