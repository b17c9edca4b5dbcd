"""Train the pointer decoder on the lessons. After a kill, it goes on from the last epoch."""

from pathlib import Path
from statistics import mean

import torch

from spacy_acos.atomic import replacing
from spacy_acos.model.device import choose_device
from spacy_acos.model.pointer.choices import Labels
from spacy_acos.model.pointer.decoder import PointerDecoder
from spacy_acos.model.pointer.storing import save_pointer
from spacy_acos.pipeline.loading import generator_of, load_pipeline

from ..command import create_parser, run_command
from .learning import create_optimizer, run_epoch, standardize
from .lessons import FOLDER, read_lessons

TRAINED = Path("training/fast/pointer.safetensors")
_STATE = TRAINED.with_name("resume.pt")
_WIDTH = 192
_DROPOUT = 0.1


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("--epochs", type=int, default=8)
    args = parser.parse_args()
    labels = Labels.of(generator_of(load_pipeline(args.model)).loaded_model.spec)
    lessons = read_lessons()
    torch.manual_seed(0)
    decoder = PointerDecoder(labels, lessons[0].vectors.shape[1], _WIDTH, _DROPOUT)
    standardize(decoder, lessons)
    optimizer = create_optimizer(decoder.to(choose_device(args.device)))
    run, done = [args.epochs, *sorted(path.name for path in FOLDER.glob("*.pt"))], 0
    if _STATE.exists() and (state := torch.load(_STATE))["run"] == run:
        decoder.load_state_dict(state["decoder"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]
    for epoch in range(done, args.epochs):
        loss = mean(run_epoch(decoder, optimizer, lessons, epoch, args.epochs))
        print(f"Epoch {epoch + 1} of {args.epochs}: loss {loss:.3f}", flush=True)
        state = {"decoder": decoder.state_dict(), "optimizer": optimizer.state_dict()}
        with replacing(_STATE) as unfinished:
            torch.save(state | {"run": run, "done": epoch + 1}, unfinished)
    save_pointer(decoder, TRAINED)


if __name__ == "__main__":
    run_command(main)
