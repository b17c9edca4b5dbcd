import pickle

import pytest

from spacy_acos.topics import encoder
from spacy_acos.topics.categorizer import Categorizer

QUADS = [
    {"aspect": None, "opinion": "too expensive", "category": "PRICE"},
    {"aspect": "parcel", "opinion": "arrived late", "category": "DELIVERY"},
    {"aspect": "waitress", "opinion": "rude", "category": "SERVICE#GENERAL"},
    {"aspect": "Ali", "opinion": "friendly", "category": "SERVICE"},
    {"aspect": None, "opinion": None, "category": None, "sent": "The price went up again."},
    {"aspect": "screen", "opinion": "blurry", "category": "QUALITY"},
    {"aspect": None, "opinion": "love", "category": "OVERALL"},
]
NAMES = ["price", "delivery", "staff"]
WANTED = ["price", "delivery", "staff", "staff", "price", "OTHER", "OTHER"]


def categories_of(setting, quads=QUADS):
    return [quad["category"] for quad in Categorizer(setting).recategorize(quads)]


def test_a_quad_gets_a_name_or_other_and_keeps_the_models_category():
    results = Categorizer(NAMES).recategorize(QUADS)
    assert [quad["category"] for quad in results] == WANTED
    assert [quad["model_category"] for quad in results] == [quad["category"] for quad in QUADS]
    for quad in results:
        assert 0 <= quad["category_fit"] <= 1
        assert (quad["category_fit"] < 0.5) == (quad["category"] == "OTHER")


def test_a_quad_goes_where_its_clause_says_or_to_other(review):
    found = review(
        "The app crashes on login. The app didn't work. The waiter was rude about the transfer.",
        ("app", "RELIABILITY", "crashes", "negative"),
        ("app", "RELIABILITY", "didn't work", "negative"),
        ("waiter", "SERVICE", "rude", "negative"),
    )
    assert categories_of(["login", "transfers"], found.quads) == ["login", "OTHER", "transfers"]
    assert categories_of(["login", "transfers", "staff"], found.quads)[2] == "staff"


def test_a_result_depends_on_no_other_quad_and_no_earlier_list():
    categorizer = Categorizer(NAMES)
    together = categorizer.recategorize(QUADS)
    assert [categorizer.recategorize([quad])[0] for quad in QUADS] == together
    earlier = Categorizer(["screen", "food"]).recategorize(QUADS)
    assert pickle.loads(pickle.dumps(categorizer)).recategorize(earlier) == together


@pytest.mark.parametrize(
    "details",
    [
        ("late, lost or damaged parcels", "waiters and other staff"),
        (["My parcel came late."], ["The waiter was impolite."]),
    ],
)
def test_descriptions_or_examples_explain_a_code(details):
    setting = dict(zip(("T1", "T2"), details, strict=True))
    assert categories_of(setting, [*QUADS[1:3], QUADS[5]]) == ["T1", "T2", "OTHER"]


@pytest.mark.parametrize("name", ["overall", "General"])
def test_a_verdict_on_the_whole_finds_its_category(name):
    quads = [{"aspect": "phone", "opinion": "great", "category": "OVERALL"}]
    assert categories_of(["phone cases", "battery", name], quads) == [name]


def test_the_users_own_other_takes_what_fits_nothing():
    assert Categorizer(["Other", "price"]).labels == ["Other", "price"]
    assert categories_of(["Other", "price"], [QUADS[0], QUADS[5]]) == ["price", "Other"]


@pytest.mark.slow
@pytest.mark.parametrize("names", ["breakfast room staff price", "Frühstück Zimmer Personal Preis"])
def test_names_in_either_language_sort_german_and_english_quads(names):
    rows = [("Frühstück", "lecker", "QUALITY"), ("Zimmer", "klein", "DESIGN")]
    rows += [("Kellner", "freundlich", "SERVICE"), (None, "zu teuer", "PRICE")]
    quads = [dict(zip(("aspect", "opinion", "category"), r, strict=True), lang="de") for r in rows]
    quads += [QUADS[0], QUADS[6]]
    names = names.split()
    together = Categorizer(names).recategorize(quads)
    assert [quad["category"] for quad in together] == [*names, names[3], "OTHER"]
    assert [Categorizer(names).recategorize([quad])[0] for quad in quads] == together


@pytest.mark.parametrize("names", [["pizza", "pasta", "risotto"], ["café", "personal data"]])
def test_english_needs_no_multilingual_encoder(names, monkeypatch):
    load = encoder.load
    monkeypatch.setattr(encoder, "load", lambda which: which is encoder.ENGLISH and load(which))
    quad = {"aspect": names[0], "lang": "en", "sent": f"The {names[0]} was très good."}
    assert categories_of(names, [quad]) == names[:1]
