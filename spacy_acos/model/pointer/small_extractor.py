"""Quads from the small model, which reads each sentence among its neighbours."""

from collections.abc import Iterator, Sequence

import torch

from ...text.normalize import Passage
from .. import int8
from ..device import compute_dtype, use_one_thread_after_fork
from ..extractor import Request
from ..generation import Generation
from ..lanes import batches_within, read_in_lanes
from ..spec import ModelSpec
from .extractor import PIECES_DECODED_AT_ONCE, PointerExtractor
from .pieces import Group, grouped
from .search import search
from .small import SmallNetwork

use_one_thread_after_fork()


def for_inference(network: SmallNetwork, engine_kind: str, device: torch.device) -> SmallNetwork:
    network.requires_grad_(False).to(device)
    if engine_kind == "auto" and device.type == "cpu" and int8.is_usable():
        network.encoder.quantize()
    elif engine_kind == "auto":
        network.encoder.to(compute_dtype(device))
    return network


class SmallExtractor(PointerExtractor):
    def __init__(self, spec: ModelSpec, network: SmallNetwork) -> None:
        super().__init__(spec, network.decoder.labels)
        self._network = network.eval()

    def _read(self, requests: Sequence[Request], beams: int) -> list[tuple[Passage, Generation]]:
        cut = self._network.cutter.sentence
        groups = [
            (group, review[0].domain)
            for review in _reviews(requests)
            for group in grouped([cut(x.passage, x.text) for x in review])
        ]
        keys = [(domain, x.context, repr([y[1:] for y in x.sentences])) for x, domain in groups]
        # A repeated review is read once.
        distinct = dict(zip(keys, groups, strict=True))
        found = dict(zip(distinct, self._generate([*distinct.values()], beams), strict=True))
        return [
            (sentence.passage, generation)
            for key, (group, _) in zip(keys, groups, strict=True)
            for sentence, generation in zip(group.own, found[key], strict=True)
        ]

    def _generate(self, groups: list[tuple[Group, str]], beams: int) -> list[list[Generation]]:
        network, sources = self._network, [group.ids for group, _ in groups]
        budget = PIECES_DECODED_AT_ONCE[network.cuts.device.type] // beams

        @torch.inference_mode()
        def read(order: list[int]) -> Iterator[tuple[int, list[Generation]]]:
            for part in batches_within([len(sources[i]) for i in order], budget):
                batch = [groups[i] for i in order[part]]
                encoded = zip(batch, network([group for group, _ in batch]), strict=True)
                vectors = [x for (group, _), found in encoded for x in found[group.context :]]
                domains = [domain for group, domain in batch for _ in group.own]
                generations = iter(search(network.decoder, vectors, domains, beams))
                for i, (group, _) in zip(order[part], batch, strict=True):
                    yield i, [next(generations) for _ in group.own]

        return read_in_lanes(read, sources, network.cuts.device)


def _reviews(requests: Sequence[Request]) -> Iterator[Sequence[Request]]:
    """Runs of requests that follow each other in one text."""
    start = 0
    for at, request in enumerate(requests[1:], 1):
        last = requests[at - 1]
        is_later = request.passage.extent[0] >= last.passage.extent[1]
        if not (is_later and (request.text, request.domain) == (last.text, last.domain)):
            yield requests[start:at]
            start = at
    yield requests[start:]
