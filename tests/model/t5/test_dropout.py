import pytest
import torch

from spacy_acos.model.t5.dropout import drop


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_it_drops_its_share_and_keeps_the_mean(dtype):
    dropped = drop(torch.ones(500, 400, dtype=dtype), 0.25)
    assert dropped.dtype == dtype
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert dropped.float().mean() == pytest.approx(1, abs=0.01)


def test_masks_differ_and_follow_the_seed():
    def two_masks():
        torch.manual_seed(3)
        return [drop(torch.ones(1000), 0.375).tolist() for _ in range(2)]

    first, second = two_masks()
    assert first != second
    assert two_masks() == [first, second]


def test_the_gradient_goes_through_what_was_kept():
    x = torch.ones(1000, requires_grad=True)
    dropped = drop(x, 0.5)
    dropped.sum().backward()
    assert torch.equal(x.grad, dropped)
