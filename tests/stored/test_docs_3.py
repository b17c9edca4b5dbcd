"""Docs as version 3 of the storage wrote them. They are never made again."""

from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.doc.storage import Window, read_windows

SEAT = CharQuad((6, 12), "seat", (0, 5), "positive", 0.75)
RUST = CharQuad(None, "RELIABILITY", (17, 23), "negative", 0.5)


def test_a_doc_and_its_slice():
    stored = DocBin().from_disk(Path(__file__).with_name("format-3") / "docs.spacy")
    whole, piece = stored.get_docs(spacy.blank("en").vocab)
    notes = [{"kind": "dropped", "generated": "a month"}]
    assert read_windows(whole) == [
        Window(0, 13, [SEAT], "general", lang="en"),
        Window(14, 36, [RUST], "general", notes=notes, lang="en"),
    ]
    assert read_windows(piece) == [Window(0, 12, [RUST.shift(-14)], "general", lang="en")]
