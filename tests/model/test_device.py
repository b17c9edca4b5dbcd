"""Choosing a device, with a fake in the place of CUDA."""

import contextvars
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import spacy
import thinc
import torch
from spacy.vocab import Vocab
from thinc.api import use_ops

from spacy_acos import AcosError, AcosWarning
from spacy_acos.model import device as device_module
from spacy_acos.model.device import choose_device
from spacy_acos.model.required_device import requirement

pytestmark = pytest.mark.filterwarnings("error::spacy_acos.AcosWarning")


@pytest.fixture
def gpu(monkeypatch):
    """Two GPUs, on which nothing has been required yet. Set `error` to make their kernels fail."""
    state = SimpleNamespace(error=None, launches=0, is_forked=False)

    def ones(size, device):
        state.launches += 1
        if state.error:
            raise state.error
        return torch.zeros(size)

    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "_is_in_bad_fork", lambda: state.is_forked)
    monkeypatch.setattr(requirement, "device", None)
    monkeypatch.setattr(requirement, "is_uncertain", False)
    forget_gpus()
    yield state
    forget_gpus()


def forget_gpus():
    device_module._gpu_or_cpu.cache_clear()
    device_module._try_gpu.cache_clear()


def auto():
    return str(choose_device("auto"))


def in_a_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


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
    gpu.is_forked = True
    assert (auto(), gpu.launches) == ("cpu", 1)
    gpu.is_forked = False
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


def test_a_fork_cannot_use_its_parents_gpu(gpu):
    auto()
    gpu.is_forked = True
    with pytest.raises(AcosError, match="n_process=1"):
        auto()


def test_thincs_own_choices_require_nothing(gpu):
    in_a_thread(Vocab)
    contextvars.Context().run(Vocab)
    with use_ops("numpy"):
        pass
    assert auto() == in_a_thread(auto) == "cuda"


@pytest.mark.parametrize("run", [in_a_thread, lambda function: function()])
def test_require_cpu_holds_in_every_thread(gpu, run):
    run(spacy.require_cpu)
    in_a_thread(Vocab)
    assert auto() == in_a_thread(auto) == "cpu"
    assert gpu.launches == 0 and choose_device("cuda").type == "cuda"


def test_require_gpu_undoes_require_cpu_and_names_the_gpu(gpu, monkeypatch):
    for name in ("has_cupy", "has_gpu", "has_cupy_gpu", "has_torch_mps"):
        monkeypatch.setattr(thinc.util, name, True)
    monkeypatch.setattr(thinc.util, "set_active_gpu", lambda gpu_id: None)
    spacy.require_cpu()
    in_a_thread(lambda: spacy.require_gpu(1))
    assert auto() == "cuda:1"


_BEFORE_THE_IMPORT = """
import multiprocessing, sys, warnings
import spacy, torch

def scenario(code):
    exec(code, globals())
    import spacy_acos
    assert "spacy_acos.model.required_device" in sys.modules
    from spacy_acos.model.device import choose_device
    torch.cuda.is_available, torch.ones = lambda: True, lambda size, device: torch.zeros(size)
    with warnings.catch_warnings(record=True) as caught:
        print(choose_device("auto"), choose_device("auto"), len(caught), flush=True)

for code in sys.argv[1:]:
    process = multiprocessing.get_context("fork").Process(target=scenario, args=[code])
    process.start()
    process.join()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks, to import spaCy and torch only once")
def test_what_happened_before_the_import():
    expected = {
        "pass": "cuda cuda 0",
        "spacy.require_cpu()": "cpu cpu 1",
        "spacy.vocab.Vocab(); import gc; gc.collect()": "cpu cpu 1",
        "vocab = spacy.vocab.Vocab()": "cuda cuda 1",
    }
    command = [sys.executable, "-c", _BEFORE_THE_IMPORT, *expected]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.stdout.splitlines() == list(expected.values()), result.stderr
