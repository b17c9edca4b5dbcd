"""From the encoder's vector for each piece to one for each word."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy
import torch
from torch import Tensor

from ...text.normalize import Passage
from ..t5.tokenizer import Tokenizer


def word_vectors(
    memory: Tensor, source: Sequence[int], passage: Passage, tokenizer: Tokenizer
) -> Tensor:
    """(1 + words, width). The first is the prompt's, which stands for an implicit term."""
    ends = list(accumulate(len(tokenizer.piece(token).replace(" ", "")) for token in source))
    prompt = ends[-1] - len(passage.key)
    edges = [0, *(prompt + start for start in passage.key_starts)]
    pooling = numpy.zeros((len(edges) - 1, len(source)), numpy.float32)
    for word, (start, end) in enumerate(pairwise(edges)):
        first = min(bisect_right(ends, start), len(source) - 1)
        last = max(first, bisect_left(ends, end))
        pooling[word, first : last + 1] = 1 / (last + 1 - first)
    return torch.from_numpy(pooling).to(memory.device) @ memory.float()
