import pytest

from spacy_acos import AcosError, to_dataframe
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.doc.storage import Window, write_windows


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).values.tolist()


def test_wide_has_a_row_for_each_doc(gold):
    quads = [(None, "price", None, "5 stars"), (None, "price", None, "3 stars")]
    docs = [
        gold("Cheap but late.", *quads, (None, "delivery", None, "1 star"), domain="shop"),
        gold("It came on Monday."),
    ]
    frame = to_dataframe(zip(docs, [{"price": 9, "doc": "a"}, {}], strict=True), wide=True)
    names = ["doc", "input_price", "input_doc", "domain", "overall", "delivery", "price"]
    assert list(frame) == [*names, "acos_lang"]
    first, second = cells(frame[names])
    assert first == [0, 9, "a", "shop", "mixed", "negative", "positive"]
    assert second == [1, *[None] * 6]
    assert list(to_dataframe([], wide=True)) == ["doc", "domain", "overall", "acos_lang"]


def test_wide_needs_sentiments(gold):
    with pytest.raises(AcosError, match="no sentiment"):
        to_dataframe(gold("Cold soup.", ("soup", None, "Cold", None)), wide=True)


def test_the_fit_is_a_column_only_with_your_categories(gold):
    doc = gold("Cold soup.", ("soup", "food", None, "negative"))
    frame = to_dataframe(doc)
    assert "category_fit" not in frame and frame["opinion_start"].dtype == "Int64"
    doc._.quads = [doc._.quads[0].to_dict() | {"model_category": "FOOD", "category_fit": 0.5}]
    assert cells(to_dataframe(doc))[0][-3:-1] == ["FOOD", 0.5]


@pytest.mark.parametrize("wide", [False, True])
def test_each_row_names_its_language(blank, wide):
    doc = blank("Kalte Suppe.")
    write_windows(doc, [Window(0, 12, [CharQuad((6, 11), "FOOD", None, "negative")], lang="de")])
    assert list(to_dataframe(doc, wide=wide)["acos_lang"]) == ["de"]
