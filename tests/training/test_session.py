import json
import warnings

import pytest
import spacy
import torch
from spacy.training import Example

from spacy_acos import AcosError, AcosWarning
from spacy_acos.corpus.docs import to_example
from spacy_acos.training import resuming
from spacy_acos.training.gold import gold_passages

pytestmark = pytest.mark.filterwarnings("ignore::spacy_acos.AcosWarning")

SOUP = ("soup", "FOOD", "cold", "1 star")
STAFF = ("staff", "SERVICE", "kind", "5 stars")


@pytest.fixture
def examples(gold):
    docs = [
        gold("The soup was cold.", SOUP),
        gold("Such kind staff!", STAFF),
        gold("We came by bus."),
    ]
    return [to_example(doc) for doc in docs]


def start(model, examples, settings=None, **options):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"model": str(model), **(settings or {})})
    nlp.config["initialize"]["components"]["acos_generator"] = options
    return nlp, nlp.initialize(lambda: examples)


def fit(nlp, optimizer, examples, steps, rate):
    optimizer.learn_rate = rate
    return [nlp.update(examples, sgd=optimizer) for _ in range(steps)]


def found(nlp, text):
    rows = (quad.to_dict() for quad in nlp(text)._.quads)
    return [(row["aspect"], row["category"], row["opinion"], row["sentiment"]) for row in rows]


OTHER_FORMATS = ("Paraphrase", "GasExtraction", "GasAnnotation")


@pytest.mark.parametrize(
    "format", ["Nat", *(pytest.param(name, marks=pytest.mark.slow) for name in OTHER_FORMATS)]
)
def test_overfit_save_and_load(tiny_t5, examples, tmp_path, device, format):
    options = {"lora_rank": 0, "format": {"name": f"spacy-acos.{format}.v1"}}
    nlp, optimizer = start(tiny_t5, examples, {"device": device.type}, **options)
    losses = fit(nlp, optimizer, examples, 90, 0.005)
    parts = ("", "_generation", "_sentiment", "_aspect", "_opinion")
    assert set(losses[-1]) == {f"acos_generator{part}" for part in parts}
    assert nlp.evaluate(examples)["acos_f"] == 1.0
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded.get_pipe("acos_generator").labels == ("FOOD", "SERVICE")
    assert found(loaded, "The soup was cold.") == [SOUP]
    assert found(loaded, "We came by bus.") == []


@pytest.mark.slow
def test_views_vote_together(tiny_t5, examples, device):
    options = {
        "lora_rank": 0,
        "format": {"name": "spacy-acos.Nat.v1"},
        "extra_formats": [{"name": "spacy-acos.NatReordered.v1"}],
    }
    nlp, optimizer = start(
        tiny_t5, examples, {"decoding": "vote", "device": device.type}, **options
    )
    fit(nlp, optimizer, examples * 3, 150, 0.004)
    assert found(nlp, "Such kind staff!") == [STAFF]
    assert nlp("Such kind staff!")._.quads[0].score > 0.6


def test_elements_that_the_data_lacks_are_none(tiny_t5, gold):
    examples = [to_example(gold("The soup was cold.", ("soup", None, "cold", None)))]
    nlp, optimizer = start(tiny_t5, examples, lora_rank=0)
    fit(nlp, optimizer, examples, 40, 0.005)
    assert nlp.get_pipe("acos_generator").elements == ("aspect", "opinion")
    assert found(nlp, "The soup was cold.") == [("soup", None, "cold", None)]


@pytest.mark.slow
@pytest.mark.parametrize("rank", [0, 8])
def test_flan_t5_trains_and_keeps_its_predictions_when_saved(examples, tmp_path, rank):
    settings = {"engine": "fp32"}
    nlp, optimizer = start("google/flan-t5-small", examples, settings, lora_rank=rank)
    fit(nlp, optimizer, examples, 30, 0.005 if rank else 0.001)
    before = [quad.to_dict() for quad in nlp("The soup was cold.")._.quads]
    assert found(nlp, "The soup was cold.") == [SOUP]
    nlp.to_disk(tmp_path)
    assert (tmp_path / "acos_generator/model/adapter_config.json").exists() == bool(rank)
    assert [quad.to_dict() for quad in spacy.load(tmp_path)("The soup was cold.")._.quads] == before
    for engine in ("auto", "reference"):
        loaded = spacy.load(tmp_path, config={"components.acos_generator.engine": engine})
        assert found(loaded, "The soup was cold.") == [SOUP]


@pytest.mark.slow
def test_a_domain_is_added_to_the_bundled_model(gold, tmp_path):
    doc = gold("The saddle is comfy.", ("saddle", "SEAT", "comfy", "5 stars"), domain="bikes")
    examples = [to_example(doc)]
    nlp, optimizer = start("bundled", examples, descriptions={"SEAT": "the seat comfort"})
    fit(nlp, optimizer, examples, 1, 1e-5)
    nlp.to_disk(tmp_path)
    spec = json.loads((tmp_path / "acos_generator/model/acos.json").read_bytes())
    assert spec["domains"]["bikes"]["categories"] == {"SEAT": "the seat comfort"}
    assert spec["domains"]["bikes"]["sentiments"] == ["5 stars"]
    assert spec["calibration"] == {}
    assert nlp("The saddle is comfy.")._.acos_domain == "bikes"
    doc = nlp.make_doc("The pizza was cold.")
    doc._.acos_domain = "restaurant"
    assert found(nlp, doc) == [("pizza", "FOOD#QUALITY", "cold", "negative")]


