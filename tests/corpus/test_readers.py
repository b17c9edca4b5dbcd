import json

import pytest
import spacy

from spacy_acos import AcosError
from spacy_acos.cli.main import run
from spacy_acos.corpus.docs import read_examples
from spacy_acos.corpus.reading import read_records

TEXT = "The fish soup was cold ."
QUAD = ("fish soup", "FOOD", "cold", "negative")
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


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode())
    records, faults = read_records(tmp_path / name, **options)
    quads = [
        tuple(r.text[slice(*value)] if isinstance(value, tuple) else value for value in label[:4])
        for r in records
        for label in r.all_quads
    ]
    return quads, [str(fault).removeprefix(f"{tmp_path}/") for fault in faults]


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n"]
)
@pytest.mark.parametrize(
    ("name", "content", "quad"),
    [
        ("a.tsv", f"{TEXT}\t1,3 FOOD 0 4,5\n", QUAD),
        ("a.tsv", f"{TEXT}\t-1,-1 FOOD 2 -1,-1\n", (None, "FOOD", None, "positive")),
        ("a.txt", f"{TEXT}####[['fish soup', 'FOOD', 'negative', 'cold']]\n", QUAD),
        ("a.txt", f"{TEXT}####[('NULL', 'FOOD', 'negative')]", (None, "FOOD", None, "negative")),
        ("a.txt", f"{TEXT}####[([1, 2], [4], 'NEG')]", ("fish soup", None, "cold", "negative")),
        ("a.txt", f"{TEXT}####[([1, 2], [4])]", ("fish soup", None, "cold", None)),
        ("a.txt", f"{TEXT}####[([1, 2], 'NEG')]", ("fish soup", None, None, "negative")),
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
def test_layouts(tmp_path, saved, name, content, quad):
    assert read(tmp_path, name, saved(content)) == ([quad], [])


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
        ("a.csv", f"{HEADER}a,a,F,,x\nb,b,F,,x.", "a.csv:3: the sentiment 'x.' is elsewhere 'x'"),
        ("a.csv", "text,stars\nGood food.,4", "a.csv:2: no quads, and none of the columns"),
    ],
)
def test_faults_have_a_line_and_a_cause(tmp_path, name, content, fault):
    (found,) = read(tmp_path, name, content)[1]
    assert found.startswith(fault)


@pytest.mark.parametrize(("first", "second"), [("{}", "{} "), ("{}", "  {}"), (" {} ", "{}")])
def test_stray_spaces_do_not_part_the_rows_of_a_review(tmp_path, first, second):
    review, path = "Cold soup by kind staff", tmp_path / "a.csv"
    rows = f"{first.format(review)},soup,F,Cold,bad\n{second.format(review)},staff,S,kind,good"
    path.write_text(HEADER + rows)
    (record,), _ = read_records(path)
    terms = [record.text[a:b] for label in record.all_quads for a, b in label.ranges]
    assert terms == ["soup", "Cold", "staff", "kind"]


def test_known_labels(tmp_path):
    _, faults = read(tmp_path, "a.csv", f"{HEADER}a,a,FOD,,x", categories=["FOOD"])
    assert faults == ["a.csv:2: unknown category 'FOD'"]


def test_an_empty_file_is_an_error(tmp_path):
    with pytest.raises(AcosError, match="no labelled text"):
        read(tmp_path, "a.txt", "\n")


def test_convert_stops_or_skips_and_warns(tmp_path, capsys):
    train, test, output = tmp_path / "train.csv", tmp_path / "test.csv", tmp_path / "corpus"
    train.write_text(f"{HEADER}Fish/soup:cold,soup:,F,cold,bad\nNice bar.,wine,F,Nice,good\n")
    test.write_text(f"{HEADER}fish / soup : cold,soup,F,cold,bad\n")
    arguments = ["convert", str(train), str(test), "-o", str(output), "--domain", "inn"]
    assert run(arguments) == 2 and not output.exists()
    assert "train.csv:3: the term 'wine'" in capsys.readouterr().err
    assert run([*arguments, "--skip-bad"]) == 0
    printed = capsys.readouterr()
    for warning in ("Skipped 1 bad", "also in an earlier file", "no opinion"):
        assert warning in printed.err
    assert "EAEO quads" in printed.out
    (example,) = read_examples(output / "train.spacy", spacy.blank("en"))
    assert example.reference._.quads[0].to_dict()["aspect"] == "soup:"
    assert example.reference._.acos_domain == "inn" and example.predicted._.quads == []
