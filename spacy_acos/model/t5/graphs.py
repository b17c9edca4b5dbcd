"""CUDA graphs: a step of many small kernels is recorded once, then replayed as one launch."""

import warnings
from collections.abc import Callable, Hashable
from math import prod

import torch
from torch import Tensor

from ...errors import AcosWarning

_MOST_GRAPHS = 256


class Graphs:
    """Runs functions that read and write only tensors that stay in place."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._graphs: dict[Hashable, torch.cuda.CUDAGraph] = {}
        self._stream = torch.cuda.Stream(device) if device.type == "cuda" else None

    def run(self, key: Hashable, function: Callable[[], None]) -> None:
        if key in self._graphs:
            self._graphs[key].replay()
        elif self._stream is None or len(self._graphs) >= _MOST_GRAPHS:
            function()
        else:
            stream, current = self._stream, torch.cuda.current_stream(self._device)
            stream.wait_stream(current)
            with torch.cuda.stream(stream):
                # Recording computes nothing. This call does the work, and warms the libraries up.
                function()
                stream.synchronize()
                self._record(key, function)

    def _record(self, key: Hashable, function: Callable[[], None]) -> None:
        graph = torch.cuda.CUDAGraph()
        # Graphs keep no result of their own, so they can all share one pool.
        pool = next(iter(self._graphs.values())).pool() if self._graphs else None
        # The pool cannot use what torch has cached, and a recording cannot free it.
        torch.cuda.empty_cache()
        try:
            graph.capture_begin(pool, capture_error_mode="thread_local")
            try:
                function()
            finally:
                graph.capture_end()
            self._graphs[key] = graph
        except RuntimeError as error:
            if _is_out_of_memory(error):
                # A smaller batch can still be recorded.
                raise torch.OutOfMemoryError(f"Out of memory in a CUDA graph: {error}") from error
            self._stream = None
            message = f"A CUDA graph could not be recorded, so steps will be slower: {error}"
            warnings.warn(message, AcosWarning, stacklevel=2)

    def clear(self) -> None:
        self._graphs.clear()


def _is_out_of_memory(error: BaseException | None) -> bool:
    """Ending a failed recording may raise a second error, and CUDA's own has no special type."""
    if error is None:
        return False
    is_named = isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)
    return is_named or _is_out_of_memory(error.__context__)


class Arena:
    """Gives tensors of any shape the same address each time, as a replayed graph needs."""

    def __init__(self, graphs: Graphs) -> None:
        self._graphs = graphs
        self._memory: dict[tuple[str, torch.dtype], Tensor] = {}

    def zeros(self, name: str, shape: list[int], like: Tensor) -> Tensor:
        key, size = (name, like.dtype), prod(shape)
        if key not in self._memory or len(self._memory[key]) < size:
            self._graphs.clear()
            self._memory.pop(key, None)
            self._memory[key] = like.new_empty(size)
        return self._memory[key][:size].view(shape).zero_()

    def clear(self) -> None:
        self._graphs.clear()
        self._memory.clear()