def test_no_gold_is_an_error(tiny_t5):
    doc = spacy.blank("en")("Nobody labelled this.")
    with pytest.raises(AcosError, match="No example has gold"):
        start(tiny_t5, [Example(doc, doc)])


def test_unfit_sentences_stop_training_or_are_counted(tiny_t5, examples, gold):
    chinese = [*examples, to_example(gold("汤很冷，服务也很慢。", ("汤", "FOOD", "冷", "1 star")))]
    with pytest.raises(AcosError, match="cannot spell"):
        start(tiny_t5, chinese)
    with pytest.raises(AcosError, match="max_target_length is 6"):
        start(tiny_t5, examples, max_target_length=6)
    with pytest.warns(AcosWarning, match="Skipping 1 sentences"):
        nlp, optimizer = start(tiny_t5, chinese, skip_bad=True)
    assert fit(nlp, optimizer, chinese, 2, 0.001)[-1]["acos_generator"] > 0


def test_a_lack_of_plain_facts_is_a_warning(tiny_t5, examples):
    with pytest.warns(AcosWarning, match="Every training sentence has an opinion"):
        start(tiny_t5, examples[:2])
    with warnings.catch_warnings(action="error", category=AcosWarning):
        start(tiny_t5, examples)


@pytest.mark.parametrize(("domain", "expected"), [("auto", 1), ("cafe", 0)])
def test_a_domain_that_auto_would_miss_is_a_warning(tiny_t5, gold, domain, expected):
    docs = [
        gold("The soup was cold.", SOUP, domain="inn"),
        gold("Such kind staff!", STAFF, domain="cafe"),
    ]
    dev = [to_example(gold("Cold soup.", domain=name)) for name in ("inn", "cafe")]
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"model": str(tiny_t5), "domain": domain})
    with pytest.warns(AcosWarning) as caught:
        nlp.initialize(lambda: map(to_example, docs))
        nlp.evaluate(dev)
    advice = [str(warning.message) for warning in caught if '"auto"' in str(warning.message)]
    assert len(advice) == expected
    assert all("1 of 1 dev texts of 'cafe'" in message for message in advice)


def test_an_unknown_label_in_a_later_batch_is_named(tiny_t5, examples, gold):
    nlp, _ = start(tiny_t5, examples)
    with pytest.raises(AcosError, match="Unknown category 'VIEW'"):
        nlp.update([to_example(gold("Nice view.", ("view", "VIEW", "Nice", "5 stars")))])


def test_a_review_is_taught_by_sentence_unless_a_quad_spans_several(nlp, gold):
    def taught(*quads):
        doc = gold("I had soup. It was cold. Such kind staff! We left.", *quads)
        found = gold_passages(doc, nlp.get_pipe("acos_generator").passages, "inn")
        return [(item.passage.text, len(item.quads)) for item in found]

    assert taught(SOUP, STAFF) == [
        ("i had soup . it was cold .", 1),
        ("such kind staff !", 1),
        ("we left .", 0),
    ]
    assert [count for _, count in taught(STAFF, (None, "FOOD", None, "1 star"))] == [2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"temperature": 0.0}, "above 0"),
        ({"lora_rank": -1}, "0 or more"),
        ({"frozen_layers": 2}, "below the encoder's 2 layers"),
        ({"lora_rnak": 4}, "lora_rnak"),
    ],
)
def test_bad_training_settings_are_named(tiny_t5, examples, options, message):
    with pytest.raises(ValueError, match=message):
        start(tiny_t5, examples, **options)


@pytest.mark.slow
def test_a_resumed_run_ends_where_an_unbroken_one_would(tiny_t5, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)

    def train(steps, name, data=examples):
        nlp, optimizer = start(tiny_t5, examples, resume_file=str(tmp_path / name))
        losses = [
            nlp.update(data[step % 2 :], drop=0.1, sgd=optimizer)["acos_generator"]
            for step in range(steps)
        ]
        return losses, nlp.get_pipe("acos_generator").loaded_model.trained_weights.state_dict()

    losses, weights = train(6, "unbroken.pt")
    train(3, "killed.pt")
    resumed_losses, resumed = train(6, "killed.pt")
    assert resumed_losses == [0, 0, 0, *map(pytest.approx, losses[3:])]
    torch.testing.assert_close(resumed, weights)
    torch.testing.assert_close(train(2, "killed.pt")[1], weights)
    with pytest.raises(AcosError, match="other data"):
        train(2, "killed.pt", examples[::-1])
    (tmp_path / "killed.pt").write_bytes((tmp_path / "unbroken.pt").read_bytes()[:999])
    with pytest.raises(AcosError, match="killed.pt is damaged"):
        train(1, "killed.pt")
