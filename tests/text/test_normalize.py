import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_acos.text.normalize import normalize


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
    ],
)
def test_spelling(text, expected):
    assert normalize(text).text == expected


@given(st.text(), st.integers(0, 9))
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
    quick, slow = normalize(text), normalize(f"{text} é")
    assert quick == slow.part(0, len(slow.words) - 1)
