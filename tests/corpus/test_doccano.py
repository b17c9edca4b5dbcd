import json
from zipfile import ZipFile

import pytest

from spacy_acos import AcosError
from spacy_acos.corpus.annotations import parse_label
from spacy_acos.corpus.reading import read_records

TEXT = "Cold soup, kind staff"


def entity(number, start, end, label):
    return {"id": number, "label": label, "start_offset": start, "end_offset": end}


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("Aspect Term", ("aspect", None, None)),
        ("OPINION", ("opinion", None, None)),
        ("ASP-POS", ("aspect", None, "POS")),
        ("negative opinion", ("opinion", None, "negative")),
        ("FOOD#QUALITY:negative", (None, "FOOD#QUALITY", "negative")),
        ("aspect_battery (positive)", ("aspect", "battery", "positive")),
        ("very positive", (None, None, "very positive")),
        ("POS terminal", (None, "POS terminal", None)),
        ("T-shirt", (None, "T-shirt", None)),
        ("Postage", (None, "Postage", None)),
    ],
)
def test_span_labels(label, parts):
    assert parse_label(label) == parts


@pytest.mark.parametrize(
    ("example", "quads"),
    [
        (
            {"label": [[4, 9, "FOOD"], [5, 9, "negative"], [16, 21, "STAFF-positive"]]},
            [("soup", "FOOD", None, "negative"), ("staff", "STAFF", None, "positive")],
        ),
        (
            {"labels": [[0, 4, "opinion-negative"], [5, 9, "aspect"]]},
            [("soup", None, "Cold", "negative")],
        ),
        (
            {
                "entities": [
                    entity(1, 0, 4, "Opinion"),
                    entity(2, 5, 9, "FOOD"),
                    entity(3, 11, 15, "Opinion"),
                    entity(4, 16, 21, "STAFF"),
                ],
                "relations": [
                    {"id": 1, "from_id": 1, "to_id": 2, "type": "negative"},
                    {"id": 2, "from_id": 4, "to_id": 3, "type": "positive"},
                ],
            },
            [("soup", "FOOD", "Cold", "negative"), ("staff", "STAFF", "kind", "positive")],
        ),
        ({"label": ["FOOD", "negative"]}, [(None, "FOOD", None, "negative")]),
        (
            {"label": ["FOOD-negative", "STAFF-positive"]},
            [(None, "FOOD", None, "negative"), (None, "STAFF", None, "positive")],
        ),
    ],
)
def test_each_kind_of_project(read, example, quads):
    found = read("all.jsonl", [{"id": 1, "text": TEXT, "Comments": [], **example}])
    assert (found.quads, found.faults) == (quads, [])


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("😀😀 Cold soup here", 10),
        ("😀😀 Cold soup here", 8),
        ("Hi\r\nHo\r\nCold soup", 11),
        ("👍🏻👍🏻 Cold soup", 8),
    ],
)
def test_offsets_as_the_browser_counts_them(read, text, start):
    found = read("all.jsonl", [{"text": text, "label": [[start, start + 4, "aspect"]]}])
    assert found.quads == [("soup", None, None, None)]


@pytest.mark.parametrize("comments", [{}, {"Comments": []}])
@pytest.mark.parametrize(
    "imported",
    [{"sentiment": "5 stars"}, {"quads": [{"sentiment": "positive"}]}, {"labels": [{"a": 1}]}],
)
@pytest.mark.parametrize(
    "labels",
    [
        {"label": ["FOOD-negative"]},
        {"label": [[5, 9, "FOOD-negative"]]},
        {"label": ["positive"], "entities": [entity(1, 5, 9, "FOOD-negative")], "relations": []},
    ],
)
def test_an_imported_column_never_replaces_the_labels(read, comments, imported, labels):
    found = read("all.jsonl", [{"id": 1, "text": TEXT, **imported, **labels, **comments}])
    assert [quad[1::2] for quad in found.quads] == [("FOOD", "negative")]


def test_nor_does_it_in_the_csv_export(read):
    with pytest.raises(AcosError, match="imported column 'sentiment'.*as JSONL"):
        read("all.csv", "id,text,sentiment,label,Comments\n1,The soup was cold.,good,negative,[]")


def test_the_zip_is_read_unless_it_holds_several_peoples_labels(tmp_path):
    line = json.dumps({"text": TEXT, "label": ["negative"]})
    with ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("all.jsonl", f"{line}\n")
    (record,), _ = read_records(path)
    assert record.all_quads[0].sentiment == "negative"
    with ZipFile(path, "a") as archive:
        archive.writestr("ann.jsonl", line)
    with pytest.raises(AcosError, match="zip archive of 2 files .all.jsonl, ann.jsonl.. Unpack"):
        read_records(path)


def test_a_span_inside_a_word_is_pointed_out(read):
    found = read("all.jsonl", [{"text": TEXT, "label": [[5.0, 8.0, "aspect"]]}])
    assert "inside a word" in found.said and "all.jsonl:1: 'sou'" in found.said


def test_texts_with_no_label_are_pointed_out(read):
    examples = [{"data": TEXT, "label": []}, {"data": "Soup", "label": [[0, 4, "aspect"]]}]
    assert "Export only approved documents" in read("all.jsonl", examples).said


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ({"text": "😀 Wonderful soup", "label": [[5, 8, "aspect"]]}, "cut through words"),
        ({"text": None, "label": [[5, 9, "aspect"]]}, "the text is empty"),
        ({"text": TEXT, "label": [[5, 99, "aspect"]]}, "the offsets 5-99"),
        (
            {
                "text": TEXT,
                "entities": [entity(1, 0, 4, "op"), entity(2, 5, 9, "asp")],
                "relations": [],
            },
            "'Cold' has no link",
        ),
    ],
)
def test_faults(read, example, cause):
    assert cause in read("all.jsonl", [example]).faults[0]
