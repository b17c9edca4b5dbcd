import gzip
import json

import pytest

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


@pytest.mark.parametrize("layout", ["{}\n{}\n{}", "[{},{},{}]"])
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
def test_a_bad_item_spoils_only_itself(table, reviews, layout, field, cause):
    bad = f'{{"review": "x", {field}}}'
    found = table(layout.format(json.dumps(ITEMS[0]), bad, json.dumps(ITEMS[1])), "a.json")
    first, fault, last = reviews(found)
    assert [first, last] == TEXTS and cause in fault and list(found)[1].values["line"] == bad


def test_half_an_emoji_in_a_review_is_read(table, reviews):
    assert reviews(table('{"text": "Cold \\ud83d soup"}', "a.jsonl")) == ["Cold ? soup"]


def test_a_document_that_is_cut_anywhere_has_a_bad_row(table):
    content = json.dumps(ITEMS)
    for end in range(1, len(content)):
        assert list(table(content[:end], "a.json"))[-1].fault, content[:end]
