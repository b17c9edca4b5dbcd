import catalogue
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_acos.text.normalize import normalize
from spacy_acos.text.windows import passages, sentence_spans, split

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


def read(spans):
    return [passage.text for passage in passages(spans, 128)]


@pytest.mark.parametrize("has_sentences", [False, True])
def test_html_is_read_as_the_text_that_it_shows(has_sentences):
    doc = BLANK("<p>It was cold.<br /><br />Fish &amp; chips.</p><li>Great pizza<br>Rude staff")
    if has_sentences:
        doc[len(doc) - 1].is_sent_start = False
    assert read(sentence_spans([doc])[0]) == [
        "it was cold .",
        "fish & chips .",
        "great pizza",
        "rude staff",
    ]


def test_spans_that_end_inside_a_tag_read_none_of_it():
    doc = BLANK('Cold <span class="a b">soup</span> &amp; tea')
    assert " ".join(read([doc[i : i + 1] for i in range(len(doc))])) == "cold soup & tea"


def test_splitting_keeps_an_emoji_whole():
    parts = split(normalize("one two three four five 😍 six seven"), 10)
    assert [part.words.count("*") for part in parts] == [0, 2]


def test_the_getter_is_in_the_registry_of_spacy_transformers():
    getters = catalogue.Registry(("spacy", "span_getters"))
    assert getters.get("spacy-acos.sentence_spans.v1")() is sentence_spans
    assert [len(spans) for spans in sentence_spans([BLANK(""), BLANK(" \n")])] == [0, 1]
