"""Results whose reviews were redacted or edited."""

import csv
import json
from pathlib import Path

import pytest

from spacy_acos.runs.edits import fit_quads
from spacy_acos.runs.results import typed_quad

FIRST = "The soup was cold, but the pizza was great. The waiter was okay."


@pytest.fixture
def rows(cli):
    cli("extract in.csv -o out.csv R")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(rows, without=()):
    with open("out.csv", "w", newline="") as file:
        names = [name for name in rows[0] if name not in without]
        writer = csv.DictWriter(file, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def all_that_is_made(cli, name):
    said = cli(f"report {name} --no-themes --json made.json -o made.html").err
    for flags in ("--categories a,b -o made.jsonl", "--label-studio -o made-tasks.json"):
        cli(f"extract {name} {flags}")
    cli(f"extract {name} -o made-anew.csv R")
    return said, "".join(path.read_text("utf-8") for path in Path().glob("made*"))


@pytest.mark.parametrize("text", ["[removed]", ""])
@pytest.mark.parametrize("edited", [[0, 1, 2], [0]])
@pytest.mark.parametrize("without", [(), ("sent", "sent_start", "aspect_start", "score")])
def test_a_removed_review_stays_removed(cli, rows, records, text, edited, without):
    for at in edited:
        rows[at]["review"] = text
    save(rows, without)
    said, made = all_that_is_made(cli, "out.csv")
    assert "3 quads quoted words" in said and "pizza" not in made
    first, *others = records("made.jsonl")
    assert len(others) == 3
    assert sorted(quad["sentiment"] for quad in first["quads"]) == [
        "negative",
        "neutral",
        "positive",
    ]


def test_a_review_in_jsonl_stays_removed(cli):
    Path("out.jsonl").write_text(cli("extract in.csv R").out.replace(FIRST, "[removed]"))
    said, made = all_that_is_made(cli, "out.jsonl")
    assert "3 quads quoted words" in said and "pizza" not in made


@pytest.mark.parametrize("has_manifest", [True, False])
def test_without_the_column_of_reviews_no_words_are_used_unless_asked(cli, rows, has_manifest):
    note = "We must call this guest back on day {}."
    save([row | {"note": note.format(row["id"])} for row in rows], without=["review"])
    if not has_manifest:
        Path("out.csv.acos.json").unlink()
    said = cli("report out.csv --no-themes").err
    page = Path("report.html").read_text("utf-8")
    assert "4 quads quoted" in said and "--text-column sent" in said
    assert "pizza" not in page and "call this guest" not in page and "food" in page.lower()
    assert "quoted" not in cli("report out.csv --no-themes --text-column sent --overwrite").err
    assert "the pizza was great" in Path("report.html").read_text("utf-8")


def test_labelled_quads_stay_beside_the_models(cli):
    Path("gold.jsonl").write_text('{"text": "The soup was cold.", "quads": [{"aspect": "soup"}]}')
    assert json.loads(cli("extract gold.jsonl R").out)["input_quads"] == [{"aspect": "soup"}]


def quad(text, sent, aspect, opinion):
    fields = {}
    for name, words in {"sent": sent, "aspect": aspect, "opinion": opinion}.items():
        start = text.index(words, fields.get("sent_start", 0))
        fields |= {name: words, f"{name}_start": start, f"{name}_end": start + len(words)}
    return typed_quad(fields)


TEXT = "Our waiter Al was rude. Our waiter Jo was\nkind."
QUADS = [
    quad(TEXT, "Our waiter Al was rude.", "Al", "rude"),
    quad(TEXT, "Our waiter Jo was\nkind.", "Jo", "kind"),
]
JO = ("Our waiter Jo was\nkind.", "Jo", "kind")


@pytest.mark.parametrize(
    ("text", "expected", "losses"),
    [
        (
            "Our waiter [name] was also rude. Our waiter Jo was\nkind.",
            [("Our waiter [name] was also rude.", None, "rude"), JO],
            1,
        ),
        ("Our waiter Jo was\nkind.", [(None, None, None), JO], 1),
        (
            "Hi. Our waiter Al was rude. Our waiter Jo was\r\nkind.",
            [("Our waiter Al was rude.", "Al", "rude"), ("Our waiter Jo was\r\nkind.", *JO[1:])],
            0,
        ),
    ],
)
def test_quads_follow_the_words_that_are_left(text, expected, losses):
    quads, count = fit_quads(QUADS, text)
    names = ("sent", "aspect", "opinion")
    assert ([tuple(map(x.get, names)) for x in quads], count) == (expected, losses)
    placed = [(x[n], x[f"{n}_start"], x[f"{n}_end"]) for x in quads for n in names if x[n]]
    assert all(text[start:end] == words for words, start, end in placed)


def test_a_typed_term_stays_but_not_one_that_was_masked_in_its_sentence():
    assert fit_quads([QUADS[0] | {"aspect": "the staff"}], TEXT)[0][0]["aspect"] == "the staff"
    masked = QUADS[0] | {"sent": "Our waiter XX was rude."}
    (found,), losses = fit_quads([masked], TEXT.replace("Al", "XX"))
    assert (found["aspect"], found["opinion"], losses) == (None, "rude", 1)
