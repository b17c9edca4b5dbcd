import json
import re
import shlex
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_acos.cli import evaluate, show
from spacy_acos.cli.main import run
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.runs import job
from spacy_acos.topics.categorizer import Categorizer

CATEGORIES = {"soup": "FOOD#QUALITY", "pizza": "FOOD#QUALITY", "waiter": "SERVICE#GENERAL"}
OPINIONS = {"cold": ("negative", 0.9), "great": ("positive", 0.6), "okay": ("neutral", 0.0)}


def read_by_rule(passage):
    """Finds "the soup was cold" and the like."""
    words = [word.lower() for word in passage.words]
    if "garbled" in words:
        return ParsedTarget(notes=[{"kind": "dropped", "generated": "?"}])
    places = passage.offsets
    return ParsedTarget(
        [
            CharQuad(places[i], CATEGORIES[aspect], places[i + 2], *OPINIONS[opinion])
            for i, (aspect, opinion) in enumerate(zip(words, words[2:], strict=False))
            if aspect in CATEGORIES and opinion in OPINIONS
        ]
    )


def categorize_by_name(self, quads):
    names = [category.name for category in self.categories]
    return [
        quad
        | {"category": quad["aspect"] if quad["aspect"] in names else "OTHER"}
        | {"model_category": quad.get("model_category", quad["category"]), "category_fit": 0.5}
        for quad in quads
    ]


@cache
def cached_pipeline(settings):
    return load_pipeline(**json.loads(settings))


@pytest.fixture
def model(monkeypatch):
    """Rules stand in for T5 and the encoder. `domains` has the domain of each sentence read, and
    the sentence with the word `fails_at` raises `error`."""
    state = SimpleNamespace(domains=[], fails_at=None, error=KeyboardInterrupt, weights="abc")

    def extract(self, requests, settings):
        if any(state.fails_at in request.passage.words for request in requests):
            raise state.error
        state.domains += [request.domain for request in requests]
        return [read_by_rule(request.passage) for request in requests]

    def load(**settings):
        given = {name: value for name, value in settings.items() if value is not None}
        nlp = cached_pipeline(json.dumps(given, sort_keys=True))
        generator_of(nlp).counts.clear()
        return nlp

    monkeypatch.setattr(LoadedModel, "extract", extract)
    monkeypatch.setattr(LoadedModel, "fingerprint", property(lambda self: state.weights))
    monkeypatch.setattr(Categorizer, "recategorize", categorize_by_name)
    for module in (job, show, evaluate):
        monkeypatch.setattr(module, "load_pipeline", load)
    # A row at a time, so that a failure comes in the middle of a small file.
    monkeypatch.setattr(job, "chunks", lambda texts, device: ([text] for text in texts))
    return state


@pytest.fixture
def cli(model, tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with `in.csv`, and checks its exit code. R names the domain."""
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(
        "id,stars,review\n"
        '1,4,"The soup was cold, but the pizza was great. The waiter was okay."\n'
        "2,3,\n"
        "3,5,We came by bus on Monday.\n"
        "4,1,=The waiter was cold.\n"
    )

    def command(line, code=0):
        found = run(shlex.split(re.sub(r" R\b", " --domain restaurant", line)))
        output = capsys.readouterr()
        assert found == code, output.err
        return output

    return command


@pytest.fixture
def records():
    return lambda name: [json.loads(line) for line in Path(name).read_bytes().splitlines()]
