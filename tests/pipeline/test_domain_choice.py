"""With the bundled model's word counts. Choosing a domain needs no weights."""

import pytest

from spacy_acos import AcosError
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.pipeline.loading import generator_of

LASAGNA = "The lasagna was delicious, but it took an hour to be seated."
RESTAURANTS = [
    LASAGNA,
    "Our waiter forgot the appetizers, and the sushi was bland.",
    "Great wine list and a tasty dessert menu.",
    "Never again.",
]
BANKS = [
    "The app logs me out, and my transfer failed twice.",
    "They closed my savings account and charged a fee at the branch.",
    "My debit card was blocked and the ATM kept it.",
]
# No field of the word counts holds reviews like these.
UNKNOWN_FIELDS = [
    "The treadmills are always busy at six, and the trainer skipped our session.",
    "Our dentist was gentle, but the filling fell out a week later.",
    "The flight was late, the crew were lovely and the seats were cramped.",
    "The plumber left the boiler leaking and never sent an invoice.",
]


@pytest.fixture(autouse=True)
def no_weights(monkeypatch):
    monkeypatch.setattr(LoadedModel, "extract", lambda _, asked, __: [ParsedTarget()] * len(asked))


def test_a_special_domain_needs_good_evidence(pipeline):
    expected = {
        LASAGNA: "restaurant",
        "This chromebook has a great keyboard and trackpad, but the laptop runs hot.": "laptop",
        "A gripping plot by a fine author.": "book",
        **dict.fromkeys([*BANKS, *UNKNOWN_FIELDS, "Very good.", ""], "general"),
    }
    assert {doc.text: doc._.acos_domain for doc in pipeline().pipe(expected)} == expected


def test_one_domain_for_many_texts(nlp):
    choose = generator_of(nlp).choose_domain
    assert choose([*RESTAURANTS, "", " "]) == "restaurant"
    assert choose(BANKS) == choose(UNKNOWN_FIELDS) == choose([]) == "general"
    assert choose(RESTAURANTS * 2 + BANKS) == "general"


def test_the_users_domain_wins_under_auto_and_a_named_one_beats_it(pipeline):
    auto = pipeline()
    doc = auto.make_doc(LASAGNA)
    doc._.acos_domain = "hotel"
    assert auto(auto(doc))._.acos_domain == "hotel"
    assert pipeline(domain="book")(doc)._.acos_domain == "book"
    # That one was written by a run, so it is chosen again.
    assert auto(doc)._.acos_domain == "restaurant"
    doc._.acos_domain = "laptop"
    assert auto(doc)._.acos_domain == "laptop"
    doc._.acos_domain = None
    assert auto(doc)._.acos_domain == "restaurant"


def test_an_unknown_domain_is_an_error_unless_it_labels_gold(pipeline, gold):
    nlp = pipeline()
    assert nlp(gold(LASAGNA, domain="bikes", nlp=nlp))._.acos_domain == "restaurant"
    doc = nlp.make_doc(LASAGNA)
    doc._.acos_domain = "hotels"
    with pytest.raises(AcosError, match="Unknown domain 'hotels'"):
        nlp(doc)


def test_the_users_categories_are_put_on_general_quads(pipeline):
    assert pipeline(categories=["price", "staff"])(LASAGNA)._.acos_domain == "general"
