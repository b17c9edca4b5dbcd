import shlex
from pathlib import Path

import pytest
import spacy

from spacy_acos.cli.main import run
from spacy_acos.training import resuming
from spacy_acos.training import run as tuning
from spacy_acos.training.trainer import Trainer

pytestmark = pytest.mark.filterwarnings("ignore::spacy_acos.AcosWarning")


@pytest.fixture
def train(tiny_model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [f"Saddle {i} was cold.,Saddle,SEAT,cold,negative" for i in range(12)]
    rows += ["We came by bus.,,,,"]
    Path("labels.csv").write_text("\n".join(["text,aspect,category,opinion,sentiment", *rows]))

    def command(options, code=0):
        found = run(["train", "labels.csv", "--model", str(tiny_model), *shlex.split(options)])
        output = capsys.readouterr()
        assert found == code, output.err
        return output

    return command


@pytest.mark.slow
def test_a_killed_run_goes_on_and_ends_as_an_unbroken_one(train, monkeypatch, kill_at_step):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(tuning, "LEAST_QUADS_TO_CALIBRATE", 2)
    options = "--domain 'e-bikes' --epochs 3 --device cpu"
    whole = train(f"{options} -o whole")
    assert "all together" in whole.out and "are calibrated" in whole.out and "left." in whole.err
    kill_at_step(Trainer, 4)
    assert "same command again" in train(f"{options} -o '$[x]'", 130).err
    assert "Going on from step 3 of 6" in train(f"{options} -o '$[x]'").err
    assert sorted(path.name for path in Path().iterdir()) == ["$[x]", "labels.csv", "whole"]
    files = [Path(x, "acos_generator/model/model.safetensors") for x in ("whole", "$[x]")]
    assert files[0].read_bytes() == files[1].read_bytes()
    nlp = spacy.load("whole")
    component = nlp.get_pipe("acos_generator")
    assert (component.domains, component.labels) == (("e-bikes",), ("SEAT",))
    assert "greedy" in component.loaded_model.spec.calibration
    assert nlp("Saddle was cold.")._.acos_domain == "e-bikes"
    assert component.settings.model.device == "auto" and "resume" not in nlp.config.to_str()
    assert "Pass --overwrite" in train(f"{options} -o whole", 2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o . --overwrite", "holds something other than a trained model"),
        ("-o labels.csv --overwrite", "holds something other than a trained model"),
        ("-o model --domain auto", "cannot be a domain's name"),
        ("-o labels.csv/model", "labels.csv"),
    ],
)
def test_refusals_come_before_any_training(train, options, message):
    error = train(options, 2).err
    assert message in error.splitlines()[-1] and "Training for" not in error
    assert [path.name for path in Path().iterdir()] == ["labels.csv"]
