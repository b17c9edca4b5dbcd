import json
import math

import pytest
import torch
from safetensors.torch import load_file, save_file

from spacy_acos import AcosError
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.t5.network import Architecture, dissect


def edit_tensors(path, edit):
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    edit(tensors)
    save_file(tensors, path, {"format": "pt"})


@pytest.mark.parametrize(
    ("fields", "tensor"),
    [
        ({"num_layers": 9}, "encoder.block"),
        ({"num_decoder_layers": 1}, "decoder.block.1"),
        ({"d_ff": 7}, "DenseReluDense"),
    ],
)
def test_weights_must_fit_their_config(whole, edit_json, fields, tensor):
    edit_json(whole / "config.json", **fields)
    with pytest.raises(AcosError, match=f"(?s)do not fit.*{tensor}"):
        Checkpoint(whole).load()


def test_extra_heads_are_no_fault(whole):
    expected = Checkpoint(whole).load().shared.weight.clone()
    unused = "decoder.block.0.layer.1.EncDecAttention.relative_attention_bias.weight"
    extras = {"sentiment_head.weight": torch.ones(2), unused: torch.ones(32, 4)}
    edit_tensors(whole / "model.safetensors", lambda tensors: tensors.update(extras))
    assert torch.equal(Checkpoint(whole).load().shared.weight, expected)


@pytest.mark.parametrize("name", ["whole/model", "adapter/adapter_model"])
def test_nan_is_refused(whole, adapter, tmp_path, name):
    path = tmp_path / f"{name}.safetensors"
    edit_tensors(path, lambda tensors: tensors[min(tensors)][0].fill_(math.nan))
    with pytest.raises(AcosError, match="NaN or infinity, in .*decoder.block.0"):
        Checkpoint(path.parent).load()


def test_an_old_pickle_that_is_cut_short_is_named(whole):
    path = whole / "pytorch_model.bin"
    torch.save(load_file(whole / "model.safetensors"), path, _use_new_zipfile_serialization=False)
    (whole / "model.safetensors").unlink()
    assert Checkpoint.find(str(whole)).load().config.model_type == "t5"
    path.write_bytes(path.read_bytes()[:-1000])
    with pytest.raises(AcosError, match="pytorch_model.bin is damaged"):
        Checkpoint.find(str(whole)).load()


@pytest.mark.parametrize("is_flan", [False, True])
def test_only_the_original_t5_scales_its_outputs(whole, tmp_path, is_flan):
    """On the hub, Flan-T5 differs by `tie_word_embeddings` and an output layer of its own."""
    config = json.loads((whole / "config.json").read_bytes())
    del config["scale_decoder_outputs"], config["tie_word_embeddings"]
    head = load_file(whole / "model.safetensors")["shared.weight"].clone()
    if is_flan:
        config["tie_word_embeddings"], head = False, head.flip(0)
        edit_tensors(whole / "model.safetensors", lambda x: x.update({"lm_head.weight": head}))
    (whole / "config.json").write_text(json.dumps(config))
    model = Checkpoint(whole).load()
    model.save_pretrained(tmp_path / "saved")
    for loaded in (model, Checkpoint(tmp_path / "saved").load()):
        scale = Architecture.of(loaded.config).output_scale
        assert scale == (1 if is_flan else config["d_model"] ** -0.5)
        assert torch.equal(loaded.lm_head.weight, head)


def test_repeated_embeddings_are_one_parameter_and_different_ones_are_refused(whole):
    def repeat(tensors):
        tensors["encoder.embed_tokens.weight"] = tensors["shared.weight"].clone()

    edit_tensors(whole / "model.safetensors", repeat)
    model = Checkpoint(whole).load()
    assert model.encoder.embed_tokens.weight is model.shared.weight
    model.decoder.embed_tokens = torch.nn.Embedding(*model.shared.weight.shape)
    with pytest.raises(AcosError, match="decoder does not use the shared embeddings"):
        dissect(model)


def test_an_unknown_activation_is_named(whole, edit_json):
    edit_json(whole / "config.json", feed_forward_proj="mish", dense_act_fn="mish")
    with pytest.raises(AcosError, match="'mish'.*reference"):
        Architecture.of(Checkpoint(whole).load().config)
