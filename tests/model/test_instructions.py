import pytest
import torch

from spacy_acos.model.instructions import cpu_has


@pytest.mark.parametrize(("capabilities", "wanted"), [({"avx512_vnni": True}, True), ({}, False)])
def test_a_torch_with_a_public_list_needs_no_private_function(monkeypatch, capabilities, wanted):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities, raising=False)
    monkeypatch.delattr(torch.cpu, "_is_vnni_supported", raising=False)
    assert cpu_has("avx512_vnni") is wanted


def test_an_older_torch_is_asked_in_its_own_way(monkeypatch):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: True, raising=False)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False, raising=False)
    assert (cpu_has("avx512_vnni"), cpu_has("avx512_bf16")) == (True, False)
