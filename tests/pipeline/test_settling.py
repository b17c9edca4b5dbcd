from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc

from spacy_acos.errors import AcosError


@pytest.fixture(scope="module")
def fast():
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"model": "fast", "domain": "general"})
    return nlp


def verdicts(doc):
    return [(x["aspect"], x["sentiment"]) for x in (quad.to_dict() for quad in doc._.quads)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Liked: The pool\nDisliked: The towels", [("pool", "positive"), ("towels", "negative")]),
        ("Cons: honestly the waiters were great", [("waiters", "positive")]),
        ("Cons: it would be nice to have a desk", [("desk", "negative")]),
        ("Coffee 9/10, parking 2/10", [("Coffee", "positive"), ("parking", "negative")]),
        ("Music\n☐ Wonderful\n☑ Boring", [("Music", "negative")]),
        ("0/10", [(None, "negative")]),
        ("★★★★★", [(None, "positive")]),
        ("Nothing", []),
        ("Pros: none\nCons: none", []),
    ],
)
def test_layout_decides_the_quads(fast, text, expected):
    doc = fast(text)
    assert verdicts(Doc(fast.vocab).from_bytes(doc.to_bytes())) == expected
    for quad in doc._.quads:
        assert quad.category
        assert all(x.text in quad.sent.text for x in (quad.aspect, quad.opinion) if x)


def test_a_bare_item_has_its_category_and_no_opinion(fast):
    (quad,) = fast("Cons: the price")._.quads
    assert (quad.category, quad.opinion) == ("PRICE", None)


def test_a_doc_with_its_own_sentences_is_read_whole(fast):
    doc = spacy.blank("en", vocab=fast.vocab).add_pipe("sentencizer")(
        fast.make_doc("Cons: rude staff")
    )
    assert [quad.sent.text for quad in fast(doc)._.quads] == ["Cons: rude staff"]


def test_a_model_from_another_start_is_read_whole(fast):
    model, other = fast.get_pipe("acos_generator").loaded_model, spacy.blank("en")
    component = other.add_pipe("acos_generator", config={"model": "fast", "domain": "general"})
    component.loaded_model = replace(model, given_spec=replace(model.spec, language=None))
    assert [quad.sent.text for quad in other("Cons: rude staff")._.quads] == ["Cons: rude staff"]


def test_a_span_group_gives_the_sides(fast):
    doc = fast.make_doc("The garden\n\nThe breakfast")
    doc.spans["acos_sides"] = [doc.char_span(0, 10, "positive"), doc.char_span(12, 25, "negative")]
    assert verdicts(fast(doc)) == [("garden", "positive"), ("breakfast", "negative")]
    doc.spans["acos_sides"] = [doc.char_span(0, 10, "liked")]
    with pytest.raises(AcosError, match="acos_sides"):
        fast(doc)
