"""A model as a folder, or as the contents of that folder's files."""

import copy
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..atomic import replacing
from ..errors import AcosError
from .checkpoint import CHECKSUMS_FILE, SMALL_FILE, Checkpoint, checkpoint_in
from .inference_settings import ModelSettings
from .integrity import write_checksums
from .loaded import LoadedModel
from .spec import SMALL, SPEC_FILE, ModelSpec


def save_model(model: LoadedModel, folder: Path) -> None:
    # The weights may be read from that very folder.
    with replacing(folder) as unfinished:
        unfinished.mkdir()
        if model.trained_weights is None:
            model.checkpoint.copy_to(unfinished)
            if model.checkpoint.is_unpinned:
                model.checkpoint.base.pin_in(unfinished)
        elif model.spec.decoder == SMALL:
            from .pointer.storing import save_small

            save_small(model.trained_weights, unfinished / SMALL_FILE)
        else:
            _save_trained_weights(model, unfinished)
        model.spec.save(unfinished)
        weight_files = checkpoint_in(unfinished).checked_files()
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
    """The model in `folder`, to run with `settings`. It is a copy, which outlives the folder."""
    spec, saved = ModelSpec.load(folder), checkpoint_in(folder)
    saved.check()
    checkpoint = Checkpoint.temporary(saved.copy_to, saved.origin)
    # A service must not start, and then fail at its first request.
    checkpoint.fetch_base()
    return LoadedModel(settings, checkpoint, spec)


def model_to_files(model: LoadedModel) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "model"
        save_model(model, folder)
        return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def model_from_files(files: Mapping[str, bytes], settings: ModelSettings) -> LoadedModel:
    def write(folder: Path) -> None:
        for name, content in files.items():
            (folder / Path(name).name).write_bytes(content)

    checkpoint = Checkpoint.temporary(write, "the pipeline's bytes")
    try:
        spec = ModelSpec.load(checkpoint.folder)
        checkpoint.check()
    except AcosError as error:
        # The temporary folder means nothing to the user.
        message = str(error).replace(f"{checkpoint.folder}{os.sep}", "")
        message = message.replace(str(checkpoint.folder), "them")
        raise AcosError(f"In {checkpoint.origin}: {message}") from None
    checkpoint.fetch_base()
    return LoadedModel(settings, checkpoint, spec)
