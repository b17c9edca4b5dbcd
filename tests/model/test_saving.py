import shutil

import pytest

from spacy_acos import AcosError
from spacy_acos.model.inference_settings import ModelSettings
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.model.saving import load_model, model_from_files, model_to_files, save_model

WEIGHTS = "adapter_model.safetensors"


@pytest.fixture
def model(adapter):
    return LoadedModel(ModelSettings(model=str(adapter)))


@pytest.fixture
def saved(model, tmp_path):
    save_model(model, tmp_path / "saved")
    return tmp_path / "saved"


def flip_last_number(content):
    return content[:-4] + bytes([content[-4] ^ 1]) + content[-3:]


def test_a_model_outlives_its_folder_and_its_bytes(model, saved):
    copies = [
        load_model(saved, ModelSettings()),
        model_from_files(model_to_files(model), ModelSettings()),
    ]
    shutil.rmtree(saved)
    assert [copy.fingerprint for copy in copies] == [model.fingerprint] * 2


@pytest.mark.parametrize(
    ("name", "spoil", "fault"),
    [
        (WEIGHTS, None, "is missing"),
        (WEIGHTS, lambda content: content[:-1], "is damaged"),
        (WEIGHTS, flip_last_number, "has changed"),
        ("adapter_config.json", None, "is missing"),
        ("acos.json", None, "is missing"),
        ("acos.json", lambda content: content[:50], "is damaged"),
    ],
)
def test_damage_is_named_at_load(saved, name, spoil, fault):
    content = (saved / name).read_bytes()
    (saved / name).unlink()
    if spoil:
        (saved / name).write_bytes(spoil(content))
    with pytest.raises(AcosError, match=f"saved/{name} {fault}"):
        load_model(saved, ModelSettings())
    files = {path.name: path.read_bytes() for path in saved.iterdir()}
    with pytest.raises(AcosError, match=f"^In the pipeline's bytes: {name} {fault}"):
        model_from_files(files, ModelSettings())


def test_weights_can_be_changed_on_purpose(model, saved):
    (saved / WEIGHTS).write_bytes(flip_last_number((saved / WEIGHTS).read_bytes()))
    (saved / "weights.sfv").unlink()
    assert load_model(saved, ModelSettings()).fingerprint != model.fingerprint


def test_weights_that_are_gone_do_not_replace_a_saved_model(model, adapter, saved):
    (adapter / WEIGHTS).unlink()
    with pytest.raises(AcosError, match="is missing"):
        save_model(model, saved)
    assert (saved / WEIGHTS).exists()


def test_trained_weights_are_as_readable_as_the_other_files(model, tmp_path):
    trained = LoadedModel(model.settings, trained_weights=model.checkpoint.load())
    save_model(trained, tmp_path / "trained")
    assert len({path.stat().st_mode for path in (tmp_path / "trained").iterdir()}) == 1
    assert not load_model(tmp_path / "trained", ModelSettings()).checkpoint.is_adapter
