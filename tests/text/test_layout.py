import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_acos.text.layout import Side, find_layout
from spacy_acos.text.layout.lexicon import heading_of
from spacy_acos.text.normalize import normalize

SIGNS = {"positive": "+", "neutral": "~", "negative": "-", None: "?"}


def points(text, *columns):
    """Such as "+screen", or "-Service|1/5" where there is an opinion."""
    return [
        SIGNS[sentiment] + "|".join(text[slice(*x)] for x in (subject, opinion) if x)
        for subject, opinion, sentiment in find_layout(text, columns).points
    ]


def unskipped(text):
    ranges = find_layout(text).skipped
    kept = (" " if any(a <= at < b for a, b in ranges) else x for at, x in enumerate(text))
    return " ".join("".join(kept).split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pros: lid, base Cons: cord", ["+lid", "+base", "-cord"]),
        ("Pros - lid and base. Cons - cord.", ["+lid", "+base", "-cord"]),
        ("PROS\n- lid\n\nCONS\n-----\n- cord", ["+lid", "-cord"]),
        ("What I didn’t like:\nThe lid\nThe cord", ["-The lid", "-The cord"]),
        ("What do you like best?\nLid\nWhat could be better?\nCord", ["+Lid", "-Cord"]),
        ("Good: lid\nBad: cord", ["+lid", "-cord"]),
        ("Vorteile: Deckel\nNachteile: Kabel", ["+Deckel", "-Kabel"]),
        ("Je n'ai pas aimé : le câble", ["-le câble"]),
        ("优点：屏幕、价格\n缺点：无", ["+屏幕", "+价格"]),
        ("+ lid\n- cord\n+/- size", ["+lid", "-cord"]),
        ("Cons:\n+ lid\n+ cord", ["-lid", "-cord"]),
        ("[h1]Cons[/h1]\n[list][*]lid[*]cord[/list]", ["-lid", "-cord"]),
        ("Cons:<ul><li>lid</li><li>cord</li></ul><p>We use it daily.</p>", ["-lid", "-cord"]),
        ("Cons: cord\n\nIt came on Monday", ["-cord"]),
        ("Cons:\n- cord\nIt came on Monday", ["-cord"]),
        ("Cons: cord. Overall a fine kettle.", ["-cord"]),
        ("Cons:\ncord\nVerdict:\nbuy it", ["-cord"]),
        ("Cons: honestly, the cord", ["-the cord"]),
        ("Pros: n/a\nCons: none that I can think of", []),
        ("Cons: Nothing, it was perfect", []),
        ("Cons: There are no cons to working here", []),
        ("Cons: I didn't see anything bad about the firm", []),
        ("Cons: There weren't really any! A fine firm", []),
        ("Cons: None to report right now", []),
        ("Cons: Not at this time", []),
        ("Pros: Nothing good to say about them", []),
        ("Cons: not worth it", ["-not worth it"]),
        ("Cons: no time", ["-no time"]),
        ("Cons: no pros", ["-no pros"]),
        ("Cons: nothing to do", ["-nothing to do"]),
        ("Cons: not any parking", ["-not any parking"]),
        ("Cons: nothing works, no manual", ["-nothing works", "-no manual"]),
        ("Cons: lid, cord, the base was loose and ugly", ["-lid", "-cord"]),
    ],
)
def test_items_take_their_side(text, expected):
    assert points(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lid 5/5\nCord: 1/5", ["+Lid|5/5", "-Cord|1/5"]),
        ("lid 6/10 cord 4.5/10", ["~lid|6/10", "-cord|4.5/10"]),
        ("I'd give the lid a 2 out of 5.", ["-the lid|2 out of 5"]),
        ("9/10 for the lid", ["+the lid|9/10"]),
        ("Overall: 92/100", ["+92/100"]),
        ("11/10 would buy again", ["+11/10"]),
        ("Lid ★★☆☆☆ (2/5)", ["-Lid|★★☆☆☆"]),
        ("Lid ⭐\nCord ⭐⭐⭐⭐", ["-Lid|⭐", "+Cord|⭐⭐⭐⭐"]),
        ("Food: 2 Service: 5", ["-Food|2", "+Service|5"]),
        ("Cons: lid 4/5", ["+lid|4/5"]),
        ("== Lid ==\n☐ Tight\n☑ Loose", ["?Lid|Loose"]),
        ("Lid: [ ] Tight [x] Loose Cord: [x] Long [ ] Short", ["?Lid|Loose", "?Cord|Long"]),
    ],
)
def test_ratings_and_ticked_boxes(text, expected):
    assert points(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "- lid\n- cord",
        "✅ Great lid",
        "⭐ Great lid",
        "Good\n\nThe lid fits.",
        "Very good: the lid fits.",
        "It has its pros and cons: see below.",
        "What I like about it is the lid",
        "What's not to like? It boils.",
        "Open 24/7 since 3/5/2024. Add 1/2 a cup.",
        "Ordered 3/10, and it came on 5/10.",
        "4 out of 5 dentists agree, and 2 of 5 cups broke.",
        "A 5 star hotel. Adults: 2 Children: 1",
        "My pain was 9/10.",
        "Nothing works.",
        "With a better lid I would have given 10/10.",
        "cons : no lid .",
        "○ lid\n○ cord",
    ],
)
def test_other_text_has_no_layout(text):
    layout = find_layout(text)
    assert (layout.skipped, layout.sides, layout.points) == ([], [], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Translated by Google) Cold soup\n\n(Original)\nSopa fría", "Cold soup"),
        ("Sopa fría\n\n(Translated by Google)\nCold soup", "Cold soup"),
        ("Liked: Nothing, it was awful", ", it was awful"),
        ("Cons: no cons loved it here", "loved it here"),
        ("Cons: no cons for me except the pay", "except the pay"),
        ("No Negative", ""),
        ("N/A", ""),
        ("Lid\n☐ Tight\n☑ Loose", "Loose"),
    ],
)
def test_what_is_left_to_read(text, expected):
    assert unskipped(text) == expected


def test_a_column_holds_to_its_end():
    text = "Fine\n\n- lid\n\nThe cord\n\nNichts"
    columns = Side((6, 21), "negative"), Side((23, 29), "positive")
    assert points(text, *columns) == ["-lid", "-The cord"]


@pytest.mark.parametrize("label", ["Did you like it?", "Pros and cons", "Not bad", "Good food"])
def test_labels_that_name_no_side(label):
    assert heading_of(label) is None


def test_bbcode_is_not_read():
    text = "[url=http://a.example]The lid[/url] is [b]loose[/b] [sic]"
    assert normalize(text).text == "the lid is loose [ sic ]"


PIECES = ["Pros", "Cons:", ":", "\n", " ", "+", "- ", "☐", "☑", "4/5", "★", "lid", ",", ".", "none"]
PIECES += ["<li>", "[*]", "[b]", "(Translated by Google)", "(Original)", "?", " for ", "Good"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_ranges_lie_in_the_text(text):
    layout = find_layout(text)
    terms = [chars for point in layout.points for chars in point[:2] if chars]
    for start, end in [*layout.skipped, *(side.chars for side in layout.sides), *terms]:
        assert 0 <= start < end <= len(text)
