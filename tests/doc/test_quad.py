import pickle
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc

from spacy_acos import AcosError, Quad
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.doc.quad import quad_dicts
from spacy_acos.doc.span_group import write_span_group
from spacy_acos.doc.storage import Window, read_windows, write_windows

ENGLISH = spacy.blank("en")


def rows(doc):
    return [quad.to_dict() for quad in doc._.quads]


def test_a_quad_carries_the_users_category():
    doc = ENGLISH("Hi. Cold soup, kind staff.")
    plain = CharQuad((9, 13), "FOOD", (4, 8), "negative", 0.5)
    fitted = CharQuad((20, 25), "people", (15, 19), "positive", 0.9, "SERVICE", 0.0)
    windows = [Window(4, 26, [plain, fitted])]
    write_windows(doc, windows)
    first, second = expected = quad_dicts(doc.text, windows)
    assert not {"model_category", "category_fit"} & set(first)
    assert (second["aspect"], second["model_category"], second["category_fit"]) == (
        "staff",
        "SERVICE",
        0.0,
    )
    assert rows(Doc(doc.vocab).from_bytes(doc.to_bytes())) == expected
    for quads in (doc._.quads, expected):
        doc._.quads = quads
        assert rows(doc) == expected


def review():
    doc = ENGLISH("The soup was cold. Kind staff, fair prices. Never again! ")
    food = CharQuad((4, 8), "FOOD", (13, 17), "negative")
    price = CharQuad((36, 42), "PRICE", (31, 35), "positive")
    service = CharQuad((24, 29), "SERVICE", (19, 23), "positive")
    overall = CharQuad(None, "OVERALL", None, "negative")
    windows = [(0, 18, [food]), (19, 43, [price, service]), (44, 57, [overall])]
    write_windows(doc, [Window(*window, "inn") for window in windows])
    return doc


def categories(holder):
    return [quad.category for quad in holder._.quads]


def terms(group):
    return [(span.text, span.label_) for span in group]


def test_setting_quads():
    doc = ENGLISH("The soup was cold.")
    doc._.quads = [Quad(doc[1:2], "FOOD", doc[3:4], "negative")]
    assert doc._.quads == [Quad(doc[1:2], "FOOD", doc[3:4], "negative", 1.0, doc[:])]
    with pytest.raises(AcosError, match="not at characters"):
        doc._.quads = [{"aspect": "soup", "aspect_start": 0, "aspect_end": 4}]
    assert len(doc._.quads) == 1


def test_a_replaced_span_brings_its_characters():
    doc = ENGLISH("Lukewarm fish soups")
    doc._.quads = [{"aspect_start": 14, "aspect_end": 18}]
    (quad,) = doc._.quads
    assert (quad.aspect.text, quad.to_dict()["aspect"]) == ("soups", "soup")
    assert replace(quad, aspect=doc[1:]).to_dict()["aspect"] == "fish soups"


def test_an_empty_doc_can_hold_a_quad():
    doc = ENGLISH("")
    doc._.quads = [Quad(category="OVERALL")]
    assert categories(doc) == categories(doc[:]) == ["OVERALL"]


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (0, 14, ["FOOD", "SERVICE", "PRICE", "OVERALL"]),
        (1, 4, ["FOOD"]),
        (0, 3, []),
        (5, 9, ["SERVICE"]),
        (11, 14, ["OVERALL"]),
        (11, 13, []),
        (3, 3, []),
    ],
)
def test_a_span_has_the_quads_inside_it(start, end, expected):
    doc = review()
    span = doc[start:end]
    assert categories(span) == categories(span.as_doc(copy_user_data=True)) == expected
    assert all(quad in doc._.quads for quad in span._.quads)


def test_a_spans_quads_follow_the_doc():
    doc = review()
    assert categories(doc[:11]) == ["FOOD", "SERVICE", "PRICE"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert doc[:4]._.quads[0].aspect.text == "The soup"
    doc._.quads = doc._.quads[1:]
    assert categories(doc[:10]) == ["SERVICE", "PRICE"]
    doc.user_data.clear()
    assert categories(doc[:]) == []
    with pytest.raises(AcosError, match="Set doc._.quads"):
        doc[:4]._.quads = []


def test_all_sentences_together_read_the_doc_once(monkeypatch):
    doc, reads = Doc.from_docs([review()] * 20), []
    monkeypatch.setattr(
        "spacy_acos.doc.quad.read_windows", lambda x: reads.append(1) or read_windows(x)
    )
    for start in range(0, len(doc), 14):
        doc.user_data["unrelated", start] = True
        assert len(doc[start : start + 14]._.quads) == 4
    assert len(reads) == 1


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: doc,
        lambda doc: Doc.from_docs([ENGLISH("Hi."), doc]),
        lambda doc: doc[5:].as_doc(copy_user_data=True),
        lambda doc: Doc(doc.vocab).from_json(doc.to_json(underscore=["acos_window"])),
    ],
)
def test_setting_quads_refreshes_the_group_that_the_component_wrote(copy):
    doc = review()
    write_span_group(doc, read_windows(doc), "opinions")
    doc = copy(doc)
    doc._.quads = [quad for quad in doc._.quads if quad.category == "SERVICE"]
    assert list(doc.spans) == ["opinions"]
    assert terms(doc.spans["opinions"]) == [("Kind", "OPINION"), ("staff", "ASPECT")]
    doc._.quads = []
    assert terms(doc.spans["opinions"]) == []


def test_a_doc_with_no_group_gets_one_by_asking():
    doc = review()
    doc._.quads = doc._.quads[:1]
    assert not doc.spans
    doc.spans["acos"] = []
    doc._.quads = doc._.quads
    assert terms(doc.spans["acos"]) == [("soup", "ASPECT"), ("cold", "OPINION")]


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: doc,
        lambda doc: Doc.from_docs([doc]),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
)
def test_the_group_follows_merged_tokens(copy):
    doc = review()
    write_span_group(doc, read_windows(doc), "acos")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    doc = copy(doc)
    found = [span.text for span in doc.spans["acos"]]
    assert found == ["The soup", "cold", "Kind", "staff", "fair", "prices"]


def domains(doc):
    return {(window.domain, window.domain_is_set) for window in read_windows(doc)}


def test_setting_quads_keeps_the_domain_and_who_chose_it():
    doc = review()
    doc._.quads = doc._.quads[:2]
    assert domains(doc) == {("inn", False)}
    doc._.acos_domain = "hotel"
    doc._.quads = doc._.quads[:1]
    assert domains(doc) == domains(doc[11:].as_doc(copy_user_data=True)) == {("hotel", True)}
    joined = Doc.from_docs([doc, review()])
    joined._.quads = joined._.quads
    assert domains(joined) == {("hotel", True), ("inn", False)}


@pytest.mark.parametrize("text", ["", " ", "Cold soup. "])
def test_setting_the_domain_labels_nothing_and_none_undoes_it(text):
    doc = ENGLISH(text)
    doc._.acos_domain = "hotel"
    assert doc._.acos_domain == "hotel" and domains(doc) == {("hotel", True)}
    assert not any(window.annotated for window in read_windows(doc))
    doc._.acos_domain = None
    assert doc._.acos_domain is None and doc.user_data == {}


def test_no_domain_keeps_the_quads():
    doc = review()
    doc._.acos_domain = None
    assert domains(doc) == {(None, False)} and len(doc._.quads) == 4
    with pytest.raises(AcosError, match="name or None"):
        doc._.acos_domain = ["hotel"]
