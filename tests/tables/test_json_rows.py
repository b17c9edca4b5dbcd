import gzip
import json

import pytest

from spacy_acos import AcosError

TEXTS = ['The "soup", {sadly}, was cold].', "The waiter was friendly."]
ITEMS = [{"id": i, "review": text} for i, text in enumerate(TEXTS)]
LINES = "\n".join(map(json.dumps, ITEMS))


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", ",\n"),
        LINES.replace("\n", "\n\ufeff"),
        LINES.encode("utf-16"),
        gzip.compress(json.dumps(ITEMS).encode()),
        json.dumps(ITEMS),
        json.dumps(ITEMS, indent=2).replace("\n", "\r\n"),
        "[" + LINES.replace("\n", ",\n") + ",\n]",
        "\n".join(json.dumps(item, indent=2) for item in ITEMS),
        json.dumps({"message": "ok", "links": [{"url": "x"}], "data": ITEMS}),
        json.dumps({"result": {"name": "Quay", "reviews": ITEMS}}, indent=1),
        json.dumps({"id": {"0": 0, "1": 1}, "review": dict(enumerate(TEXTS))}),
    ],
)
def test_layouts(table, content):
    assert [row.fault or row.values for row in table(content, "a.json")] == ITEMS


def test_a_list_of_strings(table, reviews):
    assert reviews(table(json.dumps(TEXTS), "a.json")) == TEXTS


@pytest.mark.parametrize(
    "item",
    [{"said": "Good.", "quads": [{"sent": "Good."}]}, {"text": "Hi.", "replies": [{"text": "Yo"}]}],
)
def test_one_record_with_a_list_is_one_row(table, item):
    assert [row.values for row in table(json.dumps(item), "a.jsonl")] == [item]


def test_rows_know_their_line_or_else_their_number(table):
    assert [row.line for row in table(json.dumps(ITEMS, indent=1), "a.json")] == [2, 6]
    assert [row.line for row in table(json.dumps(ITEMS), "a.json")] == [1, 2]


@pytest.mark.parametrize("given", [None, "Data.Text"])
def test_a_dotted_path(table, reviews, given):
    data = [{"text": TEXTS[0]}, None, {"text": None}, {"stars": 1}, {"text": ["a"]}]
    items = [{"place": "The Old Town Grill House", "data": value} for value in data]
    found = table(json.dumps(items), "a.json", text_column=given)
    assert found.text_columns() == ["data.text"] and [row.values for row in found] == items
    faults = ["! there is no 'data.text' field", "! the review is a list, not text"]
    assert reviews(found) == [TEXTS[0], "", "", *faults]


def test_a_reply_is_not_the_review(table):
    item = {"text": "Cold soup.", "reply": {"text": "We are very sorry to hear that."}}
    assert table(json.dumps(item), "a.jsonl").text_columns() == ["text"]


def test_a_field_may_be_missing_where_another_is_read(table, reviews):
    items = [{"body": "Cold."}] * 250 + [{"title": "No", "body": float("nan")}]
    found = reviews(table(json.dumps(items), "a.json", text_column=["title", "body"]))
    assert found[-2:] == ["Cold.", "No"]


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ('"a": ' + "[" * 600 + "]" * 600, "nested more than 100"),
        ('"a": ' + "[" * 5000 + "]" * 5000, "nested more than 100"),
        ('"a": ' + "9" * 5000, "more than 4,300 digits"),
        ('"a": [{"b\\ud83d": 1}]', "lone surrogate"),
        ('"a": oops', "not one whole JSON object"),
    ],
    ids=["deep", "deeper", "integer", "surrogate", "syntax"],
)
def test_a_bad_line_spoils_only_itself(table, reviews, field, cause):
    bad = f'{{"review": "x", {field}}}'
    found = table(LINES.replace("\n", f"\n{bad}\n"), "a.json")
    first, fault, last = reviews(found)
    assert [first, last] == TEXTS and cause in fault and list(found)[1].values["line"] == bad


def test_half_an_emoji_in_a_review_is_read(table, reviews):
    assert reviews(table('{"text": "Cold \\ud83d soup"}', "a.jsonl")) == ["Cold ? soup"]


def test_a_document_that_is_cut_anywhere_is_refused(table):
    content = json.dumps(ITEMS)
    for end in range(1, len(content)):
        with pytest.raises(AcosError, match="a.json:1: not valid JSON"):
            list(table(content[:end], "a.json"))


@pytest.mark.parametrize("whole", [ITEMS, {"reviews": ITEMS}])
def test_a_broken_document_names_its_line(table, whole):
    lines = json.dumps(whole, indent=1).replace('"id": 1,', '"id": oops,').split("\n")
    line = next(number for number, text in enumerate(lines, 1) if "oops" in text)
    with pytest.raises(AcosError, match=f"a.json:{line}: not valid JSON .Expecting value, column"):
        list(table("\n".join(lines), "a.json"))


def app_store_entry(text):
    content = {"label": text, "attributes": {"type": "text"}}
    return {"author": {"name": {"label": "Ann"}}, "title": {"label": "Hm"}, "content": content}


def play_review(text):
    reply = {"developerComment": {"text": "We will look into this at once."}}
    return {"reviewId": "a1", "comments": [{"userComment": {"text": text}}, reply]}


@pytest.mark.parametrize(
    "whole",
    [
        {"feed": {"entry": list(map(app_store_entry, TEXTS)), "link": [{"rel": "self"}]}},
        {"reviews": list(map(play_review, TEXTS))},
        {"data": [{"id": "1", "attributes": {"title": "Hm", "body": text}} for text in TEXTS]},
    ],
)
def test_the_feeds_of_app_stores(table, reviews, whole):
    assert reviews(table(json.dumps(whole), "a.json")) == TEXTS
