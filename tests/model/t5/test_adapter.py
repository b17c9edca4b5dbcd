import pytest
import torch

from spacy_acos import AcosError
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.t5.weights import float_network


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("use_dora", True, "use_dora"),
        ("rank_pattern", {"q": 4}, "rank_pattern"),
        ("alpha_pattern", {"q": 4}, "alpha_pattern"),
        ("lora_bias", True, "lora_bias"),
        ("modules_to_save", ["lm_head"], "modules_to_save"),
        ("trainable_token_indices", [7], "trainable_token_indices"),
        ("layer_replication", [[0, 2], [1, 2]], "layer_replication"),
        ("use_a_later_variant", True, "use_a_later_variant"),
        ("init_lora_weights", "pissa", "init_lora_weights='pissa'"),
        ("peft_type", "PREFIX_TUNING", "PREFIX_TUNING"),
    ],
)
def test_other_variants_are_refused(adapter, edit_json, option, value, message):
    edit_json(adapter / "adapter_config.json", **{option: value})
    with pytest.raises(AcosError, match=message):
        Checkpoint.find(str(adapter))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("module", ["lm_head", "relative_attention_bias"])
def test_an_adapter_of_more_than_the_projections_is_refused(make_adapter, module):
    folder = make_adapter(target_modules=["q", module])
    with pytest.raises(AcosError, match=f"(?s)more than the projections.*{module}"):
        Checkpoint.find(str(folder)).load(keep_adapter=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"target_modules": ["q", "v"]}, "(?s)does not fit.*wo.lora_A"),
        ({"target_modules": ["q", "k", "v", "wo"]}, "(?s)does not fit.*k.lora_A"),
        ({"r": 3}, "could not be loaded.*size mismatch"),
    ],
)
def test_tensors_must_fit_the_config(adapter, edit_json, fields, message):
    edit_json(adapter / "adapter_config.json", **fields)
    with pytest.raises(AcosError, match=message):
        Checkpoint.find(str(adapter)).load()


def test_accepted_options_give_what_peft_gives(make_adapter):
    folder = make_adapter(use_rslora=True, lora_alpha=3, layers_to_transform=[1], lora_dropout=0.1)
    checkpoint, tokens = Checkpoint.find(str(folder)), torch.tensor([[5, 9, 7, 1]])
    adapted = checkpoint.load(keep_adapter=True).eval().get_base_model()
    expected = adapted.encoder(tokens).last_hidden_state
    assert not torch.allclose(checkpoint.base.load().encoder(tokens).last_hidden_state, expected)
    for model in (adapted, checkpoint.load()):
        network = float_network(model, torch.device("cpu"), torch.float32)
        found = network.encode(tokens, network.position_bias("encoder", 4))
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
