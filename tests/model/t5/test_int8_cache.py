import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from spacy_acos import AcosWarning
from spacy_acos.model import int8
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.t5 import int8_cache
from spacy_acos.model.t5.int8_cache import cached_int8_network

pytestmark = pytest.mark.skipif(not int8.is_x86(), reason="int8 needs x86")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_ACOS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def loads(monkeypatch):
    calls, load = [], Checkpoint.load
    monkeypatch.setattr(Checkpoint, "load", lambda self: calls.append(self) or load(self))
    return calls


def encode(folder):
    network = cached_int8_network(Checkpoint(folder))
    return network.encode(torch.tensor([[7, 9, 1]]), network.position_bias("encoder", 3))


def test_two_starts_convert_once(tiny_t5, cache, loads):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(encode, [tiny_t5] * 2)
    assert len(loads) == 1 and torch.equal(first, second)
    (weights,), (checksums,) = cache.glob("*.safetensors"), cache.glob("*.sfv")
    assert weights.stat().st_mode == checksums.stat().st_mode


def test_new_weights_get_a_new_entry(whole, cache):
    before, model = encode(whole), Checkpoint(whole).load()
    model.shared.weight.data += 1
    model.save_pretrained(whole)
    assert not torch.equal(encode(whole), before)
    assert len(list(cache.glob("*.safetensors"))) == 2


def test_a_damaged_entry_is_made_again(tiny_t5, cache, loads):
    expected = encode(tiny_t5)
    (weights,), (checksums,) = cache.glob("*.safetensors"), cache.glob("*.sfv")
    content = weights.read_bytes()
    damages = [
        (weights, content[:-100]),
        (weights, content[:-9000] + bytes(4096) + content[-4904:]),
        (weights, content.replace(b"1e-06", b"1e-01")),
        (checksums, b"\xff"),
    ]
    for path, spoiled in damages:
        path.write_bytes(spoiled)
        assert torch.equal(encode(tiny_t5), expected) and weights.read_bytes() == content
    encode(tiny_t5)
    assert len(loads) == 1 + len(damages)


def test_a_cache_that_cannot_be_made_is_a_warning(tiny_t5, cache):
    cache.touch()
    with pytest.warns(AcosWarning, match="SPACY_ACOS_CACHE"):
        unstored = encode(tiny_t5)
    cache.unlink()
    assert torch.equal(encode(tiny_t5), unstored)


def test_a_full_disk_is_a_warning_and_leaves_no_scrap(tiny_t5, cache, loads, monkeypatch):
    def fill_up(tensors, path, metadata):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(int8_cache, "save_file", fill_up)
    with pytest.warns(AcosWarning, match="No space left"):
        assert encode(tiny_t5).isfinite().all()
    assert len(loads) == 1 and not list(cache.glob("*.safetensors"))
