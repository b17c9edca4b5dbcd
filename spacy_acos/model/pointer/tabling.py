"""Every likely quad of a passage, by the mean of the fast model's tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import cast

import torch

from ...doc.char_quad import CharQuad
from ...formats.codec import ParsedTarget
from ..calibration import Candidates
from ..extractor import Request
from ..lanes import batches_within, read_in_lanes
from .choices import Labels, chosen_quad
from .fast import FastNetwork
from .pieces import CutSentence
from .table import Filled, QuadTable

_PIECES_AT_ONCE = {"cpu": 1024, "cuda": 16384}


def tabled(
    network: FastNetwork, requests: Sequence[Request], whole_terms: bool
) -> list[Candidates]:
    if not network.tables:
        return [Candidates(ParsedTarget(), 0.5) for _ in requests]
    sentences = list(map(network.sentence, requests))
    sources, labels = [x.ids for x in sentences], network.decoder.labels

    @torch.inference_mode()
    def read(order: list[int]) -> Iterator[tuple[int, Candidates]]:
        lengths = [len(sources[i]) for i in order]
        for part in batches_within(lengths, _PIECES_AT_ONCE[network.device.type]):
            vectors = network.lone_vectors([sentences[i] for i in order[part]])
            domains = [requests[i].domain for i in order[part]]
            by_table = (cast(QuadTable, x).fill(vectors, domains) for x in network.tables)
            for i, *filled in zip(order[part], *by_table, strict=True):
                yield i, _mean(filled, sentences[i], labels, whole_terms)

    return read_in_lanes(read, sources, network.device)


def _mean(
    tables: Sequence[Filled], sentence: CutSentence, labels: Labels, whole_terms: bool
) -> Candidates:
    totals: dict[CharQuad, float] = defaultdict(float)
    for table in tables:
        for made, probability in table.quads.items():
            quad = chosen_quad(made, sentence.passage, labels, whole_terms=whole_terms)
            totals[quad] += probability / len(tables)
    quads = [quad._replace(score=min(1, total)) for quad, total in totals.items()]
    return Candidates(ParsedTarget(quads), mean(x.no_opinion_probability for x in tables))
