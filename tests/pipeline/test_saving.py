"""A pipeline on disk, as bytes, in other processes and in spaCy's own commands."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.cli.apply import apply
from spacy.cli.evaluate import evaluate
from spacy.tokens import DocBin

from spacy_acos.corpus.docs import write_docs
from spacy_acos.model.checkpoint import BUNDLED_FOLDER
from spacy_acos.pipeline.loading import generator_of, load_pipeline

TEXT = "The soup was cold. Such kind staff!"


def rows(doc):
    return [quad.to_dict() for quad in doc._.quads]


@pytest.fixture(scope="module")
def tiny(tiny_model):
    nlp = spacy.load(tiny_model)
    assert [row["aspect"] for row in rows(nlp(TEXT))] == ["soup", "staff"]
    return nlp


def test_a_saved_pipeline_holds_the_bundled_adapter_and_pins_its_base(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    folder, weights = tmp_path / "acos_generator/model", "adapter_model.safetensors"
    assert (folder / weights).read_bytes() == (BUNDLED_FOLDER / weights).read_bytes()
    assert len(json.loads((folder / "adapter_config.json").read_bytes())["revision"]) == 40
    saved = generator_of(spacy.load(tmp_path)).loaded_model
    assert saved.checkpoint.folder != BUNDLED_FOLDER
    assert saved.fingerprint == generator_of(nlp).loaded_model.fingerprint


def test_a_loaded_pipeline_can_replace_and_outlive_its_folder(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "saved")
    spec = folder / "acos_generator/model/acos.json"
    spec.write_text(spec.read_text().replace('"FOOD"', '"DISH"'))
    loaded = spacy.load(folder)
    loaded.to_disk(folder)
    assert load_pipeline(str(folder), threshold=0.0)(TEXT)._.quads[0].category == "DISH"
    shutil.rmtree(folder)
    assert loaded(TEXT)._.quads[0].category == "DISH"


def test_bytes_and_pickle(tiny):
    fresh = spacy.blank("en")
    fresh.add_pipe("acos_generator", config={"model": "nowhere", "device": "cpu"})
    assert rows(fresh.from_bytes(tiny.to_bytes())(TEXT)) == rows(tiny(TEXT))
    assert rows(pickle.loads(pickle.dumps(tiny))(TEXT)) == rows(tiny(TEXT))


def test_spacys_own_commands(tiny, tiny_model, gold, tmp_path):
    corpus, texts, applied = (tmp_path / name for name in ("gold.spacy", "in.jsonl", "out.spacy"))
    write_docs([gold("The soup was cold.", ("soup", "FOOD", "cold", "negative"))], corpus)
    assert evaluate(str(tiny_model), corpus)["acos_f"] == 1.0
    texts.write_text(json.dumps({"text": TEXT}))
    apply(texts, applied, str(tiny_model), "text", batch_size=1, n_process=1)
    (doc,) = DocBin().from_disk(applied).get_docs(tiny.vocab)
    assert rows(doc) == rows(tiny(TEXT))


@pytest.mark.slow
def test_a_whole_t5_with_no_spec_is_taken_for_the_bundled_models_kind(nlp, tmp_path):
    bundled = generator_of(nlp).loaded_model.checkpoint
    bundled.load().save_pretrained(tmp_path)
    shutil.copyfile(bundled.base.folder / "spiece.model", tmp_path / "spiece.model")
    with pytest.warns(UserWarning, match="no acos.json"):
        doc = load_pipeline(str(tmp_path), engine="fp32")("The soup was cold.")
    shutil.rmtree(tmp_path)
    assert [quad.aspect.text for quad in doc._.quads] == ["soup"]


@pytest.mark.slow
def test_two_processes_after_the_models_have_run(monkeypatch):
    code = f"""
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("acos_generator", config={{"device": "cpu", "categories": ["food", "people"]}})
rows = lambda doc: [quad.to_dict() for quad in doc._.quads]
expected = rows(nlp({TEXT!r}))
found = [rows(doc) for doc in nlp.pipe([{TEXT!r}] * 3, n_process=2, batch_size=1)]
assert [row["category"] for row in expected] == ["food", "people"] and found == [expected] * 3
"""
    # A child hangs only where its parent has started threads.
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=300)
    assert result.returncode == 0, result.stderr.decode()
