import json
import pickle
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_acos
from spacy_acos import AcosError, Quad
from spacy_acos.pipeline.scorer import score_quads
from spacy_acos.text.normalize import normalize
from spacy_acos.training.gold import gold_passages

ENGLISH = spacy.blank("en")
TEXT = "We met Zoltan today. He was rude. Never again."


@pytest.fixture
def doc():
    doc = ENGLISH(TEXT)
    quad = Quad(category="STAFF", opinion=doc[7:8], sentiment="negative", referent=doc[2:3])
    doc._.quads = [quad, replace(quad, opinion=None, sent=doc[9:])]
    return doc


def referents(doc):
    return [quad.referent and quad.referent.text for quad in doc._.quads]


def cut(span):
    return span.as_doc(copy_user_data=True)


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    return doc


def set_again(doc):
    doc._.quads = [quad.to_dict() for quad in doc._.quads]
    return doc


def test_it_is_a_span_and_its_quad_gets_a_sentence(doc):
    quad = doc._.quads[0]
    assert (quad.aspect, quad.referent, quad.sent.text) == (None, doc[2:3], "He was rude.")
    assert [quad.to_dict()[f"referent{x}"] for x in ("", "_start", "_end")] == ["Zoltan", 7, 13]
    assert (referents(doc[:5]), referents(doc[5:9])) == ([], ["Zoltan"])
    assert spacy_acos.to_dataframe(doc)["referent_end"].tolist() == [13, 13]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda doc: {"aspect": doc[5:6]}, "both an aspect and the referent"),
        (lambda doc: {"sent": doc[:]}, "not in an earlier sentence"),
        (lambda doc: {"referent": doc[5:6], "sent": None}, "not in an earlier sentence"),
        (lambda doc: {"referent": doc[9:10]}, "not in an earlier sentence"),
    ],
)
def test_a_referent_that_breaks_the_rule_is_refused(doc, change, cause):
    with pytest.raises(AcosError, match=cause):
        doc._.quads = [replace(doc._.quads[0], **change(doc))]
    assert referents(doc) == ["Zoltan"] * 2


@pytest.mark.parametrize(
    "handle",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(["acos_window"])))),
        lambda doc: next(DocBin(store_user_data=True, docs=[doc]).get_docs(doc.vocab)),
        lambda doc: Doc.from_docs([ENGLISH("Hello."), doc]),
        lambda doc: Doc.from_docs([cut(doc[:5]), cut(doc[5:])]),
        lambda doc: cut(doc[2:]),
        merged,
        set_again,
    ],
)
def test_it_survives(doc, handle):
    assert referents(handle(doc)) == ["Zoltan"] * 2


@pytest.mark.slow
def test_it_survives_other_processes(doc):
    assert referents(*ENGLISH.pipe([doc], n_process=2)) == ["Zoltan"] * 2


@pytest.mark.parametrize("start", [3, 5])
def test_a_slice_that_cuts_it_off_keeps_the_quad_and_none_of_the_words(doc, start):
    piece = cut(doc[start:])
    assert b"Zoltan" not in piece.to_bytes()
    assert referents(piece) == [None, None] and piece._.quads[0].opinion.text == "rude"


def test_it_does_not_land_on_other_text(doc):
    joined = Doc.from_docs([ENGLISH("We met Miriam today."), cut(doc[5:])])
    assert referents(joined) == [None, None]


@pytest.mark.parametrize("style", ["span", "arc"])
def test_pictures_name_it(doc, style):
    assert spacy_acos.render(doc, style, jupyter=False).count("Zoltan [earlier]") == 2


def test_gold_keeps_it_unless_the_passage_holds_it(doc):
    def taught(*ranges):
        passages = [normalize(TEXT[start:end], start) for start, end in ranges]
        found = gold_passages(doc, lambda docs: [passages], "inn")
        return [[(quad.aspect, quad.referent) for quad in x.quads] for x in found]

    assert taught((0, 20), (21, 33), (34, 46)) == [[], [(None, (7, 13))], [(None, (7, 13))]]
    assert taught((0, 46)) == [[((7, 13), None)] * 2]


def test_a_second_score_counts_it_as_the_aspect(doc):
    predicted = doc.copy()
    first, second = predicted._.quads
    predicted._.quads = [first, replace(second, referent=None)]
    scores = score_quads([Example(predicted, doc)])
    assert (scores["acos_f"], scores["acos_with_referents_f"]) == (1.0, 0.5)
    doc._.quads = [replace(quad, referent=None) for quad in doc._.quads]
    scores = score_quads([Example(predicted, doc)])
    assert scores["acos_f"] == 1.0 and "acos_with_referents_f" not in scores
