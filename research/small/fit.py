"""Train the small model. After a kill, it goes on from its last saved step."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.util import minibatch
from tqdm import tqdm

from spacy_acos.model.checkpoint import BUNDLED_FOLDER
from spacy_acos.model.device import choose_device
from spacy_acos.model.hub import Pretrained
from spacy_acos.model.lanes import batches_within
from spacy_acos.model.pointer.choices import Labels
from spacy_acos.model.pointer.small import SmallNetwork
from spacy_acos.model.pointer.storing import load_small, save_small
from spacy_acos.model.spec import ModelSpec
from spacy_acos.training.resuming import ResumePoint
from spacy_acos.training.small_examples import SmallExample
from spacy_acos.training.small_trainer import SmallTrainer

from ..command import create_parser, run_command
from .corpus import PASSES, examples

TRAINED = Path("training/small/small.safetensors")
_STATE = TRAINED.with_name("resume.pt")
_BATCH_PIECES = 768
# So many examples are sorted by length at a time.
_POOL = 1500
_WARMUP, _DROPOUT = 0.03, 0.1
_ADAM: dict[str, Any] = {"betas": (0.9, 0.98), "weight_decay": 0.03, "grad_clip": 5.0}


def batches(ordered: Sequence[SmallExample], chance: random.Random) -> Iterator[list[SmallExample]]:
    for pool in minibatch(ordered, _POOL):
        pool.sort(key=lambda x: len(x.group.ids) * chance.uniform(1, 1.5))
        cut = list(batches_within([len(x.group.ids) for x in pool], _BATCH_PIECES))
        yield from (pool[part] for part in chance.sample(cut, len(cut)))


def first_network(encoder: str, start: Path | None) -> SmallNetwork:
    labels = Labels.of(ModelSpec.load(BUNDLED_FOLDER))
    network = load_small(start) if start else SmallNetwork(Pretrained(encoder), labels)
    network.decoder = network.decoder.relabelled(labels)
    return network


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--encoder", required=True, help="with XLM-R's vocabulary")
    parser.add_argument("--start", default="", help="a small.safetensors to go on from")
    parser.add_argument("--length", type=float, default=1, help="multiplies the passes")
    parser.add_argument("--passes", type=json.loads, default={}, help="JSON, for some parts")
    parser.add_argument("--rate", type=float, default=1.2e-3, help="the decoder's, at its peak")
    parser.add_argument("--average", action="store_true", help="with the first weights, at the end")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    network = first_network(args.encoder, Path(args.start) if args.start else None)
    first = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    passes = {name: usual * args.length for name, usual in PASSES.items()} | args.passes
    ordered = examples(network, args.copies, passes, args.seed)
    dealt = list(batches(ordered, random.Random(args.seed)))
    trainer = SmallTrainer(network, choose_device(args.device))
    point = ResumePoint(_STATE, trainer, (network.base, args.start, args.rate, len(dealt)))
    for step, batch in enumerate(bar := tqdm(dealt, unit=" steps", smoothing=0.01)):
        point.record([(x.group.ids, x.choices) for x in batch])
        if not point.is_catching_up:
            bar.set_postfix(trainer.accumulate(batch, _DROPOUT), refresh=False)
            progress = (step + 0.5) / len(dealt)
            trainer.step(learn_rate=args.rate * min(progress / _WARMUP, 1 - progress), **_ADAM)
        point.end_step()
    if args.average:
        for name, tensor in network.cpu().state_dict().items():
            tensor.lerp_(first[name], 0.5)
    save_small(network, TRAINED)
    _STATE.unlink(missing_ok=True)


if __name__ == "__main__":
    run_command(main)
