import pytest

import spacy_acos
from spacy_acos.display.tone import tones

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("style", ["span", "arc"])
def test_text_and_labels_stay_text(page, gold, style):
    doc = gold(
        f"Cold {HOSTILE} soup.",
        (HOSTILE, f"{HOSTILE}&", "Cold", "negative"),
        (None, "B", None, "positive"),
    )
    html = spacy_acos.render(doc, style, page=True)
    page.set_content(html)
    shown = page.locator("body").text_content()
    assert page.locator("img").count() == 0
    assert f"{HOSTILE}&" in shown and "− negative" in shown and "[implicit" in shown
    assert all(
        color in html
        for color in {"span": ("#f7b08f", "#8fd3c1"), "arc": ("#b3400e", "#0b6e58")}[style]
    )


def test_span_labels_do_not_run_into_each_other(page, gold):
    doc = gold("Tea bad", ("Tea", "DRINKS#STYLE_OPTIONS", "bad", "negative"))
    page.set_content(spacy_acos.render(doc, page=True))
    first, second = (page.get_by_text(text).bounding_box() for text in ("DRINKS#", "negative"))
    assert first["x"] + first["width"] <= second["x"]


def test_a_lacking_element_is_not_called_implicit(gold):
    doc = gold("Cold soup.", ("soup", None, None, "negative"))
    next(iter(doc.user_data.values()))["elements"] = ("aspect", "sentiment")
    for style in ("span", "arc"):
        html = spacy_acos.render(doc, style)
        assert "implicit" not in html and "negative" in html


def test_tones_of_other_schemes():
    labels = ["1 star", "3 stars", "★★★★", "very negative", "conflict", "POS"]
    assert list(tones(labels).values()) == [
        "negative",
        "neutral",
        "positive",
        "negative",
        "neutral",
        "positive",
    ]
