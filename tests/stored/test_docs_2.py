"""Docs as version 2 of the storage wrote them. They are never made again."""

import json
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.doc.storage import Window, read_windows

STORED = Path(__file__).with_name("format-2")
SEAT = CharQuad((6, 12), "seat", (0, 5), "positive", 0.75, "COMFORT", 0.5)
RUST = CharQuad(None, "RELIABILITY", (17, 23), "negative", 0.5)
WINDOWS = [
    Window(0, 13, [SEAT], "general", domain_is_set=True),
    Window(14, 36, [RUST], "general", notes=[{"kind": "truncated"}], domain_is_set=True),
]


def test_a_doc_bin():
    whole, joined = DocBin().from_disk(STORED / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert read_windows(whole) == WINDOWS
    assert joined.text == "Comfy saddle. It rained for a whole week."
    assert read_windows(joined) == WINDOWS[:1]
    assert b"rusted" not in joined.to_bytes() + whole[:3].as_doc(copy_user_data=True).to_bytes()


def test_json():
    doc = Doc(spacy.blank("en").vocab).from_json(json.loads((STORED / "doc.json").read_bytes()))
    assert read_windows(doc) == WINDOWS
    doc._.quads = doc._.quads[1:]
    assert [span.text for span in doc.spans["opinions"]] == ["rusted"]


def test_it_has_no_referents():
    whole, _ = DocBin().from_disk(STORED / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert [quad.to_dict()["referent"] for quad in whole._.quads] == [None, None]
