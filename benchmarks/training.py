"""Examples a second through spaCy's training loop: T5-base with LoRA and the contrastive loss."""

import time
from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

from research.command import create_parser, run_command
from research.methods import overrides_for, train
from research.prepare import corpus_path, ensure_prepared
from spacy_acos.corpus.docs import count_docs

_epoch_starts: dict[int, float] = {}


@registry.callbacks("spacy-acos.benchmark_clock.v1")
def create_clock() -> Callable[[Language, dict[str, Any]], Any]:
    return lambda _, progress: _epoch_starts.setdefault(progress["epoch"], time.perf_counter())


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--epochs", type=int, default=13)
    parser.add_argument("--batch-size", type=int, default=80)
    args = parser.parse_args()
    ensure_prepared("laptop", args.copies)
    overrides = {
        "training.max_epochs": args.epochs,
        "training.batcher.size": args.batch_size,
        "training.before_update": {"@callbacks": "spacy-acos.benchmark_clock.v1"},
    }
    train("base", overrides_for("gen-scl-nat", "laptop") | overrides, 0, args.device)
    size, last = count_docs(corpus_path("laptop", "train")), args.epochs - 1
    # The first epoch also tokenises, scores dev once and records most graphs.
    for first in (0, 1):
        rate = size * (last - first) / (_epoch_starts[last] - _epoch_starts[first])
        print(f"Epochs {first + 1} to {last}: {rate:.0f} examples/s")


if __name__ == "__main__":
    run_command(main)
