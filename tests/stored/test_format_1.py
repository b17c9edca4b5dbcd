"""Files that a released version wrote. They are never made again: later code must open them."""

from pathlib import Path

import pytest
import spacy

from spacy_acos.corpus.docs import read_examples
from spacy_acos.corpus.reading import read_records
from spacy_acos.doc.char_quad import ELEMENTS, CharQuad

STORED = Path(__file__).with_name("format-1")
REVIEW = "Comfy saddle, but it rusted in a month."
QUADS = [("saddle", "SEAT", "Comfy", "5 stars"), (None, "DURABILITY", None, "1 star")]


def quads_of(doc):
    return [tuple(quad.to_dict()[name] for name in ELEMENTS) for quad in doc._.quads]


def test_a_training_corpus():
    docs = [eg.reference for eg in read_examples(STORED / "corpus.spacy", spacy.blank("en"))]
    assert [(doc.text, doc._.acos_domain, quads_of(doc)) for doc in docs] == [
        (REVIEW, "bikes", QUADS),
        ("I ride it to work.", "bikes", []),
    ]
    assert [quad.referent for quad in docs[0]._.quads] == [None, None]


def test_a_trained_pipeline():
    doc = spacy.load(STORED / "pipeline")(REVIEW)
    assert (doc._.acos_domain, quads_of(doc)) == ("bikes", QUADS)


@pytest.mark.parametrize("name", ["quads.csv", "quads.jsonl"])
def test_an_output_file(name):
    records, faults = read_records(STORED / name)
    assert not faults
    assert [(record.text, record.all_quads) for record in records] == [
        ("The soup was cold.", [CharQuad((4, 8), "FOOD#QUALITY", (13, 17), "negative")]),
        ("We came by bus.", []),
    ]
