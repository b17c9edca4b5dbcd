"""Recording and its failures, with fakes in the place of CUDA's streams and graphs."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest
import torch

from spacy_acos import AcosWarning
from spacy_acos.model.t5.graphs import Graphs


@pytest.fixture
def cuda(monkeypatch):
    """Logs the calls to `step`, `empty_cache` and `graph`, in their order."""
    cuda = Mock()
    monkeypatch.setattr(torch.cuda, "Stream", Mock())
    monkeypatch.setattr(torch.cuda, "current_stream", Mock())
    monkeypatch.setattr(torch.cuda, "stream", nullcontext)
    monkeypatch.setattr(torch.cuda, "CUDAGraph", lambda: cuda.graph)
    monkeypatch.setattr(torch.cuda, "empty_cache", cuda.empty_cache)
    return cuda


@pytest.fixture
def graphs(cuda):
    return Graphs(torch.device("cuda"))


def calls_of_a_run(graphs, cuda):
    cuda.reset_mock(side_effect=True)
    graphs.run("key", cuda.step)
    return [call[0].removeprefix("graph.") for call in cuda.mock_calls]


def test_the_cache_is_emptied_between_warming_up_and_recording(graphs, cuda):
    expected = ["step", "empty_cache", "capture_begin", "step", "capture_end"]
    assert calls_of_a_run(graphs, cuda) == expected
    assert calls_of_a_run(graphs, cuda) == ["replay"]


@pytest.mark.parametrize(
    ("in_the_step", "at_the_end"),
    [
        (torch.OutOfMemoryError(), None),
        (torch.OutOfMemoryError(), RuntimeError("failed due to a previous error during capture")),
        (None, RuntimeError("CUDA error: out of memory")),
    ],
)
def test_out_of_memory_is_raised_and_recording_goes_on(graphs, cuda, in_the_step, at_the_end):
    cuda.step.side_effect, cuda.graph.capture_end.side_effect = [None, in_the_step], at_the_end
    with pytest.raises(torch.OutOfMemoryError):
        graphs.run("key", cuda.step)
    assert "capture_begin" in calls_of_a_run(graphs, cuda)


def test_another_failure_ends_recording_with_a_warning(graphs, cuda):
    cuda.step.side_effect = [None, RuntimeError("operation not permitted when capturing")]
    with pytest.warns(AcosWarning, match="not permitted"):
        graphs.run("key", cuda.step)
    assert calls_of_a_run(graphs, cuda) == ["step"]
