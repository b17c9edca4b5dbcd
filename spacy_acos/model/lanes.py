"""Reading a batch as two halves at once, each on half of a CPU's threads.

Our operations are too small for threads to share well, and torch lets go of the GIL in each.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from threading import Event
from typing import Any, TypeVar

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

Result = TypeVar("Result")

# The indices of some sources, shortest first -> each one's index and result, as it is finished.
Read = Callable[[list[int]], Iterator[tuple[int, Result]]]

# Fewer are bound by reading the weights, which two lanes would do twice.
_FEWEST_SOURCES = 16


def attention_kernels() -> AbstractContextManager[Any]:
    """All but cuDNN's, which compiles for every new shape."""
    kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    return sdpa_kernel(kernels)


def batches_within(lengths: Sequence[int], budget: int) -> Iterator[slice]:
    """Runs of neighbours whose lengths add up to the budget at most, or that are one long item."""
    start = total = 0
    for i, length in enumerate(lengths):
        if total and total + length > budget:
            yield slice(start, i)
            start, total = i, 0
        total += length
    if lengths:
        yield slice(start, len(lengths))


def read_in_lanes(
    read: Read[Result], sources: Sequence[Sequence[int]], device: torch.device
) -> list[Result]:
    """`read` must share no buffers between its calls."""
    order = sorted(range(len(sources)), key=lambda i: len(sources[i]))
    is_shared = device.type == "cpu" and torch.get_num_threads() > 1
    is_split = is_shared and len(sources) >= _FEWEST_SOURCES
    # The choice of kernels is global, so the lanes alone could restore each other's.
    with attention_kernels():
        results = _read_halves(read, order) if is_split else dict(read(order))
    return [results[i] for i in range(len(sources))]


def _read_halves(read: Read[Result], order: list[int]) -> dict[int, Result]:
    threads, is_abandoned = torch.get_num_threads(), Event()
    results: dict[int, Result] = {}

    def lane(indices: list[int], share: int) -> None:
        # A new thread takes the latest setting of any thread when it first asks, so it asks now.
        torch.get_num_threads()
        torch.set_num_threads(share)
        for i, result in read(indices):
            if is_abandoned.is_set():
                return
            results[i] = result

    try:
        with ThreadPoolExecutor(1) as pool:
            try:
                other = pool.submit(lane, order[1::2], threads // 2)
                lane(order[::2], threads - threads // 2)
                other.result()
            finally:
                is_abandoned.set()
    finally:
        torch.set_num_threads(threads)
    return results
