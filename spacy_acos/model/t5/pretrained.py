"""Loading through transformers and peft, which leave random whatever a file lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from ...errors import AcosError, summarize
from .adapter import check_adapter_tensors


def load_t5(folder: Path, origin: str) -> Any:
    """`origin` is what messages call the folder."""
    from transformers import AutoModelForSeq2SeqLM

    with _naming_failures(origin):
        model, report = AutoModelForSeq2SeqLM.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, ignore_mismatched_sizes=True
        )
    # Extra heads do no harm, and early T5 files hold a position bias that was never used.
    unplaced = [
        name
        for name in report["unexpected_keys"]
        if name.startswith(("encoder.block.", "decoder.block.")) and "relative" not in name
    ]
    misshapen = [name for name, *_shapes in report["mismatched_keys"]]
    if unfit := sorted([*report["missing_keys"], *misshapen, *unplaced]):
        heading = (
            f"The weights in {origin} do not fit its config.json. These tensors are missing, have "
            "another shape or have no place"
        )
        raise AcosError(summarize(heading, unfit, most=3))
    _check_finite(dict(model.named_parameters()), origin)
    # Where a file repeats the embeddings, early releases of transformers 5 keep the copies apart.
    for stack in (model.encoder, model.decoder):
        if torch.equal(stack.embed_tokens.weight, model.shared.weight):
            stack.embed_tokens.weight = model.shared.weight
    return model


def attach_adapter(model: Any, folder: Path, origin: str, *, trainable: bool) -> Any:
    from peft import PeftModel, get_peft_model_state_dict, load_peft_weights

    with _naming_failures(origin):
        stored = load_peft_weights(str(folder), device="cpu")
        adapted = PeftModel.from_pretrained(
            model, str(folder), is_trainable=trainable, torch_device="cpu"
        )
    expected = get_peft_model_state_dict(adapted, save_embedding_layers=False)
    check_adapter_tensors(stored, expected, origin)
    _check_finite(stored, origin)
    return adapted


@contextmanager
def _naming_failures(origin: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # A bad file fails in pickle, zipfile, safetensors or torch, each with errors of its own.
        reason = " ".join(str(error).split())[:300]
        raise AcosError(
            f"The weights in {origin} could not be loaded ({type(error).__name__}: {reason})."
        ) from error


@torch.no_grad()
def _check_finite(tensors: dict[str, torch.Tensor], origin: str) -> None:
    for name, tensor in tensors.items():
        if not tensor.sum(dtype=torch.float32).isfinite():
            raise AcosError(
                f"The weights in {origin} hold NaN or infinity, in {name}. The file is damaged, "
                "or its training diverged."
            )
