from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from spacy_acos import AcosWarning
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.t5 import int8
from spacy_acos.model.t5.weights import cached_int8_network

pytestmark = pytest.mark.skipif(not int8.is_available(), reason="int8 needs x86")


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("few_rows", [True, False])
def test_int8_is_close_and_blind_to_other_rows(signed, few_rows):
    torch.manual_seed(0)
    weight, x = torch.randn(96, 256), torch.randn(70, 256) * torch.logspace(-2, 4, 70)[:, None]
    x = x if signed else x.relu()
    levels, scale = int8.quantize(weight)
    linear = int8.Int8Linear(levels, scale, signed=signed, few_rows=few_rows)
    exact = x @ weight.T
    assert ((linear(x) - exact).norm(dim=1) / exact.norm(dim=1)).max() < 0.03
    assert torch.equal(linear(x)[3:4], linear(x[3:4]))


def test_two_starts_convert_once_and_new_weights_get_a_new_entry(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_ACOS_CACHE", str(tmp_path))
    loads, load = [], Checkpoint.load
    monkeypatch.setattr(Checkpoint, "load", lambda self: loads.append(1) or load(self))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(cached_int8_network, [Checkpoint(tiny_t5), Checkpoint(tiny_t5)])
    assert len(loads) == 1 and first.architecture == second.architecture
    model, changed = load(Checkpoint(tiny_t5)), Checkpoint.temporary()
    model.shared.weight.data += 1
    model.save_pretrained(changed.folder)
    assert torch.equal(cached_int8_network(changed).tensors["head"], model.shared.weight)
    assert len(list(tmp_path.glob("*.safetensors"))) == 2


def test_a_cache_that_cannot_be_written_is_a_warning(tiny_t5, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SPACY_ACOS_CACHE", str(tmp_path / "file/cache"))
    with pytest.warns(AcosWarning, match="SPACY_ACOS_CACHE"):
        assert cached_int8_network(Checkpoint(tiny_t5)).architecture.width == 64
