import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_acos.text.normalize import normalize, sentence_key

PARTS = [*"a #:)(<3\u0301é😍", "<br>", "<b>", "&amp;", "&#0;", "badfood"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t!", "don ' t !"),
        ("do n't !", "don ' t !"),
        ("don ' t !", "don ' t !"),
        ("“So-so” $9.50", '" so - so " $ 9 . 50'),
        ("``fine''", '" fine "'),
        ("cafe\u0301\u00a0ＯＫ", "café ok"),
        ("ham\u00adburger\u200b ❤️", "hamburger * red heart *"),
        ("Whopper™", "whopper tm"),
        ("[SSEP] </s> THE", "[ ssep ] < / s > the"),
        ("汤很冷", "汤 很 冷"),
        ("wifi👎🏻👎🏿 👎!", "wifi * thumbs down * !"),
        ("👍👎 🤦🏽‍♀️ 🇫🇷", "* thumbs up * * thumbs down * * woman facepalming * * france *"),
        ("ramen:-(( ok :D", "ramen * sad face * ok * grinning face *"),
        ("big : ( but nice : ) : )", "big * sad face * but nice * smiling face *"),
        ("too big : ( .", "too big * sad face * ."),
        ("I <3 it </3", "i * red heart * it * broken heart *"),
        ("I &lt;3 it &#128077;", "i * red heart * it * thumbs up *"),
        ("#WorstStayEver #badservice #top_10", "# worst stay ever # bad service # top 10"),
        ('<p class="a">I didn&#39;t<br/>un<b>do</b></p>', "i didn ' t undo"),
        ("fish &amp;amp; chips & # 34 ;", 'fish & chips "'),
    ],
)
def test_spelling(text, expected):
    assert normalize(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "at 10:30, in <30 minutes or <3 hours, for <3.5",
        "http://a.b/:D#badservice and C:/ or disk ( c : )",
        "for(;;) { f();) }",
        "pros : ( 1 ) price, size:S, grade: D",
        "a < b, a <b and c> d, <awful> </s> AT&T;",
        "FOOD#QUALITY is #1 in C#",
    ],
)
def test_look_alikes_are_left_as_typed(text):
    assert normalize(text).key == text.lower().replace(" ", "")


def test_offsets_point_into_the_original():
    text = "<b>Fish</b> &amp; 😍😍 #badservice"
    passage = normalize(text)
    typed = [text[start:end] for start, end in passage.offsets]
    assert typed == ["Fish", "&amp;", *["😍😍"] * 7, "#", "bad", "service"]
    assert passage.covering((text.index("😍") + 1, text.index(" #"))) == (2, 9)
    assert passage.covering((0, 3)) is None


def test_a_sentence_has_one_key_however_it_is_tokenised():
    assert sentence_key("It isn't big :(") == sentence_key("it is n ' t big : (")
    assert sentence_key("The ramen 😍") != sentence_key("The ramen 🤮")


@given(st.text() | st.lists(st.sampled_from(PARTS)).map("".join), st.integers(0, 9))
def test_offsets_are_ordered_and_inside_the_text(text, offset):
    passage = normalize(text, offset)
    assert len(passage.words) == len(passage.offsets)
    assert all(offset <= start < end <= offset + len(text) for start, end in passage.offsets)
    assert passage.offsets == sorted(passage.offsets)


@given(st.text("abZ İßñé\u0301’'.,\n👍"))
def test_each_word_comes_from_its_own_characters(text):
    passage = normalize(text)
    for word, (start, end) in zip(passage.words, passage.offsets, strict=True):
        assert word in normalize(text[start:end]).key


@given(st.text("aeN ñéÅ한.İ"))
def test_composed_and_decomposed_accents_are_one_spelling(text):
    assert normalize(unicodedata.normalize("NFD", text)).words == normalize(text).words


@given(st.text(st.characters(max_codepoint=127)))
def test_the_ascii_shortcut_changes_nothing(text):
    # Some emoticons count only at the end of a text.
    quick, slow = normalize(f"{text} x"), normalize(f"{text} x é")
    assert quick == slow.part(0, len(slow.words) - 1)
