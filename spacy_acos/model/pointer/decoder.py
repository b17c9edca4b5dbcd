"""The pointer decoder's arithmetic: a GRU that attends to the words, and makes a choice a step.

A passage has more words than steps. So no word is projected to keys or values: the same weights
are applied to each step's query instead. The keys' biases would move all words' scores alike.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...text.domains import GENERAL
from ..generation import MASKED
from .choices import Labels, Slot
from .encoder import Gelu, gelu

_HEADS = 4
# Distances between words count up to this.
_FARTHEST = 12
_POINTERS = (Slot.OPINION_START, Slot.OPINION_END, Slot.ASPECT_START, Slot.ASPECT_END)
_ENDS = (Slot.OPINION_END, Slot.ASPECT_END)


class Memory(NamedTuple):
    """What stays the same while a batch is decoded. Word 0 is the implicit term."""

    words: Tensor  # (rows, words, width)
    padding: Tensor  # (rows, words)
    other_domains: Tensor  # (rows, categories)

    def select(self, rows: Tensor | slice) -> "Memory":
        return Memory(*(part[rows] for part in self))


class State(NamedTuple):
    hidden: Tensor  # (rows, width)
    last_choice: Tensor  # (rows, width)
    # The word that was last pointed at, and the last one that was not the implicit term.
    pointed: Tensor  # (rows)
    anchor: Tensor  # (rows)
    # Whether a word has been in an opinion, and in an aspect.
    used: Tensor  # (rows, words, 2)

    def select(self, rows: Tensor | slice) -> "State":
        return State(*(part[rows] for part in self))


class PointerDecoder(nn.Module):
    mean: Tensor
    spread: Tensor
    category_domains: Tensor
    category_words: Tensor

    def __init__(self, labels: Labels, encoder_width: int, width: int, dropout: float = 0) -> None:
        super().__init__()
        self.labels, self.width, self.drop = labels, width, nn.Dropout(dropout)
        # Of the encoder's vectors. Training sets them.
        self.register_buffer("mean", torch.zeros(encoder_width))
        self.register_buffer("spread", torch.ones(encoder_width))
        domains = [list(labels.domains).index(domain) for domain, _ in labels.categories]
        self.register_buffer("category_domains", torch.tensor(domains), persistent=False)
        self.register_buffer("category_words", bags_of_words(labels), persistent=False)

        self.project = nn.Linear(encoder_width, width)
        self.neighbours = nn.Linear(3 * width, width)
        self.word_norm = nn.LayerNorm(width)
        self.keys_and_values = nn.Linear(width, 2 * width)
        self.edge_keys = nn.Linear(width, len(_POINTERS) * width)

        self.domains = _embeddings(len(labels.domains), width)
        self.slots = _embeddings(len(Slot), width)
        self.label_words = _embeddings(self.category_words.shape[1], width)
        self.categories = _embeddings(len(labels.categories), width)
        self.sentiments = _embeddings(len(labels.sentiments), width)
        self.more = _embeddings(2, width)

        self.cell = nn.GRUCell(width, width)
        # The query, and for each head a liking for words that have been used.
        self.query = nn.Linear(width, width + 2 * _HEADS)
        self.mix = nn.Linear(2 * width, width)
        self.dense = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, width), Gelu(), nn.Linear(width, width)
        )
        self.output_norm = nn.LayerNorm(width)
        # A pointer's liking for each distance from the anchor, and for words that have been used.
        self.places = nn.ModuleList(nn.Linear(width, 2 * _FARTHEST + 4) for _ in _POINTERS)

    @torch.no_grad()
    def relabelled(self, labels: Labels) -> "PointerDecoder":
        """A copy for other labels. What it has learnt of a label, or of its words, carries over."""
        other = PointerDecoder(labels, len(self.mean), self.width)
        tables, old_names = self.state_dict(), _row_names(self.labels)
        for table, names in _row_names(labels).items():
            known, rows = dict(zip(old_names[table], tables[table], strict=True)), []
            for name, fresh in zip(names, getattr(other, table), strict=True):
                # A new domain starts as the one for reviews of anything.
                rows.append(
                    known.get(name, known.get(GENERAL, fresh) if table == "domains" else fresh)
                )
            tables[table] = torch.stack(rows)
        other.load_state_dict(tables)
        return other

    def start(self, vectors: Sequence[Tensor], domains: Sequence[str]) -> tuple[Memory, State]:
        """`vectors` has (1 + words, encoder width) for each passage."""
        device, lengths = self.mean.device, [len(passage) for passage in vectors]
        x = self.project(self.drop((torch.cat([*vectors]).float() - self.mean) / self.spread))
        places = torch.arange(max(lengths), device=device).expand(len(lengths), -1)
        is_real = places < torch.tensor(lengths, device=device)[:, None]
        # A word's neighbours are those of its own passage.
        active, follows = gelu(x), places[is_real][:, None] > 0
        beside = torch.cat([active.roll(1, 0) * follows, active, (active * follows).roll(-1, 0)], 1)
        flat = self.drop(self.word_norm(x + self.neighbours(beside)))
        words = flat.new_zeros(*is_real.shape, self.width).index_put_((is_real,), flat)
        known = list(self.labels.domains)
        domain = torch.tensor([known.index(name) for name in domains], device=device)
        memory = Memory(words, ~is_real, self.category_domains != domain[:, None])
        nowhere, unused = torch.zeros_like(domain), words.new_zeros(*is_real.shape, 2)
        return memory, State(self.domains[domain], words[:, 0], nowhere, nowhere, unused)

    def step(self, memory: Memory, state: State, slot: Slot) -> tuple[Tensor, State]:
        """The log probability of each choice, as (rows, choices)."""
        hidden = self.cell(
            state.last_choice.add(self.slots[slot], alpha=self.width**0.5), state.hidden
        )
        x = hidden + self.drop(
            self.mix(torch.cat([hidden, self._attend(memory, state, hidden)], 1))
        )
        x = x + self.drop(self.dense(x))
        output = self.output_norm(x)
        if slot in _POINTERS:
            logits = self._point(memory, state, slot, output)
        else:
            logits = output @ self._options(slot).T
        if slot == Slot.CATEGORY:
            logits = logits.masked_fill(memory.other_domains, MASKED)
        # What attention found goes on to the next step.
        return logits.log_softmax(-1), state._replace(hidden=hidden, last_choice=output)

    def choose(self, memory: Memory, state: State, slot: Slot, choice: Tensor) -> State:
        if slot not in _POINTERS:
            chosen = self._options(slot)[choice] * self.width**0.5
            return state._replace(last_choice=state.last_choice + chosen)
        used = state.used
        if slot in _ENDS:
            places = torch.arange(memory.words.shape[1], device=choice.device)
            inside = ((places >= state.pointed[:, None]) & (places <= choice[:, None])).float()
            weights = inside / inside.sum(1, keepdim=True).clamp(min=1)
            chosen = (weights[:, None] @ memory.words)[:, 0]
            kind = inside.new_tensor([slot == end for end in _ENDS])
            used = torch.maximum(used, inside[..., None] * kind)
        else:
            chosen = memory.words[torch.arange(len(choice), device=choice.device), choice]
        anchor = torch.where(choice > 0, choice, state.anchor)
        return State(state.hidden, state.last_choice + chosen, choice, anchor, used)

    def _attend(self, memory: Memory, state: State, hidden: Tensor) -> Tensor:
        query, liking = self.query(hidden).split([self.width, 2 * _HEADS], 1)
        # (heads, head width, width) each
        to_keys, to_values = self.keys_and_values.weight.view(2, _HEADS, -1, self.width)
        sought = torch.einsum("rhd,hdw->rhw", query.unflatten(1, (_HEADS, -1)), to_keys)
        scores = liking.unflatten(1, (_HEADS, 2)) @ state.used.mT
        scores = scores.baddbmm(sought, memory.words.mT, alpha=to_keys.shape[1] ** -0.5)
        weights = scores.masked_fill(memory.padding[:, None], MASKED).softmax(-1)
        found = torch.einsum("rhw,hdw->rhd", weights @ memory.words, to_values)
        return found.flatten(1) + self.keys_and_values.bias[self.width :]

    def _options(self, slot: Slot) -> Tensor:
        if slot == Slot.CATEGORY:
            # A rare category learns from those that share words with it.
            return self.categories + self.category_words @ self.label_words
        return self.more if slot == Slot.MORE else self.sentiments

    def _point(self, memory: Memory, state: State, slot: Slot, output: Tensor) -> Tensor:
        edge = _POINTERS.index(slot)
        sought = output @ self.edge_keys.weight.view(-1, self.width, self.width)[edge]
        logits = (sought[:, None] @ memory.words.mT)[:, 0] * self.width**-0.5
        places = torch.arange(logits.shape[1], device=logits.device)
        distances = (places - state.anchor[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST + 1
        by_distance, liking = self.places[edge](output).split([2 * _FARTHEST + 2, 2], 1)
        logits = logits + by_distance.gather(1, distances * (places > 0))
        logits = logits + (state.used * liking[:, None]).sum(-1)
        impossible = memory.padding
        if slot in _ENDS:
            start = state.pointed[:, None]
            impossible = impossible | (places < start) | ((start == 0) & (places > 0))
        return logits.masked_fill(impossible, MASKED)


def _embeddings(count: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(count, width) * 0.5 * width**-0.5)


def _row_names(labels: Labels) -> dict[str, Sequence[object]]:
    return {
        "domains": list(labels.domains),
        "categories": labels.categories,
        "label_words": sorted(set().union(*_descriptions(labels))),
        "sentiments": labels.sentiments,
    }


def _descriptions(labels: Labels) -> list[set[str]]:
    described = (labels.domains[domain][name] for domain, name in labels.categories)
    return [set(text.split()) - {"the"} or {""} for text in described]


def bags_of_words(labels: Labels) -> Tensor:
    """(categories, words of all their descriptions)"""
    words, bags = _row_names(labels)["label_words"], _descriptions(labels)
    return F.normalize(torch.tensor([[float(word in bag) for word in words] for bag in bags]))
