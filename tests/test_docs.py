"""The manual's links lead somewhere, its examples run, and it names every setting and flag."""

import re
from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path

import pytest

from spacy_acos.cli import convert, download, evaluate, extract, report, train
from spacy_acos.pipeline.settings import Settings
from spacy_acos.training.hyperparameters import TrainingSettings

ROOT = Path(__file__).parents[1]
MANUAL = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "spacy_acos/bundled/MODEL_CARD.md",
]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def examples(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)


def words():
    return set(re.findall(r"[\w-]+", " ".join(page.read_text("utf-8") for page in MANUAL)))


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_setting_is_named():
    settings = {*Settings().to_config(), *(field.name for field in fields(TrainingSettings))}
    assert settings - words() == set()


@pytest.mark.parametrize("command", [convert, download, evaluate, extract, report, train])
def test_every_flag_is_named(command):
    parser = ArgumentParser()
    command.add_arguments(parser)
    assert set(re.findall(r"--[\w-]+", parser.format_usage())) - words() == set()


@pytest.mark.slow
def test_the_python_examples_run_in_their_order():
    names = {}
    for name in ("docs/python.md", "docs/categories.md", "docs/report.md"):
        for example in examples(name):
            exec(example, names)
    assert names["answer"].sentiment == "negative"
    assert names["summary"]["complaints"]["reviews"] == 1
