from io import StringIO
from itertools import count

import pytest
import spacy
import srsly
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from research.configs import BASE
from spacy_acos.corpus.docs import read_examples, write_docs
from spacy_acos.training import logger, loop, resuming

pytestmark = pytest.mark.filterwarnings("ignore::spacy_acos.AcosWarning")


@pytest.fixture
def run(tiny_t5, gold, tmp_path):
    docs = [gold("The soup was cold.", ("soup", "FOOD", "cold", "negative")), gold("By bus.")]
    write_docs(docs, tmp_path / "data.spacy")

    def run(epochs, **more):
        overrides = {
            "paths.train": str(tmp_path / "data.spacy"),
            "paths.dev": str(tmp_path / "data.spacy"),
            "components.acos_generator.model": str(tiny_t5),
            "initialize.components.acos_generator.lora_rank": 0,
            "initialize.components.acos_generator.max_target_length": 48,
            "training.dropout": 0.0,
            "training.max_epochs": epochs,
            "training.optimizer.learn_rate.learn_rate": 0.01,
        }
        log = StringIO()
        train(init_nlp(load_config(BASE, overrides | more)), tmp_path, stdout=log, stderr=log)
        return log.getvalue()

    return run


@pytest.mark.slow
def test_the_last_step_is_scored_and_can_be_the_best(run, tmp_path):
    (last,) = (line.split() for line in run(90).splitlines() if line.split()[0] == "last")
    assert last == ["last", "89", "100.00", "100.00", "100.00"]
    for name in ("model-best", "model-last"):
        assert srsly.read_json(tmp_path / name / "meta.json")["performance"]["acos_f"] == 1
    best = spacy.load(tmp_path / "model-best")
    assert best.evaluate(list(read_examples(tmp_path / "data.spacy", best)))["acos_f"] == 1


def test_a_last_step_that_spacy_scored_is_not_scored_again(run):
    assert " last " not in run(3, **{"training.eval_frequency": 2})


def test_an_interrupted_run_stops_without_scoring(run, monkeypatch):
    steps = count()

    def interrupt(progress, *_):
        if next(steps):
            raise KeyboardInterrupt

    monkeypatch.setattr(loop.Progress, "advance", interrupt)
    monkeypatch.setattr(logger._Log, "_score_last_step", pytest.fail)
    with pytest.raises(KeyboardInterrupt):
        run(3)


def test_the_time_left_is_logged(run, monkeypatch):
    monkeypatch.setattr(loop, "monotonic", count(step=60).__next__)
    assert "Step 2 of 7, about 5 minutes left." in run(7).splitlines()


@pytest.mark.slow
def test_a_resumed_run_logs_the_losses_of_its_own_steps(run, tmp_path, monkeypatch):
    def losses(steps, frequency, **more):
        log = run(8, **{"training.max_steps": steps, "training.eval_frequency": frequency}, **more)
        rows = (line.split() for line in log.splitlines())
        return {int(row[1]): float(row[2]) for row in rows if row[0].isdigit()}

    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    resumable = {"initialize.components.acos_generator.resume_file": str(tmp_path / "resume.pt")}
    unbroken = losses(6, 1)
    assert max(losses(4, 1, **resumable)) == 4
    assert losses(6, 3, **resumable) == {
        6: pytest.approx((unbroken[5] + unbroken[6]) / 2, abs=1e-3)
    }
