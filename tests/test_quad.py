import spacy
from spacy.tokens import Doc

from spacy_acos.char_quad import CharQuad
from spacy_acos.quad import quad_dicts
from spacy_acos.storage import Window, write_windows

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
