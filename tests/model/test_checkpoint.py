import shutil

import pytest
import torch
from safetensors.torch import load_file

from spacy_acos import AcosError
from spacy_acos.model import checkpoint as checkpoint_module
from spacy_acos.model.checkpoint import Checkpoint


def pickle_adapter(folder, factor=1):
    tensors = load_file(folder / "adapter_model.safetensors")
    torch.save({name: factor * x for name, x in tensors.items()}, folder / "adapter_model.bin")
    (folder / "adapter_model.safetensors").unlink()
    return folder


def test_a_pickled_adapter_is_in_the_fingerprint_and_the_copy(adapter, tmp_path):
    expected = Checkpoint(adapter).load().state_dict()
    other = pickle_adapter(shutil.copytree(adapter, tmp_path / "other"), factor=2)
    found = Checkpoint.find(str(pickle_adapter(adapter)))
    copy = Checkpoint.temporary(found.copy_to, "a copy")
    assert copy.fingerprint == found.fingerprint != Checkpoint(other).fingerprint
    torch.testing.assert_close(copy.load().state_dict(), expected)


def test_only_the_weights_that_are_read_count(whole):
    before = Checkpoint(whole).fingerprint
    for name in ("pytorch_model.bin", "model.fp16.safetensors"):
        (whole / name).write_text("another format")
    assert Checkpoint.find(str(whole)).fingerprint == before


def test_every_shard_is_needed(whole):
    model = Checkpoint(whole).load()
    (whole / "model.safetensors").unlink()
    model.save_pretrained(whole, max_shard_size="200KB")
    first, *others = Checkpoint.find(str(whole)).weight_files()
    assert others
    first.unlink()
    with pytest.raises(AcosError, match=f"{first.name} is missing"):
        Checkpoint.find(str(whole))


@pytest.mark.parametrize("kept", [0, 0.01, 0.99])
@pytest.mark.parametrize(
    "name",
    [
        "whole/model.safetensors",
        "whole/config.json",
        "whole/tokenizer.json",
        "adapter/adapter_model.safetensors",
        "adapter/adapter_model.bin",
        "adapter/adapter_config.json",
    ],
)
def test_a_file_that_is_cut_short_is_named(whole, adapter, tmp_path, name, kept):
    path = tmp_path / name
    if path.suffix == ".bin":
        pickle_adapter(adapter)
    content = path.read_bytes()
    path.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(AcosError, match=f"{name} is damaged"):
        Checkpoint.find(str(path.parent))


@pytest.mark.parametrize(
    "name",
    [
        "whole/model.safetensors",
        "whole/config.json",
        "adapter/adapter_model.safetensors",
        "adapter/adapter_config.json",
    ],
)
def test_a_missing_file_is_named(whole, adapter, tmp_path, name):
    (tmp_path / name).unlink()
    with pytest.raises(AcosError, match=f"{name} is missing"):
        Checkpoint.find(str((tmp_path / name).parent))


def test_a_clone_without_git_lfs(whole):
    (whole / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(AcosError, match="git lfs pull"):
        Checkpoint.find(str(whole))


def test_a_damaged_download_names_the_file_behind_the_link(whole, tmp_path, monkeypatch):
    snapshot = shutil.copytree(whole, tmp_path / "snapshots" / ("a" * 40))
    (tmp_path / "blob").write_text("half")
    (snapshot / "model.safetensors").unlink()
    (snapshot / "model.safetensors").symlink_to(tmp_path / "blob")
    monkeypatch.setattr(checkpoint_module, "download", lambda name, revision: snapshot)
    with pytest.raises(AcosError, match="Delete .*blob to have it downloaded again"):
        Checkpoint.find("acme/t5")


@pytest.mark.parametrize(
    ("revision", "is_unpinned"), [(None, True), ("main", True), ("a" * 40, False)]
)
def test_only_a_commit_pins_a_base(adapter, whole, edit_json, monkeypatch, revision, is_unpinned):
    monkeypatch.setattr(checkpoint_module, "download", lambda name, revision: whole)
    edit_json(adapter / "adapter_config.json", base_model_name_or_path="acme/t5", revision=revision)
    assert Checkpoint(adapter).is_unpinned == is_unpinned


def test_a_base_must_be_a_whole_t5(adapter, whole, edit_json):
    edit_json(whole / "config.json", model_type="bart")
    for base, message in ((None, "whole T5"), (str(adapter), "whole T5"), (str(whole), "'bart'")):
        edit_json(adapter / "adapter_config.json", base_model_name_or_path=base)
        with pytest.raises(AcosError, match=message):
            Checkpoint(adapter).load()


def test_a_pipeline_with_two_models_is_not_guessed_at(adapter, tmp_path):
    first = shutil.copytree(adapter, tmp_path / "pipeline/first/model")
    assert Checkpoint.find(str(tmp_path / "pipeline")).folder == first
    shutil.copytree(adapter, tmp_path / "pipeline/second/model")
    with pytest.raises(AcosError, match="several models.*first.*second"):
        Checkpoint.find(str(tmp_path / "pipeline"))
