import json

import pytest

from spacy_acos import AcosError
from spacy_acos.corpus.reading import read_records

TEXT = "The fish soup was cold ."
QUAD = ("fish soup", "FOOD", "cold", "negative")
PAIR = ("fish soup", None, None, "negative")
MEMD = {
    "aspect": {"from": 1, "to": 3},
    "category": "Food",
    "opinion": {"from": 4, "to": 5},
    "sentiment": "NEG",
}
XML = """<Reviews><Review><sentences><sentence><text>We came.</text></sentence>
<sentence><text>The fish soup was cold .</text><Opinions>
<Opinion target="fish soup" category="FOOD" polarity="negative" from="4" to="{}"/>
</Opinions></sentence></sentences></Review></Reviews>"""
HEADER = "text,aspect,category,opinion,sentiment\n"


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"]
)
@pytest.mark.parametrize(
    ("name", "content", "quad"),
    [
        ("a.tsv", f"{TEXT}\t1,3 FOOD 0 4,5\n", QUAD),
        ("a.tsv", f'"{TEXT}"\t"1,3 FOOD 0 4,5"\t\n', QUAD),
        ("a.tsv", f"{TEXT}\t-1,-1 FOOD 2 -1,-1\n", (None, "FOOD", None, "positive")),
        ("a.txt", f"{TEXT}####[['fish soup', 'FOOD', 'negative', 'cold']]\n", QUAD),
        ("a.txt", f"{TEXT}####[('NULL', 'FOOD', 'negative')]", (None, "FOOD", None, "negative")),
        ("a.txt", f"{TEXT}####[([1, 2], [4], 'NEG')]", ("fish soup", None, "cold", "negative")),
        ("a.txt", f"{TEXT}####[([1, 2], [4])]", ("fish soup", None, "cold", None)),
        ("a.txt", f"{TEXT}####[([1, 2], 'NEG')]", ("fish soup", None, None, "negative")),
        ("a.txt", f" {TEXT}####[['FOOD', '5,14', '19,23', '0']]", QUAD),
        (
            "a.txt",
            f"{TEXT}####[([-1], [3, 4], 'NEG')]####Pets",
            (None, None, "was cold", "negative"),
        ),
        ("a.txt", f"{TEXT}####The=O fish=T-NEG####The=O cold=S####[([1, 2], 'NEG')]", PAIR),
        ("a.seg", "The $T$ was cold .\nfish soup\n-1\n", PAIR),
        ("a.txt", "The $T$ was cold .\nfish soup\n2\n", ("fish soup", None, None, "2")),
        ("a.bio", "The O\nfish B-ASP\nsoup I-ASP\nwas O\n", ("fish soup", None, None, None)),
        ("a.tsv", "word\ttag\nThe\tO\nfish\tT-negative\nsoup\tT-negative\n", PAIR),
        ("a.txt", "# a comment\n1 The O\n2 fish B-negative\n3 soup E-negative\n", PAIR),
        ("a.atepc", "The O -1\nfish B-ASP 0\nsoup I-ASP 0\n\n", ("fish soup", None, None, "0")),
        ("a.txt", "fish B-FOOD O\nsoup I-FOOD O\nwas O O\ncold O B-OP-negative\n", QUAD),
        (
            "a.conll",
            "-DOCSTART- -X- O\nfish -X- _ B-FOOD negative\n",
            ("fish", "FOOD", None, "negative"),
        ),
        ("a.conll", "fish NN B-NP B-negative\nsoup NN I-NP I-negative\nis VB B-VP O\n", PAIR),
        ("a.json", json.dumps([{"raw_words": TEXT, "quadruples": [MEMD]}], indent=1), QUAD),
        ("a.xml", XML.format(13), ("fish soup", "FOOD", None, "negative")),
        ("a.csv", f"{HEADER}{TEXT},Fish Soup ,FOOD,cold,negative\nWe came.,,,,\n", QUAD),
        (
            "a.csv",
            f"Text;Aspect;Category;Opinion;Sentiment\n{TEXT};fish soup;FOOD;cold;negative",
            QUAD,
        ),
        (
            "a.jsonl",
            json.dumps({"text": TEXT, "aspect_start": 4, "aspect_end": 7, "sentiment": 4}),
            ("fis", None, None, "4"),
        ),
    ],
)
def test_layouts(read, saved, name, content, quad):
    found = read(name, saved(content))
    assert (found.quads, found.faults) == ([quad], [])


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.tsv", f"\n{TEXT}\t1,9 FOOD 0 4,5", "a.tsv:2: the offsets 1,9"),
        ("a.tsv", f"{TEXT}\t1,2 FOOD 7 4,5", "a.tsv:1: unknown sentiment '7'"),
        (
            "a.txt",
            f"{TEXT}####[['oup', 'F', 'negative', 'cold']]",
            "a.txt:1: the term 'oup' is not",
        ),
        ("a.txt", f"{TEXT}####[[", "a.txt:1: after #### comes '[['"),
        ("a.tsv", f"{TEXT}\t1,2 FOOD 0 4,5\tlater", "a.tsv:1: 'later' is not a quad"),
        ("a.csv", f"{HEADER}a b,a,F,,x\n,b,F,,x", "a.csv:3: the text is empty; repeat it"),
        (
            "a.json",
            '[\n{"raw_words": "a", "quadruples": []},\n\n{}]',
            "a.json:4: the field 'raw_words'",
        ),
        ("a.xml", XML.format(99), "a.xml:1: on line 3, the offsets 4-99"),
        (
            "a.csv",
            f"{HEADER}a,a,F,,x\nb,b,F,,x\nc,c,f,,x",
            "a.csv:4: the category 'f' is elsewhere 'F'",
        ),
        ("a.csv", f"{HEADER}a,a,F,,x\nb,b,F,,", "a.csv:3: a quad has no sentiment"),
        (
            "a.tsv",
            f"{TEXT}\t1,2 F 0 4,5\n{TEXT} 1,2 F 0 4,5",
            "a.tsv:2: the quad '1,2 F 0 4,5' needs",
        ),
        ("a.tsv", f"{TEXT} 1,2 F 0 4,5", "a.tsv:1: the quad '1,2 F 0 4,5' needs"),
        ("a.txt", f"{TEXT}####''", "a.txt:1: after #### comes"),
        ("a.txt", f"{TEXT}####[([1], 'NEG')]We came.####[]", "a.txt:1: it has two lists"),
        ("a.json", '[{"raw_words": "a", "quadruples": ""}]', "a.json:1: quadruples is not a list"),
        ("a.txt", "The $T$ .\nsoup\nA $T$ .\nbar\n1", "a.txt:1: expected three lines"),
        (
            "a.txt",
            "The O\nsoup B_\nwas O\n\nbar B-ASP\npub B-ASP",
            "a.txt:1: on line 2, 'B_' is no",
        ),
        ("a.txt", "The O\nsoup\nwas O\n", "a.txt:1: line 2 has 1 columns"),
        ("a.txt", "a B-ASP\nb B-OP\nc B-ASP\nd B-OP", "a.txt:1: it has several aspects"),
        ("a.txt", "a B-ASP pos\nb O -100\n\nc B-ASP -100", "a.txt:4: a quad has no sentiment"),
        ("a.csv", "text,stars\nGood food.,4", "a.csv:2: no quads, and none of the columns"),
    ],
)
def test_faults_have_a_line_and_a_cause(read, name, content, fault):
    (found,) = read(name, content).faults
    assert found.startswith(fault)


