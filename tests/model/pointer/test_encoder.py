import re

import pytest
import torch
from torch.backends import mkldnn
from transformers import BertConfig, BertModel

from spacy_acos.model.pointer.encoder import Encoder, _gelu_in_place, gelu


def test_attention_with_padding_is_that_without(tmp_path):
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=9, num_hidden_layers=1, **sizes)).save_pretrained(tmp_path)
    encoder, lengths = Encoder(tmp_path), [3, 3, 5, 2]
    qkv, is_real = torch.randn(13, 48), torch.arange(5) < torch.tensor(lengths)[:, None]
    torch.testing.assert_close(encoder._padded(is_real)(qkv), encoder._run_by_run(lengths)(qkv))


@pytest.mark.skipif(not mkldnn.is_available(), reason="this torch has no oneDNN")
def test_gelu_leaves_few_kernels_in_onednn(capfd):
    with mkldnn.verbose(mkldnn.VERBOSE_ON):
        for rows in range(1, 600, 7):
            x = torch.randn(rows, 24)
            torch.testing.assert_close(_gelu_in_place(x.clone()), gelu(x))
    shapes = set(re.findall(r",(\d+x24),", capfd.readouterr().out))
    assert 0 < len(shapes) <= 14
