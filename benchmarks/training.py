"""Examples a second through spaCy's training loop, as a share of the machine's matrix speed."""

import time
from collections.abc import Callable
from typing import Any

import torch
from spacy.language import Language
from spacy.util import registry

from research.command import create_parser, run_command
from research.methods import overrides_for, train
from research.prepare import corpus_path, ensure_prepared
from spacy_acos.corpus.docs import read_examples
from spacy_acos.model.device import choose_device
from spacy_acos.model.t5.network import dissect
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.training.gold import gold_passages
from spacy_acos.training.gold_tokens import GoldTokenizer
from spacy_acos.training.hyperparameters import TrainingSettings
from spacy_acos.training.trainer import training_dtype

_DATASET = "laptop"
# Steps and batch size. A GPU's first hundred steps record most of its graphs.
_SIZES = {"cpu": (40, 16), "cuda": (480, 80)}
_step_starts: list[float] = []


@registry.callbacks("spacy-acos.benchmark_clock.v1")
def create_clock() -> Callable[[Language, dict[str, Any]], Any]:
    return lambda *_: _step_starts.append(time.perf_counter())


def matrix_speed(device: torch.device, dtype: torch.dtype) -> float:
    """Operations a second in the best of a few large products."""
    size = 2048 if device.type == "cpu" else 8192
    matrix, seconds = torch.randn(size, size, device=device).to(dtype), []
    for _ in range(10):
        began = time.perf_counter()
        (matrix @ matrix.T)[0, 0].item()
        seconds.append(time.perf_counter() - began)
    return 2 * size**3 / min(seconds)


def operations_per_example(nlp: Language, is_lora: bool) -> float:
    """Of T5's own matrices on real tokens: padding, attention and the adapters count as waste."""
    component = generator_of(nlp)
    model = component.loaded_model
    gold = GoldTokenizer(model.verbalizer, skip_bad=True)
    examples = [
        views[0]
        for example in read_examples(corpus_path(_DATASET, "train"), nlp)
        for views in gold.tokenize(
            example.reference, lambda doc: gold_passages(doc, component.passages, _DATASET)
        )
    ]
    tensors, modules = dissect(model.checkpoint.load())
    weights = {"source": 0, "target": tensors["head"].numel()}
    for name, parts in modules.items():
        side = "source" if name.startswith("encoder") or name.endswith("cross_kv") else "target"
        weights[side] += sum(part.weight.numel() for part in parts)
    products = sum(
        weights["source"] * len(x.source) + weights["target"] * len(x.target) for x in examples
    )
    # Forward and the inputs' gradient, and without LoRA the weights' gradient too.
    return 2 * (2 if is_lora else 3) * products / len(examples)


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--epochs", type=int, help="default: 40 steps on a CPU, 480 on a GPU")
    parser.add_argument("--batch-size", type=int)
    parser.add_argument("--lora-rank", type=int, default=16, help="0 trains all weights")
    parser.add_argument("--fp32", action="store_true", help="on a CPU that has bf16")
    args = parser.parse_args()
    ensure_prepared(_DATASET, args.copies)
    device = choose_device(args.device)
    steps, batch_size = _SIZES[device.type]
    batch_size = args.batch_size or batch_size
    settings = TrainingSettings(lora_rank=args.lora_rank, cpu_bf16=not args.fp32)
    overrides = {
        **({"training.max_epochs": args.epochs} if args.epochs else {"training.max_steps": steps}),
        "training.batcher.size": batch_size,
        "training.before_update": {"@callbacks": "spacy-acos.benchmark_clock.v1"},
        "initialize.components.acos_generator.lora_rank": settings.lora_rank,
        "initialize.components.acos_generator.cpu_bf16": settings.cpu_bf16,
    }
    nlp = train("base", overrides_for("gen-scl-nat", _DATASET) | overrides, 0, args.device)
    timed = _step_starts[len(_step_starts) // 4 :]
    rate = batch_size * (len(timed) - 1) / (timed[-1] - timed[0])
    dtype = training_dtype(device, settings)
    used, peak = rate * operations_per_example(nlp, args.lora_rank > 0), matrix_speed(device, dtype)
    print(f"{rate:.1f} examples/s after the first quarter of the steps, in {dtype}")
    print(f"{used / 1e9:,.0f} GFLOP/s, which is {used / peak:.0%} of {peak / 1e9:,.0f}")


if __name__ == "__main__":
    run_command(main)
