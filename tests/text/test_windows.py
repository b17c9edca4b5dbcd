import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_acos.text.normalize import normalize
from spacy_acos.text.windows import sentence_spans, split

BLANK = spacy.blank("en")


@pytest.mark.parametrize(
    "sentences",
    [
        ["We came late.", "The fries were soggy."],
        ["great food.", "bad service!!!", "Never again"],
        ["It cost $ 9 . 50 at 7 p . m . with dr . pepper ."],
        ["Nice place... but loud."],
        ['He said "go."', "We went."],
        ["Pros: fast", "Cons: loud"],
        ["I didn't.", "She did."],
    ],
)
def test_own_sentences(sentences):
    doc = BLANK(("\n" if ":" in sentences[0] else " ").join(sentences))
    assert [span.text.strip() for span in sentence_spans([doc])[0]] == sentences
    assert not doc.has_annotation("SENT_START")


def test_the_docs_own_sentences_come_first():
    doc = Doc(BLANK.vocab, words=["A", ".", "B", "c"], sent_starts=[True, False, False, True])
    assert [span.text for span in sentence_spans([doc])[0]] == ["A . B", "c"]


@given(
    st.lists(st.sampled_from(["and", "soup", ",", "x" * 70]), min_size=1, max_size=90),
    st.integers(1, 20),
)
def test_splitting_loses_nothing(words, most):
    text = " ".join(words)
    parts = list(split(normalize(text), most))
    assert all(0 < len(part.words) <= most and len(part.key) <= 8 * most for part in parts)
    assert "".join(text[a:b] for part in parts for a, b in part.offsets) == "".join(words)
