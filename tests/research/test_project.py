import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent


def copy_project(folder, *names):
    for name in names:
        source, ignored = (
            ROOT / name,
            shutil.ignore_patterns("data", "general", "written", "__pycache__"),
        )
        if source.is_dir():
            shutil.copytree(source, folder / name, ignore=ignored)
        else:
            shutil.copy(source, folder)


def python(*arguments, **options):
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_smoke_workflow_learns(tmp_path):
    copy_project(tmp_path, "project.yml", "configs", "assets")
    assert "SCL OPIN" in python("-m", "weasel", "run", "smoke", cwd=tmp_path)
    assert json.loads((tmp_path / "metrics/smoke.json").read_bytes())["acos_f"] > 0.6
    assert python("-m", "weasel", "run", "smoke", cwd=tmp_path).count("nothing changed") == 3


def test_the_fit_step_leaves_a_model_and_nothing_to_resume(tmp_path):
    copy_project(tmp_path, "project.yml", "configs", "assets")
    python("-m", "weasel", "run", "smoke-convert", cwd=tmp_path)
    chosen = ["--vars.dataset", "smoke", "--vars.config", "smoke"]
    short = ["--vars.options", '"--training.max_steps 2 --corpora.dev.limit 1"']
    output = tmp_path / "training/smoke-smoke"
    python("-m", "weasel", "run", "fit", ".", *chosen, *short, cwd=tmp_path)
    assert {path.name for path in output.iterdir()} == {"model-best", "model-last"}


def test_the_package_step_builds_a_wheel_that_loads(tiny_model, tmp_path):
    copy_project(tmp_path, "project.yml")
    shutil.copytree(tiny_model, tmp_path / "training/restaurant-base/model-last")
    python("-m", "weasel", "run", "package", cwd=tmp_path)
    (wheel,) = tmp_path.glob("packages/en_acos-0.0.0/dist/*.whl")
    with ZipFile(wheel) as files:
        files.extractall(tmp_path / "site")
    metadata = (tmp_path / "site/en_acos-0.0.0.dist-info/METADATA").read_text("utf-8")
    assert "Requires-Dist: spacy_acos" in metadata.replace("spacy-acos", "spacy_acos")
    nlp = spacy.load(tmp_path / "site/en_acos/en_acos-0.0.0")
    assert [quad.aspect.text for quad in nlp("The soup was cold.")._.quads] == ["soup"]


def test_an_installed_wheel_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    copy_project(source, "spacy_acos", "setup.cfg", "pyproject.toml", "README.md", "LICENSE")
    python("-m", "pip", "install", "--no-deps", "--target", site, source)
    (tmp_path / "in.txt").write_text("The soup was cold.")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    code = """
import spacy_acos.cli.main as cli
print(cli.__file__, cli.run(["report", "in.txt"]))
"""
    assert python("-c", code, **options).split()[-2:] == [str(site / "spacy_acos/cli/main.py"), "0"]
    assert "soup" in (tmp_path / "report.html").read_text("utf-8")
    assert (site / "spacy_acos/bundled/MODEL_CARD.md").exists()
    assert (site / "spacy_acos/configs/base.cfg").exists()
