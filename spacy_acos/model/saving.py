"""A model as a folder, or as the contents of that folder's files."""

import copy
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..atomic import replacing
from ..errors import AcosError
from .checkpoint import CHECKSUMS_FILE, Checkpoint
from .integrity import write_checksums
from .loaded import LoadedModel
from .settings import ModelSettings
from .spec import SPEC_FILE, ModelSpec


def save_model(model: LoadedModel, folder: Path) -> None:
    # The weights may be read from that very folder.
    with replacing(folder) as unfinished:
        unfinished.mkdir()
        if model.trained_weights is None:
            model.checkpoint.copy_to(unfinished)
            if model.checkpoint.is_unpinned:
                model.checkpoint.base.pin_in(unfinished)
        else:
            _save_trained_weights(model, unfinished)
        model.spec.save(unfinished)
        weight_files = Checkpoint(unfinished).checked_files()
        write_checksums(unfinished / CHECKSUMS_FILE, weight_files)
        for path in weight_files:
            # safetensors writes for the owner alone.
            shutil.copymode(unfinished / SPEC_FILE, path)


def _save_trained_weights(model: LoadedModel, folder: Path) -> None:
    """An adapter alone where its base is on the hub, otherwise the whole T5."""
    from peft import PeftModel

    weights, base = model.trained_weights, model.checkpoint.base
    if isinstance(weights, PeftModel) and base.hub_id:
        weights.save_pretrained(str(folder), save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)
        base.pin_in(folder)
        return
    if isinstance(weights, PeftModel):
        weights = copy.deepcopy(weights).merge_and_unload()
    weights.save_pretrained(folder)
    model.verbalizer.tokenizer.save(folder)


def load_model(folder: Path, settings: ModelSettings) -> LoadedModel:
    """Takes a copy, so that the model outlives the folder that it came from."""
    spec, saved = ModelSpec.load(folder), Checkpoint(folder)
    saved.check()
    checkpoint = Checkpoint.temporary()
    checkpoint.origin = saved.origin
    saved.copy_to(checkpoint.folder)
    return LoadedModel(settings, checkpoint, spec)


def model_to_files(model: LoadedModel) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "model"
        save_model(model, folder)
        return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def model_from_files(files: Mapping[str, bytes], settings: ModelSettings) -> LoadedModel:
    checkpoint = Checkpoint.temporary()
    checkpoint.origin = "the pipeline's bytes"
    for name, content in files.items():
        (checkpoint.folder / Path(name).name).write_bytes(content)
    try:
        spec = ModelSpec.load(checkpoint.folder)
        checkpoint.check()
    except AcosError as error:
        # The temporary folder means nothing to the user.
        message = str(error).replace(f"{checkpoint.folder}{os.sep}", "")
        message = message.replace(str(checkpoint.folder), "them")
        raise AcosError(f"In {checkpoint.origin}: {message}") from None
    return LoadedModel(settings, checkpoint, spec)
