import pytest

from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.training.start import for_one_domain, score

PRICE = CharQuad((0, 1), "PRICE", (2, 3), "negative")


@pytest.mark.parametrize(
    ("quad", "is_kept"),
    [
        (PRICE, True),
        (PRICE._replace(category="SADDLE"), False),
        (PRICE._replace(sentiment="1 star"), False),
        (PRICE._replace(opinion=None), False),
    ],
)
def test_a_known_domains_scheme_stays_only_if_the_data_fits_it(quad, is_kept):
    spec = for_one_domain(Checkpoint.find("bundled").spec(), "general", [quad])
    assert spec.listed_domains == ["general"] * is_kept


def test_elements_that_the_data_lacks_are_not_scored(nlp):
    quad = CharQuad((4, 8), None, None, "negative")
    scores = score(nlp, [Record("file", "The soup was cold.", [quad])], [quad])
    assert scores["acos_f"] == 1 and set(scores["acos_per_element"]) == {"aspect", "sentiment"}
