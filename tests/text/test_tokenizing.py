import pickle

import pytest
import spacy
from spacy.tokens import Doc

from spacy_acos.text.tokenizing import guard_tokenizer, make_doc

BLANK = spacy.blank("en")
SHOUT = "It isn't  bad. Great" + "!" * 1000 + " We'll be back. "


def tokens(doc):
    return [(token.text, token.whitespace_, token.norm_) for token in doc]


def recording(nlp):
    """The runs that the tokenizer searches for a suffix, which is where its time goes."""
    searched, search = [], nlp.tokenizer.suffix_search
    nlp.tokenizer.suffix_search = lambda run: searched.append(run) or search(run)
    return searched


@pytest.mark.parametrize(
    "text",
    ["", " I can't!!! :)\n", "See https://example.com/" + "a-b/c?d=e&" * 15 + "x.", "=" * 80],
)
def test_ordinary_text_keeps_its_tokens(text):
    assert tokens(make_doc(BLANK, text)) == tokens(BLANK(text))


@pytest.mark.parametrize("run", ["!" * 1000, "(" * 250, "a:" * 500, "'s" * 300, "x" * 5000])
def test_a_long_run_keeps_its_text_and_its_neighbours(run):
    text = f"It isn't  bad {run} we'll see "
    doc = make_doc(BLANK, text)
    assert doc.text == text and not doc.has_annotation("SENT_START")
    assert tokens(doc[:5]) == tokens(BLANK("It isn't  bad "))
    assert tokens(doc[-3:]) == tokens(BLANK("we'll see "))
    assert max(map(len, doc)) <= 2000


def test_a_guarded_pipeline_pickles_and_never_searches_a_long_run():
    nlp = spacy.blank("xx")
    saved = nlp.to_bytes(exclude=["vocab"])
    guard_tokenizer(nlp)
    assert nlp.to_bytes(exclude=["vocab"]) == saved
    nlp = pickle.loads(pickle.dumps(nlp))
    searched = recording(nlp)
    assert nlp(SHOUT).text == next(nlp.pipe([SHOUT])).text == SHOUT
    assert max(map(len, searched)) < 200


def test_a_users_tokenizer_and_length_limit_hold():
    nlp = spacy.blank("xx")
    nlp.max_length = 500
    with pytest.raises(ValueError, match="E088"):
        make_doc(nlp, SHOUT)
    nlp.tokenizer = lambda text: Doc(nlp.vocab, [text], [False])
    assert len(make_doc(nlp, "!" * 400)) == 1


def test_each_letter_of_an_unspaced_script_is_a_token(blank):
    text = "Good WiFi很差，น้ำ https://example.cn/房间 "
    doc = make_doc(blank, text)
    assert doc.text == text and len(make_doc(blank, "很好.不错")) == 5
    assert [x.text for x in doc] == ["Good", "WiFi", "很", "差", "，", "น้", "ำ", text.split()[-1]]
