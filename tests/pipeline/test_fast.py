import pickle
from dataclasses import replace

import pytest
import spacy

from spacy_acos import AcosError
from spacy_acos.corpus.docs import to_example
from spacy_acos.pipeline.loading import generator_of, load_pipeline

TEXTS = ["The soup was cold, but the staff weren't rude.", "We came by bus on Monday.", "😡", ""]
EXPECTED = [("soup", "cold", "negative"), ("staff", "weren't rude", "positive")]


@pytest.fixture(scope="module")
def fast():
    return load_pipeline("fast", domain="general")


def with_settings(fast, **settings):
    nlp = load_pipeline("fast", **settings)
    generator_of(nlp).loaded_model = generator_of(fast).loaded_model
    return nlp


def triplets(doc):
    rows = (quad.to_dict() for quad in doc._.quads)
    return [(row["aspect"], row["opinion"], row["sentiment"]) for row in rows]


@pytest.mark.parametrize(
    "settings",
    [{}, {"decoding": "beam"}, {"decoding": "vote"}, {"constrained": True, "domain": "general"}],
)
def test_it_takes_the_defaults_settings(fast, settings):
    opinions, fact, emoji, empty = with_settings(fast, **settings).pipe(TEXTS)
    assert triplets(opinions) == EXPECTED
    assert triplets(fact) == triplets(empty) == []
    assert [quad.sentiment for quad in emoji._.quads] == ["negative"]


def test_it_has_the_defaults_domains_with_its_own_calibration(fast, nlp):
    assert generator_of(fast).domains == generator_of(nlp).domains
    models = [generator_of(x).loaded_model for x in (fast, nlp)]
    assert models[0].fingerprint != models[1].fingerprint
    fits = [x.spec.calibration[x.extractor.calibration_key("greedy")] for x in models]
    assert fits[0] != fits[1]
    for domain in generator_of(fast).domains:
        other = with_settings(fast, domain=domain)
        (quad,) = other("It is excellent.")._.quads
        assert quad.category in generator_of(other).labels and 0 < quad.score < 1


def test_with_the_users_categories(fast):
    doc = with_settings(fast, categories=["food", "employees"])(TEXTS[0])
    assert [quad.category for quad in doc._.quads] == ["food", "employees"]


@pytest.mark.slow
def test_a_saved_one_stays_fast_and_its_decoder_is_checked(fast, tmp_path):
    fast.to_disk(tmp_path)
    by_folder = spacy.blank("en").add_pipe("acos_generator", config={"model": str(tmp_path)})
    copies = [generator_of(spacy.load(tmp_path)), pickle.loads(pickle.dumps(generator_of(fast)))]
    wanted = generator_of(fast).loaded_model.fingerprint
    assert {x.loaded_model.fingerprint for x in (by_folder, *copies)} == {wanted}
    pointer = tmp_path / "acos_generator/model/pointer.safetensors"
    pointer.write_bytes(pointer.read_bytes()[:-1] + b"?")
    with pytest.raises(AcosError, match="pointer.safetensors has changed"):
        spacy.load(tmp_path)
    pointer.unlink()
    with pytest.raises(AcosError, match="pointer.safetensors is missing"):
        spacy.load(tmp_path)(TEXTS[0])


@pytest.mark.slow
def test_in_two_processes_and_in_fp32(fast):
    assert triplets(fast(TEXTS[0])) == EXPECTED
    assert triplets(list(fast.pipe(TEXTS, n_process=2, batch_size=2))[0]) == EXPECTED
    assert triplets(load_pipeline("fast", engine="fp32")(TEXTS[0])) == EXPECTED


def test_on_each_device(fast, device):
    nlp = fast if device.type == "cpu" else load_pipeline("fast", device="cuda")
    assert triplets(nlp(TEXTS[0])) == EXPECTED


def test_it_is_not_trained_nor_used_with_other_labels(fast, gold):
    nlp = with_settings(fast, domain="general")
    nlp.initialize()
    examples = [to_example(gold("We came by bus."))]
    for train in (lambda: nlp.initialize(lambda: examples), lambda: nlp.update(examples)):
        with pytest.raises(AcosError, match="fast model cannot be trained"):
            train()
    model = generator_of(fast).loaded_model
    domains = model.spec.domains | {"general": model.spec.domains["hotel"]}
    generator_of(nlp).loaded_model = replace(model, given_spec=replace(model.spec, domains=domains))
    with pytest.raises(AcosError, match="not trained on the labels of 'general'"):
        nlp(TEXTS[0])
