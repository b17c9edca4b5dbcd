import pytest
from spacy.training import Example

from spacy_acos.doc.storage import Window, write_windows
from spacy_acos.pipeline.scorer import score_quads

TEXT = "Cold soup, nice bar."
SOUP, BAR = ("soup", "FOOD", "Cold", "negative"), ("bar", "ROOM", "nice", "positive")
IMPLIED = (None, "SERVICE", None, "negative")


def test_counts(gold):
    scores = score_quads(
        [
            Example(gold(TEXT, SOUP, SOUP, (*BAR[:3], "neutral")), gold(TEXT, SOUP, BAR, IMPLIED)),
            Example(gold(TEXT, SOUP), gold(TEXT, SOUP)),
            Example(gold(TEXT, BAR), gold(TEXT)),
            Example(gold(TEXT), gold(TEXT)),
        ]
    )
    assert (scores["acos_p"], scores["acos_r"]) == pytest.approx((2 / 4, 2 / 4))
    assert scores["acos_per_type"]["EAEO"] == pytest.approx({"p": 2 / 3, "r": 2 / 4, "f": 4 / 7})
    assert scores["acos_per_type"]["IAIO"]["r"] == pytest.approx(1 / 3)
    assert scores["acos_per_element"]["aspect"]["p"] == pytest.approx(3 / 4)
    assert scores["acos_false_alarms"] == 0.5


def test_terms_are_compared_as_strings(gold):
    predicted = gold("Soup? Cold soup.", ("Soup", *SOUP[1:]))
    assert score_quads([Example(predicted, gold(predicted.text, SOUP))])["acos_f"] == 1.0


def test_a_prediction_that_is_no_span_counts_as_wrong(gold):
    predicted = gold(TEXT)
    note = {
        "kind": "unplaced",
        "aspect": "soups",
        "category": "FOOD",
        "opinion": "cold",
        "sentiment": "negative",
    }
    write_windows(predicted, [Window(0, len(TEXT), notes=[note])])
    examples = [Example(predicted, gold(TEXT, SOUP)), Example(gold(TEXT, BAR), gold(TEXT, BAR))]
    assert score_quads(examples)["acos_p"] == pytest.approx(0.5)


def test_a_doc_that_nobody_labelled_is_not_scored(gold, blank):
    assert score_quads([Example(gold(TEXT, SOUP), blank.make_doc(TEXT))])["acos_f"] is None
