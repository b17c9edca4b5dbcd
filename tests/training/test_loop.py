from itertools import count

import pytest
import torch

from spacy_acos import AcosError
from spacy_acos.training import loop, resuming
from spacy_acos.training.schedule import linear_rates
from spacy_acos.training.stepping import Stepper


class Line(Stepper):
    def __init__(self):
        torch.manual_seed(0)
        self.weights = torch.nn.Linear(4, 1)
        super().__init__({1.0: list(self.weights.parameters())}, torch.device("cpu"))

    def accumulate(self, examples, dropout):
        inputs = torch.nn.functional.dropout(torch.tensor(examples), dropout)
        loss = (self.weights(inputs) - 1).square().mean()
        loss.backward()
        self._accumulated += 1
        return {"loss": loss.item()}


def train(path, steps=6, shift=0.0):
    line, log = Line(), []
    batches = ([[step + shift, 1.0, 2.0, 3.0]] for step in range(steps))
    settings = {"dropout": 0.5, "adam": {"grad_clip": 1.0}, "resume_file": path, "log": log.append}
    loop.take_steps(line, batches, linear_rates(0.1, steps, 0.3), **settings)
    return line.weights.weight.tolist(), log


def test_a_killed_run_ends_as_an_unbroken_one_and_no_other_takes_its_state(
    tmp_path, monkeypatch, kill_at_step
):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    path, (unbroken, _) = tmp_path / "resume.pt", train(None)
    assert unbroken != Line().weights.weight.tolist()
    kill_at_step(Line, 4)
    with pytest.raises(KeyboardInterrupt):
        train(path)
    for other in ({"steps": 2}, {"shift": 0.5}):
        with pytest.raises(AcosError, match="other data"):
            train(path, **other)
    resumed, log = train(path)
    assert resumed == unbroken and log[0] == "Going on from step 3 of 6."


def test_the_estimate_comes_early_and_leaves_out_the_steps_that_were_passed_over(monkeypatch):
    monkeypatch.setattr(loop, "monotonic", count(step=12).__next__)
    log = []
    progress = loop.Progress(1000, log.append)
    for _ in range(700):
        progress.advance(500, {})
    assert log[1:] == [
        "Step 504 of 1,000, about 99 minutes left.",
        "Step 600 of 1,000, about 80 minutes left.",
        "Step 700 of 1,000, about 60 minutes left.",
    ]
