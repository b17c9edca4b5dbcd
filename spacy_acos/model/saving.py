"""A model as a folder, or as the contents of that folder's files."""

import copy
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..atomic import replacing
from ..errors import AcosError
from .checkpoint import Checkpoint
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
    if not (folder / SPEC_FILE).exists():
        raise AcosError(f"{folder} has no {SPEC_FILE}: the saved pipeline is incomplete.")
    checkpoint = Checkpoint.temporary()
    Checkpoint(folder).copy_to(checkpoint.folder)
    return LoadedModel(settings, checkpoint, ModelSpec.load(folder))


def model_to_files(model: LoadedModel) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "model"
        save_model(model, folder)
        return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def model_from_files(files: Mapping[str, bytes], settings: ModelSettings) -> LoadedModel:
    checkpoint = Checkpoint.from_files(files)
    return LoadedModel(settings, checkpoint, checkpoint.spec())
