import pytest
import spacy

from spacy_acos import AcosError
from spacy_acos.pipeline.loading import generator_of, load_pipeline

NAMES = ["Price / value (incl. VAT)", "staff: manners = 1", "Café"]


@pytest.mark.slow
def test_quads_get_the_users_categories_and_keep_the_models(pipeline):
    nlp = pipeline(categories=["price", "delivery", "staff"])
    docs = list(nlp.pipe(["The parcel came late and the price is too high.", "", "Rude staff."]))
    assert [[q.category for q in d._.quads] for d in docs] == [["delivery", "price"], [], ["staff"]]
    (quad,) = docs[2]._.quads
    assert quad.model_category == "SERVICE" and 0 < quad.category_fit <= 1
    assert generator_of(nlp).labels == ("price", "delivery", "staff", "OTHER")


@pytest.mark.parametrize(
    "categories",
    [
        NAMES,
        [{"name": name, "examples": ['A "rude" man. # no']} for name in NAMES],
        {"late delivery": "10% are lost", "app": {"description": "x", "examples": ["It hangs."]}},
    ],
)
def test_they_are_saved_with_the_pipeline(tiny_model, tmp_path, categories):
    load_pipeline(str(tiny_model / "acos_generator/model"), categories=categories).to_disk(tmp_path)
    assert generator_of(spacy.load(tmp_path)).settings.categories == categories


@pytest.mark.parametrize("categories", [dict.fromkeys(NAMES, "x"), ["under $5", "staff"]])
def test_those_that_a_config_would_spoil_are_not_saved(pipeline, tmp_path, categories):
    with pytest.raises(AcosError, match="cannot store these categories"):
        pipeline(categories=categories).to_disk(tmp_path)


def test_a_bad_list_is_refused_at_once(pipeline):
    with pytest.raises(AcosError, match="at least two"):
        pipeline(categories=["price"])
