from functools import cache

import pytest
import torch

from spacy_acos import AcosWarning
from spacy_acos.model import int8
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.generation import Search
from spacy_acos.model.t5.engine_choice import create_engine

pytestmark = [
    pytest.mark.skipif(not int8.is_x86(), reason="int8 needs x86"),
    pytest.mark.filterwarnings("error::spacy_acos.AcosWarning"),
]


@pytest.fixture(autouse=True)
def untried_kernels(monkeypatch):
    # So that both kernels run on any x86.
    monkeypatch.setattr(int8, "cpu_has", lambda instructions: False)
    for name in ("find_fault", "_has_fbgemm"):
        monkeypatch.setattr(int8, name, cache(getattr(int8, name).__wrapped__))


def generate(folder, engine):
    engine = create_engine(engine, Checkpoint(folder), torch.device("cpu"))
    return engine.generate([[7, 9, 1]], Search(1, 3, end_token=1, no_opinion_token=5))


def fail(*arguments):
    raise RuntimeError("could not create a primitive")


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


@pytest.mark.parametrize("few_rows", [True, False])
def test_inputs_round_to_the_nearest_step_and_the_bias_is_added(few_rows):
    identity = torch.eye(4, dtype=torch.int8)
    linear = int8.Int8Linear(identity, torch.ones(4), signed=True, few_rows=few_rows)
    found = linear(torch.tensor([[-254, 253.2, -3.2, 0.8]]), torch.full((4,), 0.5))
    assert found[0].tolist() == pytest.approx([-253.5, 254.5, -3.5, 0.5])


@pytest.mark.parametrize("few_rows", [True, False])
def test_an_activations_dip_stands_for_its_negative_side(few_rows):
    identity = torch.eye(3, dtype=torch.int8)
    linear = int8.Int8Linear(identity, torch.ones(3), signed=True, few_rows=few_rows)
    x = torch.tensor([[-0.17, 0.01, -0.1], [-0.17, 1.0, 0.5]])
    torch.testing.assert_close(linear(x.clone(), dip=0.17), linear(x))


@pytest.mark.parametrize(
    ("name", "operation", "message"),
    [
        ("qlinear_prepack", None, "TypeError"),
        ("qlinear_pointwise", fail, "could not create a primitive"),
        ("qlinear_pointwise", lambda *arguments: torch.zeros(8, 24), "came out wrong"),
    ],
)
def test_without_onednn_auto_is_fp32_and_says_so(tiny_t5, monkeypatch, name, operation, message):
    monkeypatch.setattr(torch.ops.onednn, name, operation)
    with pytest.warns(AcosWarning, match=f"{message}.*fp32"):
        found = generate(tiny_t5, "auto")
    assert found == generate(tiny_t5, "fp32")


def test_without_fbgemm_onednn_takes_over_and_says_so(tiny_t5, monkeypatch):
    monkeypatch.delattr(torch, "_make_per_channel_quantized_tensor")
    with pytest.warns(AcosWarning, match="_make_per_channel_quantized_tensor.*oneDNN") as caught:
        (found,) = generate(tiny_t5, "auto")
    (exact,) = generate(tiny_t5, "fp32")
    assert len(caught) == 1 and found != exact
    assert found.no_opinion_probability == pytest.approx(exact.no_opinion_probability, rel=0.15)


def test_other_processors_use_fp32_with_no_warning(tiny_t5, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    assert generate(tiny_t5, "auto") == generate(tiny_t5, "fp32")


def test_onednn_meets_few_shapes_and_little_padding():
    sizes = {rows: int8._usual_size(rows) for rows in range(1, 4097)}
    assert len(set(sizes.values())) <= 96
    assert all(rows <= size < max(rows + 8, rows * 1.07) for rows, size in sizes.items())
