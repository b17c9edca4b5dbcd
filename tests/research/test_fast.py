from research.fast import texts
from spacy_acos.corpus.record import Record


def test_no_review_with_a_scored_sentence_is_distilled(nlp, monkeypatch):
    reviews = [
        "Lovely bread here. The soup wasn’t HOT! We left early.",
        "Kind staff. Already labelled. Kind staff!",
        "La sopa estaba fría y el camarero fue muy antipático con nosotros.",
    ]
    monkeypatch.setattr(texts, "_UNLABELLED", {("file", "column"): ("restaurant", 1.0)})
    monkeypatch.setattr(texts, "read_reviews", lambda *_: reviews)
    scored = {"We came at six . the soup was n't hot ."}
    monkeypatch.setattr(texts.Texts, "_scored", lambda _: scored)
    found = texts.Texts(nlp, "").unlabelled(10, [Record("gold", "already labelled")])
    assert [(x.passage.text, x.domain) for x in found] == [("kind staff .", "restaurant")]
