import re
from pathlib import Path

import catalogue
import pytest

from spacy_acos import AcosError
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats import create_format
from spacy_acos.formats.codec import Codec
from spacy_acos.formats.scheme import Scheme
from spacy_acos.text.normalize import normalize

MANUAL = Path(__file__).parents[2] / "docs" / "papers.md"


def test_the_manuals_format_works_with_only_the_required_methods(monkeypatch):
    monkeypatch.setattr(catalogue, "REGISTRY", dict(catalogue.REGISTRY))
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], {})
    scheme = Scheme({"FOOD": "the food"}, ["negative", "positive"])
    codec = Codec(create_format({"name": "my.Slashes.v1"}), scheme)
    text = "The pizza was hot."
    passage = normalize(text)
    quads = [
        CharQuad((4, 9), "FOOD", (14, 17), "positive"),
        CharQuad(None, "FOOD", None, "negative"),
    ]
    target = codec.write(quads, passage, text)
    assert (
        target == "pizza // the food // hot // positive ;; NULL // the food // NULL // negative ;;"
    )

    def read(target, **options):
        parsed = codec.read(target, passage, **options)
        return [quad[:4] for quad in parsed.quads], [note["kind"] for note in parsed.notes]

    expected = [quad[:4] for quad in quads]
    assert read(target) == (expected, [])
    assert read(codec.write([], passage, text)) == ([], [])
    assert read("pizza // hot ;;") == ([], ["dropped"])
    assert read(target[:-6], truncated=True) == (expected[:1], ["truncated"])
    assert codec.fixed_words() is None
    with pytest.raises(AcosError, match="cannot be constrained"):
        codec.grammar(passage)
