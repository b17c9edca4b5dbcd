"""The research commands from end to end, with a tiny model on the project's own sample."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from research import experiments, new_domain, prepare, scoring, tsne
from research.methods import CONFIGS
from spacy_acos import AcosError
from spacy_acos.corpus.reading import read_records
from spacy_acos.model.t5.fast_engine import FastEngine

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::spacy_acos.AcosWarning")]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def load(name, split, copies=""):
        records, faults = read_records(CONFIGS.parent / "assets/smoke/train.csv")
        return records[: 2 if split == "dev" else None], faults

    def run(module, *arguments):
        monkeypatch.setattr(sys, "argv", ["x", *map(str, arguments)])
        module.main()
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    for module in (prepare, tsne, new_domain):
        monkeypatch.setattr(module, "load", load)
    return run


def test_tsne_draws_its_figure_and_fills_two_cells_of_table_4(run, tiny_t5):
    scale = ["--model", tiny_t5, "--epochs", 12, "--learn-rate", 0.01]
    first = run(tsne, *scale)
    assert Path("metrics/tsne.png").read_bytes().startswith(b"\x89PNG")
    table = run(experiments, "scl-4", *scale, "--seeds")
    filled = [line.split(" | ")[0] for line in table.splitlines() if "(n=1)" in line]
    assert filled == ["| GEN-SCL-NAT", "| − All SCL"]
    shutil.rmtree("training")
    again = run(tsne, *scale)
    assert "Training" not in again and "| without SCL |" in again and first.endswith(again)


def test_sharing_targets_saves_a_third_of_the_searches_and_changes_no_score(
    run, tiny_t5, monkeypatch
):
    scale = ["--model", tiny_t5, "--epochs", 12, "--learn-rate", 0.01]
    cell = ["scl-4", *scale, "--datasets", "restaurant", "--seeds", 0, "--methods", "no-scl"]
    searches, generate = [], FastEngine.generate
    monkeypatch.setattr(FastEngine, "generate", lambda *a: searches.append(a) or generate(*a))

    def score():
        searches.clear()
        run(experiments, *cell, "--keep")
        (result,) = Path("metrics").rglob("0.json")
        scores = json.loads(result.read_bytes())
        result.unlink()
        return scores, len(searches)

    score()
    shared = score()
    monkeypatch.setattr(scoring, "_RememberingEngine", lambda engine: engine)
    scores, unshared = score()
    assert (shared, unshared) == ((scores, 2), 3)


def test_new_domain_reports_the_run_that_it_saved(run, tiny_t5):
    table = run(new_domain, "--model", tiny_t5, "--sizes", 12, "--epochs", 1, "--limit", 1)
    (result,) = Path("metrics/new-domain").rglob("0.json")
    score = json.loads(result.read_bytes())["scores"]["acos_f"]
    assert f"| 12 | {100 * score:.1f} (n=1) |" in table


@pytest.mark.parametrize(
    ("option", "offered"), [("--datasets", "aste-rest15"), ("--methods", "gas-extraction")]
)
def test_a_name_outside_the_table_lists_those_in_it(run, option, offered):
    with pytest.raises(AcosError, match=f"no rest15. It has: .*{offered}"):
        run(experiments, "gas-3", option, "rest15")


def test_a_kept_model_is_not_trained_again_and_another_is_removed(run, tiny_t5):
    scale = ["--model", tiny_t5, "--epochs", 1, "--lora"]
    cell = ["scl-4", *scale, "--datasets", "restaurant", "--seeds", 0, "--methods"]
    assert "Training no-scl" in run(experiments, *cell, "no-scl", "--keep")
    assert "Training" not in run(tsne, *scale, "--methods", "no-scl")
    run(experiments, *cell, "gen-scl-nat")
    assert [path.parent.parent.name for path in Path("training").rglob("model-last")] == ["no-scl"]
