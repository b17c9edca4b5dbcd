import pickle
from dataclasses import replace

import pytest
import spacy

from spacy_acos import AcosError
from spacy_acos.model import hub
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.pipeline.loading import generator_of, load_pipeline

GERMAN = "Das Zimmer war schmutzig, aber das Personal war freundlich."
REVIEWS = {
    "de": (GERMAN, [("Zimmer", "negative"), ("Personal", "positive")]),
    "es": ("La habitación estaba muy sucia.", [("habitación", "negative")]),
    "zh": ("房间很干净。服务太差了！", [("房间", "positive"), ("服务", "negative")]),
    "ja": ("部屋はきれいでした。", [("部屋", "positive")]),
    "hi": ("खाना स्वादिष्ट था। कमरा गंदा था।", [("खाना", "positive"), ("कमरा", "negative")]),
    "ar": ("الغرفة نظيفة جدا.", [("الغرفة", "positive")]),
    "th": ("อาหารอร่อยมาก", [("อาหาร", "positive")]),
}
MALTESE = "Il-kamra kienet maħmuġa ħafna u l-ikel kien kiesaħ."


@pytest.fixture(scope="module")
def small():
    return load_pipeline("small")


def sharing(small, lang="en", **settings):
    nlp = spacy.blank(lang)
    component = nlp.add_pipe("acos_generator", config={"model": "small", **settings})
    component.loaded_model = generator_of(small).loaded_model
    return nlp


def pairs(doc):
    return [(quad.aspect and quad.aspect.text, quad.sentiment) for quad in doc._.quads]


@pytest.mark.parametrize("lang", REVIEWS)
def test_the_default_hands_over_other_languages_in_every_script(pipeline, small, lang):
    text, expected = REVIEWS[lang]
    for doc in (pipeline()(text), small(text)):
        assert pairs(doc) == expected
        assert (doc._.acos_lang, doc._.acos_domain, doc._.acos_notes) == (lang, "general", [])
        for row in (quad.to_dict() for quad in doc._.quads):
            assert text[row["opinion_start"] : row["opinion_end"]] == row["opinion"]
            assert 0 < row["score"] < 1


@pytest.mark.parametrize("tokenizer", ["de", "zh", "xx"])
def test_with_any_languages_tokenizer(small, tokenizer):
    for text, expected in (REVIEWS["de"], REVIEWS["zh"]):
        assert pairs(sharing(small, tokenizer)(text)) == expected


def test_a_mixed_review_and_a_mixed_sentence_are_read_whole(pipeline):
    review = pipeline()("App crashes. No es bueno para nada.")
    assert [quad.sent.text for quad in review._.quads] == ["App crashes.", "No es bueno para nada."]
    sentence = pipeline()("The food was great pero el servicio muy lento.")
    assert pairs(sentence) == [("food", "positive"), ("servicio", "negative")]


def test_a_language_that_the_encoder_does_not_know_is_noted_and_not_guessed(pipeline, small):
    for nlp in (pipeline(), small):
        doc = nlp(f"The room was lovely. {MALTESE}")
        assert pairs(doc) == [("room", "positive")]
        assert [(x["kind"], x["language"]) for x in doc._.acos_notes] == [("language", "mt")]


def test_a_foreign_file_is_general_unless_its_domain_is_named(small):
    texts = ["Die Pizza war lecker und der Service im Restaurant war nicht gut."] * 5
    assert generator_of(small).choose_domain(texts) == "general"
    doc = sharing(small, domain="restaurant")(texts[0])
    assert [quad.category for quad in doc._.quads] == ["FOOD#QUALITY", "SERVICE#GENERAL"]


def test_it_has_every_domain_and_way_to_decode(small, nlp):
    assert generator_of(small).domains == generator_of(nlp).domains
    for domain in generator_of(small).domains:
        other = sharing(small, domain=domain)
        assert other("It is excellent.")._.quads[0].category in generator_of(other).labels
    for decoding in ("beam", "vote"):
        assert pairs(sharing(small, decoding=decoding)(GERMAN)) == REVIEWS["de"][1]


def test_a_review_is_read_alike_in_any_batch_and_to_its_end(small):
    long = " ".join([GERMAN] * 30)
    texts = [text for text, _ in REVIEWS.values()] * 3 + [long, "", "ᚠᚢᚦ" * 400]
    docs = list(small.pipe(texts))
    assert list(map(pairs, docs)) == [pairs(small(text)) for text in texts]
    assert len({quad.sent.start for quad in docs[-3]._.quads}) == 30


def test_the_encoder_is_only_fetched_for_foreign_text(pipeline, nlp, monkeypatch):
    def offline(name, *_):
        raise AcosError(f"{name} could not be fetched.")

    other, model = pipeline(), generator_of(nlp).loaded_model
    fresh = generator_of(other).loaded_model = LoadedModel(model.settings, model.checkpoint)
    vars(fresh)["extractor"] = model.extractor
    monkeypatch.setattr(hub, "download", offline)
    docs = other.pipe(["Great tacos al pastor. gud 👍", GERMAN], batch_size=1)
    assert next(docs)._.quads
    with pytest.raises(AcosError, match=r"\(de\).*spacy-acos download.*multilingual-MiniLM"):
        next(docs)


def test_a_pipeline_that_was_saved_with_no_small_model_still_notes_foreign_text(pipeline, nlp):
    other, model = pipeline(), generator_of(nlp).loaded_model
    earlier = replace(model, given_spec=replace(model.spec, small_languages=[]))
    vars(earlier)["extractor"] = model.extractor
    generator_of(other).loaded_model = earlier
    doc = other(GERMAN)
    assert not doc._.quads and doc._.acos_notes[0]["language"] == "de"


def test_saved_pipelines_keep_their_small_model(small, nlp, tmp_path):
    nlp.to_disk(tmp_path / "default")
    assert pairs(spacy.load(tmp_path / "default")(GERMAN)) == REVIEWS["de"][1]
    small.to_disk(tmp_path / "small")
    folder = tmp_path / "small/acos_generator/model"
    assert [path.name for path in folder.glob("*.safetensors")] == ["small.safetensors"]
    copies = [spacy.load(tmp_path / "small"), load_pipeline(str(folder))]
    components = [*map(generator_of, copies), pickle.loads(pickle.dumps(generator_of(small)))]
    wanted = generator_of(small).loaded_model.fingerprint
    assert {component.loaded_model.fingerprint for component in components} == {wanted}


@pytest.mark.parametrize("model", ["bundled", "small"])
def test_a_saved_pipeline_whose_base_is_missing_fails_at_load(model, tmp_path, monkeypatch):
    def offline(name, *_):
        raise AcosError(f"{name} could not be fetched.")

    load_pipeline(model).to_disk(tmp_path)
    for module in ("hub", "checkpoint"):
        monkeypatch.setattr(f"spacy_acos.model.{module}.download", offline)
    with pytest.raises(AcosError, match="could not be fetched"):
        spacy.load(tmp_path)


@pytest.mark.slow
def test_in_two_processes_in_fp32_and_from_the_fast_model(small):
    expected = REVIEWS["de"][1]
    assert pairs(small(GERMAN)) == expected
    assert list(map(pairs, small.pipe([GERMAN] * 2, n_process=2, batch_size=1))) == [expected] * 2
    assert pairs(load_pipeline("small", engine="fp32")(GERMAN)) == expected
    assert pairs(load_pipeline("fast")(GERMAN)) == expected


def test_on_each_device(small, device):
    nlp = small if device.type == "cpu" else load_pipeline("small", device="cuda")
    assert pairs(nlp(GERMAN)) == REVIEWS["de"][1]