@pytest.mark.parametrize(("first", "second"), [("{}", "{} "), ("{}", "  {}"), (" {} ", "{}")])
def test_stray_spaces_do_not_part_the_rows_of_a_review(tmp_path, first, second):
    review, path = "Cold soup by kind staff", tmp_path / "a.csv"
    rows = f"{first.format(review)},soup,F,Cold,bad\n{second.format(review)},staff,S,kind,good"
    path.write_text(HEADER + rows)
    (record,), _ = read_records(path)
    terms = [record.text[a:b] for quad in record.all_quads for a, b in quad.ranges]
    assert terms == ["soup", "Cold", "staff", "kind"]


def test_two_ways_of_storing_an_accent_are_one_text(read):
    found = read("a.csv", f"{HEADER}Caf\u00e9 soup,caf\u00e9,F,,x\nCafe\u0301 soup,soup,F,,x")
    assert len(found.records) == 1 and [quad[0] for quad in found.quads] == ["Caf\u00e9", "soup"]


def test_known_labels(read):
    found = read("a.csv", f"{HEADER}a,a,FOD,,x", categories=["FOOD"])
    assert found.faults == ["a.csv:2: unknown category 'FOD'"]


def test_an_empty_file_is_an_error(read):
    with pytest.raises(AcosError, match=r"no labelled text|no rows"):
        read("a.txt", "\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.json",
            json.dumps([{"raw_words": x, "quadruples": [MEMD]} for x in (TEXT, "No", TEXT)]),
        ),
        ("a.xml", f"<all>{XML.format(13)}{XML.format(99)}{XML.format(13)}</all>".replace("\n", "")),
    ],
)
def test_a_bad_item_on_a_shared_line_spoils_no_other(read, name, content):
    found = read(name, content)
    assert len(found.records) == 2
    assert [fault.partition(": ")[0] for fault in found.faults] == [f"{name}:1 (item 2)"]


@pytest.mark.parametrize(
    "content",
    [
        "$T$, rude staff\ngood soup\nPositive\nGood soup , rude $T$\nstaff\nNegative\n",
        "good B-ASP Positive\nsoup I-ASP Positive\nrude O -100\nstaff B-ASP -100\n\n"
        "good B-ASP -100\nsoup I-ASP -100\nrude O -100\nstaff B-ASP Negative\n",
    ],
)
def test_a_sentence_that_is_repeated_for_each_aspect_is_one(read, content):
    found = read("a.txt", content)
    assert len(found.records) == 1 and not found.faults
    assert found.quads == [("good soup", None, None, "Positive"), ("staff", None, None, "Negative")]


def test_whole_reviews_are_not_taught_as_one_sentence(read):
    found = read("a.txt", "Good. Bad.####[['F', '0,4', '-1,-1', '2']]\nWe came. We went.####[]")
    assert [record.is_divided for record in found.records] == [False, False]


@pytest.mark.parametrize(
    ("written", "known", "expected"),
    [
        (["POS", "Positive", "positive", "NEG"], None, ["positive"] * 3 + ["negative"]),
        (["POS", "NEG"], None, ["POS", "NEG"]),
        (["5 Stars", "5 stars", "5 stars.", "5 stars"], None, ["5 stars"] * 4),
        (["1", "-1", "+", "-"], None, ["1", "-1", "+", "-"]),
        (["positive", "neg"], ["POS", "NEG"], ["POS", "NEG"]),
    ],
)
def test_one_spelling_for_each_sentiment(read, written, known, expected):
    rows = "".join(f"Review {n},,F,,{sentiment}\n" for n, sentiment in enumerate(written))
    found = read("a.csv", HEADER + rows, sentiments=known)
    assert [quad[3] for quad in found.quads] == expected
    assert ("as the sentiment" in found.said) == (written != expected)
