"""Dropout that a CPU can afford.

torch draws a CPU's mask one number at a time, on one thread, which takes a quarter of a training
step. Here each mask is a window, at a random place, on one long mask that was drawn once.
"""

from functools import lru_cache

import torch
import torch.nn.functional as F
from torch import Tensor

_MASK_LENGTH = 2**24


def drop(x: Tensor, rate: float) -> Tensor:
    if not rate:
        return x
    if not x.is_cpu or x.numel() > _MASK_LENGTH // 2:
        return F.dropout(x, rate)
    start = int(torch.randint(_MASK_LENGTH - x.numel(), ()))
    return x * _long_mask(rate, x.dtype)[start : start + x.numel()].view(x.shape)


@lru_cache(maxsize=2)
def _long_mask(rate: float, dtype: torch.dtype) -> Tensor:
    # With a generator of its own, so that a resumed run draws what an unbroken one does.
    is_kept = torch.rand(_MASK_LENGTH, generator=torch.Generator().manual_seed(0)) >= rate
    return is_kept.to(dtype) * (1 / (1 - rate) if rate < 1 else 0.0)
