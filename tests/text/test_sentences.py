from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_acos.text.sentences import sentence_starts

LONG = "On our second evening in town we finally got a table at Luigi's"


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \r", "<br />", "<br>\n"])
@pytest.mark.parametrize(
    "marked",
    [
        "The lamb was not\nTasty.",
        "We did not like the\nCaesar salad.",
        "I don't think\nI would recommend the lamb.",
        "It wasn’t\nGood",
        "We really enjoyed\nMaria's tour.",
        "The soup came\ncold.",
        "the pizza came\ncold and the\nwaiter left",
        f"{LONG}\nTrattoria and loved it.",
        f"{LONG}\n|The food was cold.",
        "Great hotel\n|We stayed two nights.",
        "Would not recommend\n|Rude staff\n|Cold food",
        "fast boot\n|loud fan\n|no ports",
        "Pros:\n|- fast and\n|- light\n|Cons: loud\n|• hot",
        "1. Great screen\n|2) bad keys\nthat stick",
        "It was not\n\n|Tasty.",
        "Too salty :(\n|The bread was fine.",
        "Good.\n|but slow",
        "The ramen! 😍 |We left. :(\n|Bye",
        "Fine. |👎 for the wifi",
        "Good!|The end.|It is at www.Shop.Com, for 9.50 or so.",
        "I gave it 5. |3 days later it broke.",
        "汤很冷。|服务很差。",
    ],
)
def test_a_sentence_starts_at_each_bar(marked, line_break):
    sentences = marked.replace("\n", line_break).split("|")
    text = "".join(sentences)
    assert [text[a:b] for a, b in pairwise([0, *sentence_starts(text), None])] == sentences


@given(st.lists(st.sampled_from([*"aB1 .!\n\r\x1c)😍", "<p>", "&nbsp;", "not"])).map("".join))
def test_starts_are_ordered_and_inside_the_text(text):
    assert all(a < b for a, b in pairwise([0, *sentence_starts(text), len(text) or 1]))


@pytest.mark.parametrize(
    "sentences",
    [
        ["房间很干净。", "服务差!", "不会再来"],
        ["「おいしい。」", "また来ます。"],
        ["खाना अच्छा था। ", "कमरा गंदा था।"],
        ["أين الخدمة؟ ", "الغرفة سيئة."],
        ["Am 3. März kam ca. Zehn Uhr die Ware. ", "Gut."],
        ["I am 30. ", "It fits."],
        ["ห้องสะอาด " + "อาหารอร่อย" * 6 + " ", "พนักงาน ไม่สุภาพ"],
    ],
)
def test_every_scripts_stops(sentences):
    starts = [len("".join(sentences[:at])) for at in range(1, len(sentences))]
    assert sentence_starts("".join(sentences)) == starts
