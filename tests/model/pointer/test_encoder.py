import pytest
import torch
import torch.nn.functional as F
from torch.backends import mkldnn
from transformers import BertConfig, BertModel

from spacy_acos.model.pointer.encoder import Encoder, gelu


def test_attention_with_padding_is_that_without(tmp_path):
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=9, num_hidden_layers=1, **sizes)).save_pretrained(tmp_path)
    encoder, lengths = Encoder(tmp_path), [3, 3, 5, 2]
    qkv, is_real = torch.randn(13, 48), torch.arange(5) < torch.tensor(lengths)[:, None]
    torch.testing.assert_close(encoder._padded(is_real)(qkv), encoder._run_by_run(lengths)(qkv))


@pytest.mark.skipif(not mkldnn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize("in_place", [False, True])
def test_gelu_leaves_no_kernel_in_onednn(in_place, capfd):
    x = torch.randn(7, 24)
    with mkldnn.verbose(mkldnn.VERBOSE_ON):
        found = gelu(x.clone(), in_place=in_place)
    assert "eltwise" not in capfd.readouterr().out
    torch.testing.assert_close(found, F.gelu(x))
