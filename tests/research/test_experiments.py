import hashlib
import sys
from pathlib import Path

import pytest
import srsly
from spacy.util import load_config

from research import datasets, experiments, runs
from research.methods import CONFIGS, METHODS, Scale, overrides_for, recipe
from research.published import TABLES
from spacy_acos import AcosError
from spacy_acos.formats import create_format
from spacy_acos.training.hyperparameters import TrainingSettings


def configured(method, dataset="restaurant"):
    path = CONFIGS / f"{METHODS[method].config}.cfg"
    return load_config(path, overrides=overrides_for(method, dataset))


def test_each_method_is_a_different_valid_config():
    blocks = [configured(name)["initialize"]["components"]["acos_generator"] for name in METHODS]
    assert all(create_format(block["format"]) for block in blocks)
    assert len(set(map(str, blocks))) == len(METHODS)


def test_the_papers_settings():
    block = configured("no-aspect-scl", "laptop-l1")["initialize"]["components"]["acos_generator"]
    settings = TrainingSettings(**block)
    assert (settings.loss_weights, settings.temperature) == ((1, 0.005, 0, 0.005), 0.25)
    assert configured("gas-annotation", "tasd-rest15")["training"]["max_epochs"] == 30


@pytest.mark.parametrize("name", TABLES)
def test_a_table_with_no_runs_says_so(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not run" in experiments.render_table(TABLES[name], Scale())


def test_a_batch_size_reaches_the_schedule_and_keeps_its_runs_apart():
    scale = Scale(lora=True, batch_size=32)
    name, overrides = recipe("gen-scl-nat", "restaurant", scale)
    training = load_config(CONFIGS / f"{name}.cfg", overrides, interpolate=True)["training"]
    assert training["batcher"]["size"] == training["optimizer"]["learn_rate"]["batch_size"] == 32
    assert scale.name == "lora_batch-32"


def test_finished_runs_are_skipped_and_compared(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for method, scores in {
        "paraphrase": (0.58, 0.59, 0.60),
        "gen-scl-nat": (0.60, 0.61, 0.62),
    }.items():
        for seed, score in enumerate(scores):
            path = runs.result_path(Scale(), "restaurant", method, seed)
            runs.save_result(path, {"none": {"acos_f": score}})
    monkeypatch.setattr(
        sys, "argv", ["x", "scl-2", "--datasets", "restaurant", "--seeds", "0", "2"]
    )
    experiments.main()
    # t = 2 / sqrt(2 / 3), with 4 degrees of freedom.
    assert "| 61.0 ± 1.0 (n=3), p=0.035 [62.62] | not run [45.16]" in capsys.readouterr().out


def test_fetching_checks_the_checksum(tmp_path, monkeypatch):
    names = [d.pattern.format(split) for d in datasets.DATASETS.values() for split in d.splits]
    assert {datasets.DATA / name for name in names} <= set(datasets._assets())
    for listed in srsly.read_yaml(CONFIGS.parent / "project.yml")["assets"]:
        pinned = datasets._assets()[Path(listed["dest"])]
        assert (listed["url"], listed["checksum"]) == (pinned["url"], pinned["md5"])
    monkeypatch.chdir(tmp_path)
    asset = {"md5": hashlib.md5(b"right").hexdigest()}
    monkeypatch.setattr(datasets, "_assets", lambda: {datasets.DATA / "a.txt": asset})
    Path("a.txt").write_bytes(b"wrong")
    with pytest.raises(AcosError, match="checksum"):
        datasets.fetch("a.txt", copies=".")
    Path("a.txt").write_bytes(b"right")
    datasets.fetch("a.txt", copies=".").write_bytes(b"spoiled later")
    assert datasets.fetch("a.txt", copies=".").read_bytes() == b"right"
