import json
import shutil

import pytest
import torch

from spacy_acos.formats.scheme import Scheme
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.spec import ModelSpec


@pytest.fixture(scope="session")
def spec():
    scheme = Scheme({"SEAT": "the seat"}, ["negative", "positive"])
    return ModelSpec([{"name": "spacy-acos.Nat.v1"}], {"bikes": scheme})


@pytest.fixture
def whole(tiny_t5, spec, tmp_path):
    """A copy of the tiny T5 that a test may spoil."""
    folder = shutil.copytree(tiny_t5, tmp_path / "whole")
    spec.save(folder)
    return folder


@pytest.fixture(scope="session")
def make_adapter(tiny_t5, spec, tmp_path_factory):
    """Saves a random LoRA adapter of the tiny T5, with peft's options."""
    from peft import LoraConfig, get_peft_model

    def make(**options):
        folder = tmp_path_factory.mktemp("adapter")
        torch.manual_seed(0)
        defaults = {"r": 2, "target_modules": ["q", "v", "wo"], "init_lora_weights": False}
        config = LoraConfig(task_type="SEQ_2_SEQ_LM", **defaults | options)
        get_peft_model(Checkpoint(tiny_t5).load(), config).save_pretrained(folder)
        spec.save(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def plain_adapter(make_adapter):
    return make_adapter()


@pytest.fixture
def adapter(plain_adapter, tmp_path):
    """A copy of an adapter that a test may spoil."""
    return shutil.copytree(plain_adapter, tmp_path / "adapter")


@pytest.fixture
def edit_json():
    def edit(path, **fields):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))

    return edit
