"""Train the fast or the small model. After a kill, it goes on from its last saved step."""

import json
from pathlib import Path
from typing import Any

import torch

from spacy_acos.model.checkpoint import BUNDLED_FOLDER, FAST, POINTER_FILE, SMALL_FILE
from spacy_acos.model.device import choose_device
from spacy_acos.model.hub import Pretrained
from spacy_acos.model.pointer.base import PointerNetwork
from spacy_acos.model.pointer.choices import Labels
from spacy_acos.model.pointer.fast import FastNetwork
from spacy_acos.model.pointer.small import SmallNetwork
from spacy_acos.model.pointer.storing import load_small, save_fast, save_small
from spacy_acos.model.spec import SMALL, ModelSpec
from spacy_acos.training.loop import take_steps
from spacy_acos.training.pointer_trainer import PointerTrainer
from spacy_acos.training.schedule import linear_rates

from ..command import create_parser, run_command
from .corpus import batches, examples
from .frozen import encode_once, first_fast_network
from .parts import PASSES, parts

TRAINED = {FAST: Path("training/fast", POINTER_FILE), SMALL: Path("training/small", SMALL_FILE)}
_BATCH_PIECES = {FAST: 1280, SMALL: 768}
_WARMUP, _DROPOUT = 0.03, 0.1
_ADAM: dict[str, Any] = {"betas": (0.9, 0.98), "weight_decay": 0.03, "grad_clip": 5.0}


def first_small_network(encoder: str, start: Path | None, dropped: list[int]) -> SmallNetwork:
    labels = Labels.of(ModelSpec.load(BUNDLED_FOLDER))
    network = load_small(start) if start else SmallNetwork(Pretrained(encoder), labels)
    network.decoder = network.decoder.relabelled(labels)
    network.encoder.drop_layers(dropped)
    return network


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model", choices=TRAINED)
    parser.add_argument("--encoder", required=True, help="a T5, or one with XLM-R's vocabulary")
    parser.add_argument("--start", default="", help="a file of weights to go on from")
    parser.add_argument("--drop-layers", type=int, nargs="*", default=[], help="counted from 0")
    parser.add_argument("--length", type=float, default=1, help="multiplies the passes")
    parser.add_argument("--passes", type=json.loads, default={}, help="JSON, for some parts")
    parser.add_argument("--rate", type=float, default=1.2e-3, help="the decoder's, at its peak")
    parser.add_argument("--average", action="store_true", help="with the first weights, at the end")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    device, start = choose_device(args.device), Path(args.start) if args.start else None
    network: PointerNetwork = (
        first_fast_network(args.encoder, start, device)
        if args.model == FAST
        else first_small_network(args.encoder, start, args.drop_layers)
    )
    passes = {name: usual * args.length for name, usual in PASSES[args.model].items()} | args.passes
    ordered = examples(network, parts(args.model, args.copies), passes, args.copies, args.seed)
    if isinstance(network, FastNetwork):
        encode_once(network, ordered, is_new=not start)
    first = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    dealt = list(batches(ordered, lambda x: len(x.group.ids), _BATCH_PIECES[args.model], args.seed))
    state = TRAINED[args.model].with_name("resume.pt")
    take_steps(
        PointerTrainer(network, device),
        dealt,
        linear_rates(args.rate, len(dealt), _WARMUP),
        dropout=_DROPOUT,
        adam=_ADAM,
        resume_file=state,
        identity=(args.encoder, args.start, args.drop_layers),
        describe=lambda example: (example.group.ids, example.choices),
    )
    if args.average:
        for name, tensor in network.cpu().state_dict().items():
            tensor.lerp_(first[name], 0.5)
    if isinstance(network, FastNetwork):
        save_fast(network, TRAINED[FAST])
    elif isinstance(network, SmallNetwork):
        save_small(network, TRAINED[SMALL])
    state.unlink(missing_ok=True)


if __name__ == "__main__":
    run_command(main)
