import pytest
import spacy

from spacy_acos import AcosError
from spacy_acos.loading import generator_of

# Names and descriptions that a spaCy config could take for its own syntax.
AWKWARD = {
    "Price / value (incl. VAT)": "costs $5, or 10% more",
    "staff: manners = 1": {"description": "people", "examples": ['A "rude" man. # no', "${x}"]},
    "Café": None,
}


@pytest.mark.slow
def test_quads_get_the_users_categories_and_keep_the_models(pipeline):
    nlp = pipeline(categories=["price", "delivery", "staff"])
    docs = list(nlp.pipe(["The parcel came late and the price is too high.", "", "Rude staff."]))
    assert [[q.category for q in d._.quads] for d in docs] == [["delivery", "price"], [], ["staff"]]
    (quad,) = docs[2]._.quads
    assert quad.model_category == "SERVICE" and 0 < quad.category_fit <= 1
    assert generator_of(nlp).labels == ("price", "delivery", "staff", "OTHER")


@pytest.mark.parametrize("categories", [list(AWKWARD), AWKWARD])
def test_they_are_saved_with_the_pipeline(pipeline, tmp_path, categories):
    nlp = pipeline(categories=categories)
    nlp.to_disk(tmp_path)
    for component in map(generator_of, (nlp, spacy.load(tmp_path))):
        assert component.labels == (*AWKWARD, "OTHER")
        assert component.settings.categories == categories


def test_a_bad_list_is_refused_at_once(pipeline):
    with pytest.raises(AcosError, match="at least two"):
        pipeline(categories=["price"])
