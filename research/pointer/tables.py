"""Train the default model's tables of quads. They share no trained weights with the decoders."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from spacy_acos.model.checkpoint import FAST
from spacy_acos.model.device import choose_device
from spacy_acos.model.paired import needs_context
from spacy_acos.model.pointer.fast import FastNetwork
from spacy_acos.model.pointer.pieces import CutSentence
from spacy_acos.model.pointer.storing import load_fast, save_fast
from spacy_acos.model.pointer.table import QuadTable
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.training.loop import take_steps
from spacy_acos.training.pointer_examples import PointerExample
from spacy_acos.training.schedule import linear_rates
from spacy_acos.training.stepping import Stepper

from ..command import create_parser, run_command
from .corpus import batches, examples
from .fit import TRAINED
from .frozen import KeptT5, encode_once
from .parts import PASSES, TABLE, parts

_BATCH_PIECES, _RATE = 1500, 2e-3


class TableExample(NamedTuple):
    sentence: CutSentence
    domain: str
    choices: list[int]


class TableTrainer(Stepper):
    def __init__(self, network: FastNetwork, device: torch.device) -> None:
        """It trains the network's last table."""
        self._network, self.weights = network.to(device), network.tables[-1]
        super().__init__({1.0: list(self.weights.parameters())}, device)

    def accumulate(self, examples: Sequence[TableExample], dropout: float) -> dict[str, float]:
        self._train_with(dropout)
        sentences, domains, choices = zip(*examples, strict=True)
        # By the batch's budget, so that a long sentence counts no more than a short one.
        total = self.weights.loss(self._network.lone_vectors(sentences), domains, choices)
        loss = total * 32 / _BATCH_PIECES
        loss.backward()
        self._accumulated += 1
        return {"generation": loss.item()}


def _lone_sentences(example: PointerExample) -> Iterator[TableExample]:
    sentences = example.group.sentences
    for end, choices in enumerate(example.choices, example.group.context + 1):
        if not needs_context([x.passage for x in sentences[:end]]):
            yield TableExample(sentences[end - 1], example.domain, choices)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--encoder", required=True)
    parser.add_argument("--tables", type=int, default=2, help="how many the model ends with")
    parser.add_argument("--passes", type=json.loads, default={}, help="JSON, for some parts")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    device, passes = choose_device(args.device), PASSES[TABLE] | args.passes
    encoder = KeptT5(generator_of(load_pipeline(args.encoder)).loaded_model, device)
    network, found = load_fast(TRAINED[FAST], encoder), parts(FAST, args.copies)
    # A run that was killed goes on with the next table, and a finished one starts anew.
    if len(network.tables) >= args.tables:
        network.tables = torch.nn.ModuleList()
    for seed in range(args.seed + len(network.tables), args.seed + args.tables):
        torch.manual_seed(seed)
        ordered = examples(network, found, passes, args.copies, seed)
        encode_once(network, ordered, is_new=False)
        lone = [x for example in ordered for x in _lone_sentences(example)]
        dealt = list(batches(lone, lambda x: len(x.sentence.ids), _BATCH_PIECES, seed))
        network.tables.append(QuadTable(network.decoder.labels, encoder.width))
        take_steps(
            TableTrainer(network, device),
            dealt,
            linear_rates(_RATE, len(dealt), 0.03),
            dropout=0.15,
            adam={"betas": (0.9, 0.98), "weight_decay": 0.05, "grad_clip": 5.0},
        )
        save_fast(network, TRAINED[FAST])


if __name__ == "__main__":
    run_command(main)
