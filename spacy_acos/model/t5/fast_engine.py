"""The fast engine: which sources share a batch, and when they leave it.

Targets differ in length far more than sources do. So a batch runs for one stage of 32, 64, 128…
tokens, sheds rows as they finish, and its survivors wait to share the next stage with those of
other batches. A source is padded by its own length alone, never by its neighbours'.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import exp, inf

import torch
from torch import Tensor

from ..generation import Constraint, Generation, Hypothesis, Search
from ..lanes import attention_kernels
from .decoding_steps import GROWING, BatchState, DecodingSteps
from .graphs import Arena, Graphs
from .network import Network

_FIRST_STAGE = 32
_CPU_BUDGET = 4096
_GPU_BUDGET = 131072


def _power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


class FastEngine:
    def __init__(
        self, network: Network, token_budget: int | None = None, static: bool | None = None
    ) -> None:
        """`token_budget` bounds a batch's cached tokens. `static` keeps shapes few, for graphs."""
        self.network = network
        on_gpu = network.device.type == "cuda"
        self.static = on_gpu if static is None else static
        self.token_budget = token_budget or (self._gpu_budget() if on_gpu else _CPU_BUDGET)
        self.graphs = Graphs(network.device)
        self.arena = Arena(self.graphs)
        self._steps_by_search: dict[Search, DecodingSteps] = {}

    def _gpu_budget(self) -> int:
        sizes, free = self.network.architecture, torch.cuda.mem_get_info(self.network.device)[0]
        values = 2 * sizes.decoder_layers * sizes.heads * sizes.head_width
        return max(1024, min(_GPU_BUDGET, free // 5 // (values * self.network.dtype.itemsize)))

    def generate(
        self,
        sources: Sequence[Sequence[int]],
        search: Search,
        constraints: Sequence[Constraint] | None = None,
    ) -> list[Generation]:
        # A graph recorded in inference mode leaves random state that training may not touch.
        with torch.inference_mode(self.network.device.type == "cpu"), torch.no_grad():
            return self._generate(sources, search, constraints)

    def _generate(
        self,
        sources: Sequence[Sequence[int]],
        search: Search,
        constraints: Sequence[Constraint] | None,
    ) -> list[Generation]:
        if search not in self._steps_by_search:
            self._steps_by_search[search] = DecodingSteps(self.network, search)
        results: dict[int, Generation] = {}
        while True:
            groups = defaultdict(list)
            for i in sorted(range(len(sources)), key=lambda i: len(sources[i])):
                if i not in results:
                    groups[max(_FIRST_STAGE, _power_of_two(len(sources[i])))].append(i)
            try:
                with attention_kernels():
                    for length, ids in groups.items():
                        group = _LengthGroup(
                            self, self._steps_by_search[search], length, results, constraints
                        )
                        group.decode(sources, ids)
                return [results[i] for i in range(len(sources))]
            except torch.OutOfMemoryError:
                if self.token_budget <= 2 * _FIRST_STAGE:
                    raise
            # Outside the handler, whose traceback holds on to the batch.
            del group
            self.token_budget //= 2
            self.arena.clear()
            torch.cuda.empty_cache()


class _LengthGroup:
    """Decodes sources of one padded length."""

    def __init__(
        self,
        engine: FastEngine,
        steps: DecodingSteps,
        length: int,
        results: dict[int, Generation],
        constraints: Sequence[Constraint] | None,
    ) -> None:
        self._engine, self._steps, self._search = engine, steps, steps.search
        self._length, self._results, self._constraints = length, results, constraints
        # Survivors, by the position at which they wait.
        self._waiting: dict[int, list[BatchState]] = defaultdict(list)

    def decode(self, sources: Sequence[Sequence[int]], ids: list[int]) -> None:
        capacity = self._capacity(0)
        for start in range(0, len(ids), capacity):
            batch = ids[start : start + capacity]
            self._waiting[0] = [
                self._steps.prefill([sources[i] for i in batch], batch, self._length)
            ]
            is_last, position = start + capacity >= len(ids), 0
            while position < self._search.max_length:
                enough = 1 if is_last or not position else max(1, self._capacity(position) // 2)
                while sum(len(part["id"]) for part in self._waiting[position]) >= enough:
                    self._run_stage(position)
                position = self._stage_end(position)

    def _stage_end(self, position: int) -> int:
        return min(max(_FIRST_STAGE, 2 * position), -(-self._search.max_length // 32) * 32)

    def _capacity(self, position: int) -> int:
        per_source = self._length + self._search.beams * self._stage_end(position)
        rows = max(1, self._engine.token_budget // per_source)
        return _power_of_two(rows + 1) // 2 if self._engine.static else rows

    def _rows_for(self, live: int) -> int:
        return _power_of_two(live) if self._engine.static else live

    def _gather(self, position: int) -> tuple[BatchState, int]:
        """Move as many waiting rows as fit into the arena, with room for the next stage."""
        waiting = self._waiting[position]
        live = min(self._capacity(position), sum(len(part["id"]) for part in waiting))
        state = {}
        for name, like in waiting[0].items():
            shape = [self._rows_for(live), *like.shape[1:]]
            if name in GROWING:
                shape[GROWING[name]] = self._stage_end(position)
            state[name] = self._engine.arena.zeros(name, shape, like)
        filled = 0
        while filled < live:
            part = waiting.pop()
            count = min(len(part["id"]), live - filled)
            for name, tensor in part.items():
                room = state[name][filled : filled + count]
                room = room.narrow(GROWING[name], 0, position) if name in GROWING else room
                room.copy_(tensor[:count])
            if count < len(part["id"]):
                waiting.append({name: tensor[count:] for name, tensor in part.items()})
            filled += count
        return state, live

    def _run_stage(self, start: int) -> None:
        state, live = self._gather(start)
        room = self._stage_end(start)
        end = min(room, self._search.max_length)
        static = self._engine.static
        self._steps.position.fill_(start)
        active = _first_rows(state, self._rows_for(live))
        for position in range(start, end):
            step = partial(self._steps.decode_one_token, active, room if static else position + 1)
            if self._constraints:
                step(self._allowed(active, live, position, self._constraints))
            elif not static:
                step()
            else:
                self._engine.graphs.run((self._search, len(active["id"]), self._length, room), step)
            # Asking a GPU what has finished stalls it, so that is not done at every step.
            if static and position % 4 != 3 and position + 1 < end:
                continue
            left = self._drop_finished(state, live, position + 1)
            if not left:
                return
            if left < live:
                live, active = left, _first_rows(state, self._rows_for(left))
        self._waiting[end].append({name: tensor[:live].clone() for name, tensor in state.items()})

    def _drop_finished(self, state: BatchState, live: int, length: int) -> int:
        """Store the finished rows, and fill their places with the last live ones."""
        finished = state["done"][:live].all(1).cpu() | (length >= self._search.max_length)
        rows = finished.nonzero()[:, 0]
        if not len(rows):
            return live
        device, left = state["id"].device, live - len(rows)
        self._store_results(state, rows.to(device), length)
        holes, movers = rows[rows < left], left + (~finished[left:]).nonzero()[:, 0]
        if len(holes):
            holes, movers = holes.to(device), movers.to(device)
            for tensor in state.values():
                tensor.index_copy_(0, holes, tensor.index_select(0, movers))
        return left

    def _store_results(self, state: BatchState, rows: Tensor, length: int) -> None:
        end = self._search.end_token
        columns = [state[name][rows].tolist() for name in ("id", "no_opinion", "total")]
        columns += [state[name][rows, :, :length].tolist() for name in ("tokens", "log_probs")]
        for i, no_opinion, *beams in zip(*columns, strict=True):
            hypotheses = []
            for total, tokens, log_probs in zip(*beams, strict=True):
                size = tokens.index(end) + 1 if end in tokens else length
                if total > -inf:
                    hypotheses.append(Hypothesis(tokens[:size], log_probs[:size], end in tokens))
            self._results[i] = Generation(
                hypotheses or [Hypothesis([end], [0.0], False)], exp(no_opinion)
            )

    def _allowed(
        self, state: BatchState, live: int, position: int, constraints: Sequence[Constraint]
    ) -> Tensor:
        """(rows, beams, candidates)"""
        candidates = self._steps.candidates(state).tolist()
        allowed = torch.ones(*state["done"].shape, len(candidates[0]), dtype=torch.bool)
        ids, done = state["id"].tolist(), state["done"].tolist()
        for row, beams in enumerate(state["tokens"][:live, :, :position].tolist()):
            for beam, tokens in enumerate(beams):
                if not done[row][beam]:
                    verdicts = constraints[ids[row]](tokens, candidates[row])
                    allowed[row, beam] = torch.tensor(verdicts)
        return allowed.to(state["id"].device)


def _first_rows(state: BatchState, count: int) -> BatchState:
    return {name: tensor[:count] for name, tensor in state.items()}
