"""Teaching the pointer decoder its choices, from the frozen encoder's vectors."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from spacy_acos.model.pointer.choices import Slot
from spacy_acos.model.pointer.decoder import PointerDecoder
from spacy_acos.model.pointer.loss import choices_loss

BATCH_SIZE = 48
_PEAK_RATE = 2e-3
_WARMUP = 0.04
_WEIGHT_DECAY = 0.05


class Lesson(NamedTuple):
    vectors: Tensor
    domain: str
    choices: list[int]


def batches(lessons: Sequence[Lesson], chance: random.Random) -> list[list[Lesson]]:
    """Of like sizes, so that little is padding. Those with no quad go with those of one."""

    def size(lesson: Lesson) -> tuple[int, float]:
        quads = max(1, len(lesson.choices) // len(Slot))
        return quads, len(lesson.vectors) * chance.uniform(1, 1.3)

    ordered = sorted(lessons, key=size)
    cut = [ordered[i : i + BATCH_SIZE] for i in range(0, len(ordered), BATCH_SIZE)]
    return chance.sample(cut, len(cut))


def loss_of(decoder: PointerDecoder, batch: Sequence[Lesson]) -> Tensor:
    vectors = [lesson.vectors.to(decoder.mean.device) for lesson in batch]
    domains, choices = [x.domain for x in batch], [x.choices for x in batch]
    return choices_loss(decoder, vectors, domains, choices) / BATCH_SIZE


def standardize(decoder: PointerDecoder, lessons: Sequence[Lesson]) -> None:
    sample = torch.cat([x.vectors for x in lessons[:: 1 + len(lessons) // 2000]]).float()
    decoder.mean.copy_(sample.mean(0))
    decoder.spread.copy_(sample.std(0) + 1e-3)


def create_optimizer(decoder: PointerDecoder) -> torch.optim.Optimizer:
    return torch.optim.AdamW(
        decoder.parameters(), betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
    )


def run_epoch(
    decoder: PointerDecoder,
    optimizer: torch.optim.Optimizer,
    lessons: Sequence[Lesson],
    epoch: int,
    epochs: int,
) -> Iterator[float]:
    """Each batch's loss. The epoch's number seeds it, so a resumed run goes the same way."""
    torch.manual_seed(epoch)
    dealt = batches(lessons, random.Random(epoch))
    decoder.train()
    for i, batch in enumerate(dealt):
        progress = (epoch + (i + 0.5) / len(dealt)) / epochs
        optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(progress / _WARMUP, 1 - progress)
        loss = loss_of(decoder, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(decoder.parameters(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
        yield loss.item()
    decoder.eval()
