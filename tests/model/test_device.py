"""Choosing a device, with a fake in the place of CUDA."""

import contextvars
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import spacy
import thinc
import torch
from thinc.api import use_ops

from spacy_acos import AcosError, AcosWarning
from spacy_acos.model import device as device_module
from spacy_acos.model.device import choose_device, cpu_has

pytestmark = pytest.mark.filterwarnings("error::spacy_acos.AcosWarning")


@pytest.fixture
def gpu(monkeypatch):
    """Two GPUs. Set `error` to make their kernels fail."""
    state = SimpleNamespace(error=None, launches=0)

    def ones(size, device):
        state.launches += 1
        if state.error:
            raise state.error
        return torch.zeros(size)

    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    forget_gpus()
    yield state
    forget_gpus()


def forget_gpus():
    device_module._gpu_or_cpu.cache_clear()
    device_module._try_gpu.cache_clear()


def auto():
    return str(choose_device("auto"))


def test_a_gpu_is_taken_and_tried_once(gpu):
    assert [auto(), auto(), str(choose_device("cuda"))] == ["cuda"] * 3
    assert choose_device("cpu").type == "cpu"
    assert gpu.launches == 1


def test_with_no_gpu(gpu, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert auto() == "cpu"
    with pytest.raises(AcosError, match="sees no GPU"):
        choose_device("cuda")


def test_a_gpu_without_kernels_is_one_warning_or_an_error(gpu):
    gpu.error = RuntimeError("CUDA error: no kernel image is available\nCUDA kernel errors might…")
    with pytest.warns(AcosWarning, match="no kernel image is available.*CPU instead"):
        assert auto() == "cpu"
    assert (auto(), gpu.launches) == ("cpu", 1)
    with pytest.raises(AcosError, match="no kernel image"):
        choose_device("cuda")
    gpu.error = None
    assert choose_device("cuda").type == "cuda"


@pytest.mark.parametrize("setting", ["cuda:2", "cuda:7", "cuda:256"])
def test_an_index_is_checked_against_the_count(gpu, setting):
    assert choose_device("cuda:1").index == 1
    with pytest.raises(AcosError, match='last GPU that torch sees is "cuda:1"'):
        choose_device(setting)


@pytest.mark.parametrize("setting", ["gpu", "mps", "", "cuda:", "cuda:-1", "cuda:01", "cuda:²"])
def test_a_bad_setting_names_the_good_ones(gpu, setting):
    with pytest.raises(AcosError, match="cuda:N"):
        choose_device(setting)


def test_a_fork_cannot_use_its_parents_gpu(gpu, monkeypatch):
    auto()
    monkeypatch.setattr(os, "getpid", os.getppid)
    with pytest.raises(AcosError, match="n_process=1"):
        auto()


def new_pipelines_device():
    return spacy.blank("xx").add_pipe("acos_generator").settings.model.device


def test_thincs_own_choices_require_nothing():
    with use_ops("numpy"):
        pass
    with ThreadPoolExecutor(1) as pool:
        assert new_pipelines_device() == pool.submit(new_pipelines_device).result() == "auto"


def test_auto_follows_what_spacy_was_told_last(gpu, monkeypatch):
    for name in ("has_cupy", "has_gpu", "has_cupy_gpu", "has_torch_mps"):
        monkeypatch.setattr(thinc.util, name, True)

    def set_active_gpu(gpu_id):
        monkeypatch.setattr(torch.cuda, "current_device", lambda: gpu_id)

    monkeypatch.setattr(thinc.util, "set_active_gpu", set_active_gpu)
    nlp = spacy.blank("xx")

    def device_after(*calls):
        for call in calls:
            call()
        return nlp.create_pipe("acos_generator").settings.model.device

    def run(*calls):
        # In a copy of the context, so that thinc's ops stay as they were for other tests.
        return contextvars.copy_context().run(device_after, *calls)

    assert run(spacy.require_cpu) == "cpu"
    assert run(spacy.require_cpu, lambda: spacy.require_gpu(1)) == "cuda:1"
    assert run(spacy.require_gpu, spacy.require_cpu) == "cpu"


@pytest.mark.slow
@pytest.mark.parametrize(("first", "expected"), [("pass", "auto"), ("spacy.require_cpu()", "cpu")])
def test_a_program_that_never_imports_the_package(first, expected):
    made = 'spacy.blank("xx").add_pipe("acos_generator")'
    code = f"import spacy; {first}; print({made}.settings.model.device)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == expected, result.stderr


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
