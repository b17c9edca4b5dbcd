import pytest

from spacy_acos import AcosError
from spacy_acos.corpus.reading import read_records

SOUP = '<aspectTerm term="Soup" polarity="positive" from="0" to="4"/>'
OPINION = '<Opinions><Opinion category="FOOD" polarity="positive"/></Opinions>'


def sentence(text, terms="", **categories):
    listed = "".join(
        f'<aspectCategory category="{x}" polarity="{y}"/>' for x, y in categories.items()
    )
    labels = f"<aspectTerms>{terms}</aspectTerms><aspectCategories>{listed}</aspectCategories>"
    return f"<sentence><text>{text}</text>{labels}</sentence>\n"


def sentences(*parts):
    return f"<sentences>{''.join(parts)}</sentences>"


def test_terms_get_categories_where_the_whole_file_is_clear(read):
    content = sentences(
        sentence("Soup good, but dear.", SOUP, food="positive", price="negative"),
        sentence("Slow.", service="negative"),
    )
    assert read("a.xml", content).quads == [
        ("Soup", "food", None, "positive"),
        (None, "price", None, "negative"),
        (None, "service", None, "negative"),
    ]


def test_terms_or_categories_where_it_is_not(read):
    content = sentences(
        sentence("Soup good and cheap.", SOUP, food="positive", price="positive"),
        sentence("Slow.", service="negative"),
        sentence("We came."),
    )
    found = read("a.xml", content)
    assert found.quads == [("Soup", None, None, "positive"), (None, None, None, "negative")]
    assert "--layout semeval-categories" in found.said and len(found.records) == 3
    found = read("a.xml", content, layout="semeval-categories")
    assert [quad[:2] for quad in found.quads] == [(None, x) for x in ("food", "price", "service")]


def test_a_reviews_opinions_leave_no_sentence_marked_as_having_none(read):
    review = sentences(sentence("We came."), sentence("Tasty."))
    found = read("a.xml", f"<Reviews><Review>{review}{OPINION}</Review></Reviews>")
    assert found.quads == [(None, "FOOD", None, "positive")]
    assert found.records[0].text == "We came. Tasty." and not found.records[0].sentences


def test_out_of_scope_sentences_are_left_out(read, tmp_path):
    review = sentences(
        '<sentence OutOfScope="TRUE"><text>The bar next door is awful.</text></sentence>',
        sentence("Soup good.", SOUP),
    )
    found = read("a.xml", f"<Review>{review}</Review>")
    assert found.records[0].text == "Soup good." and found.quads[0][0] == "Soup"
    assert "Left out 1 OutOfScope" in found.said
    assert len(read_records(tmp_path / "a.xml")[0][0].sentences) == 2


@pytest.mark.parametrize(
    ("bad", "layout", "cause"),
    [
        (sentence("Slow.", '<opinion polarity="negative"/>'), None, "<opinion> is no SemEval"),
        (sentence("", service="negative"), None, "labels and no text"),
        (sentence("Soup good.", SOUP), "semeval-categories", "no category"),
    ],
)
def test_labels_that_cannot_be_read_are_faults(read, bad, layout, cause):
    found = read("a.xml", sentences(sentence("Dear.", price="negative"), bad), layout=layout)
    assert len(found.records) == 1 and cause in found.faults[0]


def test_an_unlabelled_test_file_is_refused(read):
    with pytest.raises(AcosError, match="no labels"):
        read("a.xml", sentences(sentence("Awful soup.")))
