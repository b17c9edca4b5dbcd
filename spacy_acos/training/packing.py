"""Several training examples to a row, so that next to nothing is spent on padding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

IGNORED = -100


class TokenizedExample(NamedTuple):
    source: list[int]
    target: list[int]
    classes: tuple[int, ...]


class Packed(NamedTuple):
    # (2, rows, length): the token, and which example it belongs to (-1 for padding).
    source: Tensor
    # (3, rows, length): the decoder's input, the example, and the token to predict.
    target: Tensor
    # (examples, 3): the contrastive classes (-1 for padding).
    classes: Tensor


def pack(
    examples: Sequence[TokenizedExample], per_row: int, start_token: int, multiple: int = 1
) -> Packed:
    """About `per_row` of the `examples` to a row, with each target behind `start_token`.

    Sizes are rounded up to `multiple`, so that a GPU meets few shapes.
    """

    def rounded(size: int, step: int = multiple) -> int:
        return -(-size // step) * step

    slots = rounded(len(examples), max(1, multiple // 2))
    rows = -(-slots // per_row)
    used = [[0, 0] for _ in range(rows)]
    places = []
    for i in sorted(
        range(len(examples)), key=lambda i: -len(examples[i].source) - len(examples[i].target)
    ):
        sizes = len(examples[i].source), len(examples[i].target)
        row = min(range(rows), key=lambda r: used[r][0] * sizes[0] + used[r][1] * sizes[1])
        places.append((i, row, *used[row]))
        used[row] = [used[row][0] + sizes[0], used[row][1] + sizes[1]]
    source_length, target_length = (rounded(max(side)) for side in zip(*used, strict=True))
    source = numpy.zeros((2, rows, source_length), numpy.int64)
    target = numpy.zeros((3, rows, target_length), numpy.int64)
    source[1], target[1], target[2] = -1, -1, IGNORED
    classes = numpy.full((slots, 3), -1, numpy.int64)
    for i, row, source_at, target_at in places:
        example = examples[i]
        columns = slice(source_at, source_at + len(example.source))
        source[0, row, columns], source[1, row, columns] = example.source, i
        columns = slice(target_at, target_at + len(example.target))
        target[0, row, columns] = [start_token, *example.target[:-1]]
        target[1, row, columns], target[2, row, columns] = i, example.target
        classes[i] = example.classes
    return Packed(*map(torch.from_numpy, (source, target, classes)))
