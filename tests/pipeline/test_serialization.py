import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_acos import AcosError, Quad
from spacy_acos.corpus.docs import write_docs
from spacy_acos.loading import load_pipeline
from spacy_acos.model.checkpoint import BUNDLED_FOLDER, Checkpoint

TEXT = "We came at six. The fish soup was cold. Never again!"


def rows(doc):
    return [quad.to_dict() for quad in doc._.quads]


def python(code, *arguments, **env):
    command = [sys.executable, *(["-c", code] if code else []), *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | env, timeout=240
    )


@pytest.fixture
def doc(nlp):
    return nlp(TEXT)


def through_doc_bin(doc):
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        through_doc_bin,
        Doc.copy,
    ],
)
def test_quads_survive(doc, copy):
    assert len(rows(doc)) == 2 and rows(copy(doc)) == rows(doc)
    assert copy(doc)._.acos_domain == "restaurant"


def test_joining_cutting_and_merging(doc):
    joined = Doc.from_docs([doc, doc.copy()])
    assert [row["aspect_start"] for row in rows(joined)] == [20, None, 21 + len(TEXT), None]
    cut = doc._.quads[0].sent.as_doc(copy_user_data=True)
    assert [(row["aspect"], row["aspect_start"]) for row in rows(cut)] == [("fish soup", 4)]
    before = rows(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[5:8])
    assert rows(doc) == before


def test_setting_gold():
    doc = spacy.blank("en")("The soup was cold.")
    doc._.acos_domain = "restaurant"
    doc._.quads = [Quad(doc[1:2], "FOOD", doc[3:4], "negative")]
    assert (doc._.quads[0].opinion.text, doc._.acos_domain) == ("cold", "restaurant")
    with pytest.raises(AcosError, match="not at characters"):
        doc._.quads = [{"aspect": "soup", "aspect_start": 0, "aspect_end": 4}]
    assert len(doc._.quads) == 1


def test_storage_format_1_is_read_and_a_later_one_refused():
    doc = spacy.blank("en")("Hi. Cold soup.")
    stored = doc.user_data["._.", "acos_window", 4, 14] = {
        "version": 1, "rows": (((5, 9), "FOOD", (0, 4), "negative", 0.5),), "domain": "d",
        "elements": ("aspect", "category", "opinion", "sentiment"), "notes": (), "annotated": True,
    }  # fmt: skip
    assert doc._.quads == [Quad(doc[3:4], "FOOD", doc[2:3], "negative", 0.5, doc[2:])]
    stored["version"] = 2
    with pytest.raises(AcosError, match="Upgrade"):
        rows(doc)


def test_two_processes_after_the_model_has_run():
    code = f"""
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("acos_generator", config={{"device": "cpu"}})
rows = lambda doc: [quad.to_dict() for quad in doc._.quads]
expected = rows(nlp({TEXT!r}))
found = [rows(doc) for doc in nlp.pipe([{TEXT!r}] * 3, n_process=2, batch_size=1)]
assert expected and found == [expected] * 3
"""
    result = python(code)
    assert result.returncode == 0, result.stderr


def test_a_saved_pipeline_has_its_own_weights(nlp, doc, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    folder = tmp_path / "saved/acos_generator/model"
    weights = "adapter_model.safetensors"
    assert (folder / weights).read_bytes() == (BUNDLED_FOLDER / weights).read_bytes()
    assert len(json.loads((folder / "adapter_config.json").read_bytes())["revision"]) == 40
    card = json.loads((folder / "acos.json").read_bytes())
    categories = card["domains"]["restaurant"]["categories"]
    categories["DISH"] = categories.pop("FOOD#QUALITY")
    (folder / "acos.json").write_text(json.dumps(card))
    loaded = spacy.load(tmp_path / "saved")
    loaded.to_disk(tmp_path / "saved")
    assert load_pipeline(str(tmp_path / "saved"), threshold=0.0)(TEXT)._.quads[0].category == "DISH"
    shutil.rmtree(tmp_path / "saved")
    assert rows(loaded(TEXT))[0] == rows(doc)[0] | {"category": "DISH"}


def test_bytes_and_pickle(nlp, doc):
    fresh = spacy.blank("en")
    fresh.add_pipe("acos_generator", config={"domain": "restaurant", "model": "nowhere"})
    assert rows(fresh.from_bytes(nlp.to_bytes())(TEXT)) == rows(doc)
    assert rows(pickle.loads(pickle.dumps(nlp))(TEXT)) == rows(doc)


def test_a_fully_fine_tuned_t5_with_no_card(tmp_path):
    bundled = Checkpoint.find("bundled")
    bundled.load().save_pretrained(tmp_path)
    shutil.copyfile(bundled.base.folder / "spiece.model", tmp_path / "spiece.model")
    with pytest.warns(UserWarning, match="no acos.json"):
        doc = load_pipeline(str(tmp_path), engine="fp32")("The soup was cold.")
    shutil.rmtree(tmp_path)
    assert [quad.aspect.text for quad in doc._.quads] == ["soup"]


def test_spacys_own_commands(nlp, gold, tmp_path):
    model, corpus, scores = tmp_path / "model", tmp_path / "gold.spacy", tmp_path / "scores.json"
    nlp.to_disk(model)
    write_docs([gold("The soup was cold.", ("soup", "FOOD#QUALITY", "cold", "negative"))], corpus)
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": TEXT}))
    for arguments in (
        ["evaluate", model, corpus, "--output", scores],
        ["apply", model, tmp_path / "in.jsonl", tmp_path / "out.spacy"],
        ["package", model, tmp_path, "--name", "acos", "--build", "none"],
    ):
        result = python(None, "-m", "spacy", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
    assert json.loads(scores.read_bytes())["acos_f"] == 1.0
    (applied,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(nlp.vocab)
    assert rows(applied) == rows(nlp(TEXT))
    (packaged,) = tmp_path.glob("en_acos-*/en_acos/en_acos-*")
    assert rows(spacy.load(packaged)(TEXT)) == rows(applied)
    assert "spacy_acos" in (packaged.parent.parent / "meta.json").read_text()


def test_no_network_and_no_cache_says_what_to_do(tmp_path):
    result = python(
        None, "-m", "spacy_acos", "Good food.", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path)
    )
    assert result.returncode == 2
    assert "hf download google-t5/t5-base" in result.stderr and "Traceback" not in result.stderr


def test_the_entry_point_is_light():
    code = """
import sys, spacy_acos.pipeline.factory
heavy = {"transformers", "peft", "pandas", "safetensors", "spacy_transformers"} & set(sys.modules)
assert not heavy, heavy
"""
    result = python(code)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [("", "", "cuda"), ("spacy.require_cpu()", "", "cpu"), ("", "spacy.require_cpu()", "cpu")],
)
def test_auto_takes_a_gpu_unless_the_cpu_is_required(before, after, expected):
    code = f"""
import spacy, torch
{before}
spacy.blank("en")
{after}
torch.cuda.is_available = lambda: True
from spacy_acos.model.device import choose_device
print(choose_device("auto"))
"""
    assert python(code).stdout.strip() == expected


@pytest.mark.parametrize(
    ("registry", "name"),
    [
        ("readers", "Corpus"),
        ("scorers", "Scorer"),
        ("loggers", "Logger"),
        ("schedules", "WarmupDecay"),
        ("misc", "sentence_spans"),
    ],
)
def test_registry_names(registry, name):
    assert callable(spacy.registry.get(registry, f"spacy-acos.{name}.v1"))
