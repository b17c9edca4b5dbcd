import pytest

from research.bundle import replay, unlabelled
from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.loaded import LoadedModel

SHARES = {("file", "column"): ("restaurant", 1.0)}


@pytest.fixture(autouse=True)
def reviews(monkeypatch):
    texts = [
        "Lovely bread here. The soup wasn’t HOT! We left early.",
        "Kind staff. Already labelled. KIND staff! Odd room. We paid.",
        "La sopa estaba fría y el camarero fue muy antipático con nosotros.",
    ]
    monkeypatch.setattr(unlabelled, "read_reviews", lambda *_: texts)
    scored = {"We came at six . the soup was n't hot ."}
    monkeypatch.setattr(unlabelled.Unlabelled, "_scored", lambda _: scored)


def test_no_review_with_a_scored_sentence_is_offered(nlp):
    known = [Record("gold", "already labelled")]
    found = unlabelled.Unlabelled(nlp, "").sentences(SHARES, 10, known)
    assert [x.text for x in found] == ["Kind staff.", "Odd room.", "We paid."]
    assert {x.domain for x in found} == {"restaurant"}


def test_only_what_the_teacher_is_sure_of_is_replayed(nlp, monkeypatch):
    sure = CharQuad((5, 10), "SERVICE#GENERAL", (0, 4), "positive", 0.9)
    answers = {"kind staff .": [sure], "odd room .": [sure, sure._replace(score=0.1)]}

    def extract(_, requests, settings):
        return [ParsedTarget(answers.get(x.passage.text, []), []) for x in requests]

    monkeypatch.setattr(LoadedModel, "extract", extract)
    monkeypatch.setattr(replay, "_SHARES", SHARES)
    found = replay.replayed(nlp, 10, [], "")
    assert [(x.text, x.domain, x.all_quads) for x in found] == [
        ("Kind staff.", "restaurant", [sure])
    ]
