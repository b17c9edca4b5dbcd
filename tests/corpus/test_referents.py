import json

import pytest
import spacy

from spacy_acos.corpus.docs import to_docs
from spacy_acos.corpus.label_studio import to_task
from spacy_acos.corpus.statistics import statistics
from spacy_acos.doc.char_quad import CharQuad

TEXT = "Salty curry, they warned. I ordered the curry. It was salty. Never again."
CURRY, SALTY, THIRD, LAST = (40, 45), (54, 59), (47, 60), (61, 73)
LABELS = {"category": "FOOD", "sentiment": "negative"}
SALTY_CURRY = CharQuad(None, "FOOD", SALTY, "negative", referent=CURRY)
NEVER_AGAIN = SALTY_CURRY._replace(opinion=None)


def at(**ranges):
    return {
        f"{name}_{edge}": offset
        for name, chars in ranges.items()
        for edge, offset in zip(("start", "end"), chars, strict=True)
    }


@pytest.mark.parametrize(
    "fields",
    [
        at(aspect=CURRY, opinion=SALTY, sent=THIRD),
        at(aspect=CURRY, opinion=SALTY),
        at(referent=CURRY, opinion=SALTY),
        {"aspect": "curry", "opinion": "salty", **at(sent=THIRD)},
        {"referent": "curry", "opinion": "salty", **at(sent=THIRD)},
        {"aspect": None, "Referent": "Curry", "opinion": "salty"},
    ],
)
def test_a_table_gives_the_nearest_earlier_mention(read, fields):
    (record,) = read("a.jsonl", [{"text": TEXT, "quads": [LABELS | fields]}]).records
    assert (record.quads, record.sentences) == ([], [(*THIRD, [SALTY_CURRY])])


def test_a_referent_alone_makes_aspects_part_of_the_task(read):
    content = f'text,referent,category,sentiment\n"{TEXT}",ordered,FOOD,negative'
    found = read("a.csv", content)
    assert found.records[0].sentences[0][:2] == (THIRD[0], LAST[1])
    assert "referent from 'referent'" in found.said
    counts = statistics(found.records)
    assert counts["Elements"].startswith("aspect") and counts["Quads with a referent"][0] == "1"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("It,curry,salty", "both an aspect and the referent"),
        (",It,salty", "not in an earlier sentence"),
        (",again,", "not in an earlier sentence"),
        (",rice,salty", "'rice' is not in the text"),
    ],
)
def test_a_referent_that_breaks_the_rule_is_a_bad_row(read, cells, cause):
    found = read("a.csv", f'text,aspect,referent,opinion,sentiment\n"{TEXT}",{cells},negative')
    assert not found.records and cause in found.faults[0]


def test_a_referent_left_beside_cleared_labels_says_nothing(read):
    found = read("a.csv", f'text,referent,sentiment\n"{TEXT}",curry,\nBad.,,negative')
    assert [len(record.all_quads) for record in found.records] == [0, 1]


def test_an_aspect_in_a_later_sentence_stays_an_aspect(read):
    found = read("a.csv", f'text,aspect,opinion\n"{TEXT}",ordered,warned')
    assert found.quads == [("ordered", None, "warned", None)]


def test_it_follows_a_text_that_is_spaced_otherwise(read):
    rows = [{"text": TEXT}, {"text": TEXT.replace(" ", "  "), "referent": "curry"} | LABELS]
    rows[0] |= dict.fromkeys(LABELS)
    rows[1]["opinion"] = "salty"
    assert read("a.jsonl", rows).records[0].all_quads == [SALTY_CURRY]


def test_it_comes_back_from_label_studio_and_reaches_the_gold_doc(read):
    quads = [at(referent=CURRY, opinion=SALTY, sent=THIRD), at(referent=CURRY, sent=LAST)]
    task = to_task(TEXT, [LABELS | quad for quad in quads], {})
    records = read("a.json", [{"data": task["data"], "annotations": task["predictions"]}]).records
    assert records[0].sentences == [(*THIRD, [SALTY_CURRY]), (*LAST, [NEVER_AGAIN])]
    (doc,) = to_docs(records, spacy.blank("en"))
    assert [quad.referent.start_char for quad in doc._.quads] == [CURRY[0]] * 2


@pytest.mark.parametrize("role", ["aspect", "Referent"])
def test_doccano(read, role):
    labels = [[*CURRY, f"{role}-FOOD"], [*SALTY, "opinion-negative"]]
    (record,) = read("all.jsonl", json.dumps({"text": TEXT, "label": labels})).records
    assert record.all_quads == [SALTY_CURRY]


@pytest.mark.parametrize(
    "content",
    [
        "Curry B-ASP\n! O\nSo O\nsalty B-OP",
        "Curry ! So salty####[([0], [3])]",
    ],
)
def test_what_a_file_calls_one_sentence_keeps_its_aspect(read, content):
    assert read("a.txt", content).quads == [("Curry", None, "salty", None)]
