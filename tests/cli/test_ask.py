"""`extract --ask`. A rule stands in for the matching, which has its own tests."""

import csv
import json
from pathlib import Path

import pytest

from spacy_acos.runs import answers
from spacy_acos.runs.results import typed_quad
from spacy_acos.tables.tables import Table
from spacy_acos.topics.asking import AnalyzedReview, CharAnswer, joint_sentiment

KINDS = ["jsonl", "csv", "tsv", "xlsx", "parquet"]
ASK = "--ask 'waiter, bus'"
OLD = [("a", "The waiter was cold, said Priya. We left."), ("b", "The pizza was great.")]
NEW = [("c", "The waiter was great."), ("d", "We came by bus.")]


def answer_by_word(review, word):
    places = tuple(at for at, quad in enumerate(review.quads) if quad["aspect"] == word)
    if not places:
        is_named = word in review.text
        return (
            CharAnswer("neutral", 1, (), (0, len(review.text))) if is_named else CharAnswer(None, 1)
        )
    first = review.quads[places[0]]
    sentiment = joint_sentiment(review.quads[at]["sentiment"] for at in places)
    return CharAnswer(sentiment, 1, places, (first["sent_start"], first["sent_end"]))


@pytest.fixture(autouse=True)
def matching(monkeypatch):
    def answer_questions(reviews, questions):
        return [[answer_by_word(review, word) for word in questions] for review in reviews]

    monkeypatch.setattr(answers, "answer_questions", answer_questions)


def export(name, rows):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([("id", "review"), *rows])


def rows(name):
    return [{k: v or None for k, v in row.values.items()} for row in Table(Path(name))]


def edit(name, old, new):
    Path(name).write_bytes(Path(name).read_bytes().replace(old.encode(), new.encode(), 1))


@pytest.mark.parametrize("kind", KINDS)
def test_each_review_has_a_row_with_a_verdict_and_a_quote_for_each_topic(cli, kind):
    cli(f"extract in.csv --ask 'soup, waiter' --ask bus -o out.{kind} R")
    found = rows(f"out.{kind}")
    answered = ["soup", "soup_quote", "waiter", "waiter_quote", "bus", "bus_quote"]
    assert [*found[0]] == ["id", "stars", "review", "acos_row", "domain", *answered, "acos_lang"]
    assert [(row["soup"], row["waiter"], row["bus"]) for row in found] == [
        ("negative", "neutral", None),
        (None, None, None),
        (None, None, "neutral"),
        (None, "negative", None),
    ]
    assert found[0]["waiter_quote"] == "The waiter was okay."
    assert found[3]["waiter_quote"] == "'" * (kind in ("csv", "tsv")) + "=The waiter was cold."


def test_earlier_results_are_asked_without_the_model(cli, model):
    direct = cli(f"extract in.csv {ASK} R").out
    cli("extract in.csv -o out.csv R")
    model.domains.clear()
    assert cli(f"extract out.csv {ASK}").out == direct and not model.domains
    edit("out.csv", "neutral", "positive")
    assert json.loads(cli(f"extract out.csv {ASK}").out.splitlines()[0])["waiter"] == "positive"


def test_a_quote_shows_both_sides_of_a_mixed_verdict(cli):
    Path("in.txt").write_text("The soup was cold. We waited. Then the soup was great.")
    row = json.loads(cli("extract in.txt --ask soup R").out)
    assert row["soup"] == "mixed"
    assert row["soup_quote"] == "The soup was cold. … Then the soup was great."


def test_a_quote_shows_what_it_stands_for():
    text = "Hi. I had the curry. It was salty."
    quad = {"sent": text[21:], "sent_start": 21, "sent_end": 34}
    quad |= {"referent": "curry", "referent_start": 14, "referent_end": 19}
    review = AnalyzedReview(text, "en", [typed_quad(quad)])
    assert answers.quote_of(review, CharAnswer("negative", 1, (0,), (21, 34))) == text[4:]


def test_topics_and_columns_of_one_name_stay_apart_through_an_update(cli):
    export("old.csv", OLD)
    export("new.csv", NEW)
    for name in ("old", "new"):
        cli(f"extract {name}.csv --ask 'review, sentiment, id' -o out.csv --update R")
    found = rows("out.csv")
    assert [(row["input_id"], row["input_review"]) for row in found] == OLD + NEW
    assert {"review", "about_sentiment", "about_sentiment_quote", "id"} < found[0].keys()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--ask ''", "is empty"),
        ("--ask 'soup,,bus'", "is empty"),
        ("--ask 'soup, Soup'", "asked twice"),
        ("--ask soup --wide", "does not go with --wide"),
    ],
)
def test_a_wrong_question_is_told_before_the_model_runs(cli, model, flags, cause):
    assert cause in cli(f"extract in.csv {flags} -o out.csv R", 2).err and not model.domains


@pytest.mark.parametrize("kind", ["jsonl", "xlsx"])
def test_a_stopped_run_goes_on(cli, model, kind):
    cli(f"extract in.csv {ASK} -o whole.{kind} R")
    model.fails_at = "bus"
    cli(f"extract in.csv {ASK} -o out.{kind} R", 130)
    model.fails_at = None
    assert "--ask changed" in cli(f"extract in.csv --ask soup -o out.{kind} --resume R", 2).err
    assert "after 2 rows" in cli(f"extract in.csv {ASK} -o out.{kind} --resume R").err
    assert rows(f"out.{kind}") == rows(f"whole.{kind}")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("flag", [ASK, ""])
def test_an_update_gives_the_answers_of_one_run(cli, model, kind, flag):
    changed = ("b", "The waiter was okay.")
    export("old.csv", OLD)
    export("new.csv", [OLD[0], changed, *NEW])
    cli(f"extract old.csv {ASK} -o out.{kind} --update R")
    model.domains.clear()
    said = cli(f"extract new.csv {flag} -o out.{kind} --update").err
    assert "2 new, 1 with a changed text" in said and len(model.domains) == 3
    cli(f"extract new.csv {ASK} -o whole.{kind} R")
    assert rows(f"out.{kind}") == rows(f"whole.{kind}")


def test_an_update_from_results_does_not_run_the_model(cli, model):
    for name, reviews in (("old.csv", OLD), ("new.csv", NEW)):
        export(name, reviews)
        cli(f"extract {name} -o quads.xlsx --update R")
        model.domains.clear()
        said = cli(f"extract quads.xlsx {ASK} -o out.csv --update").err
        assert not model.domains and "Warning" not in said and "Note" not in said
    assert [row["waiter"] for row in rows("out.csv")] == ["negative", None, "positive", None]


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("later", [[], NEW])
def test_a_corrected_verdict_stays_and_a_redacted_word_leaves_its_quote(cli, has_manifest, later):
    export("old.csv", OLD)
    export("new.csv", OLD + later)
    cli(f"extract old.csv {ASK} -o out.csv R")
    edit("out.csv", "Priya", "[name]")
    edit("out.csv", "negative", "mixed")
    if not has_manifest:
        Path("out.csv.acos.json").unlink()
    assert "Priya" not in cli("extract out.csv R").out + cli("extract out.csv --ask soup R").out
    cli("extract new.csv -o out.csv --update")
    first, *others = rows("out.csv")
    assert (first["waiter"], first["waiter_quote"]) == (
        "mixed",
        "The waiter was cold, said [name].",
    )
    assert len(others) == 1 + len(later) and "Priya" not in Path("out.csv").read_text("utf-8")


def test_an_update_asks_nothing_else(cli):
    cli(f"extract in.csv {ASK} -o out.csv R")
    cli("extract in.csv -o quads.csv R")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "another --ask" in cli("extract in.csv --ask soup -o out.csv --update", 2).err
    assert "without --ask" in cli(f"extract in.csv {ASK} -o quads.csv --update", 2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_answers_too_large_for_xlsx_can_be_had_as_csv(cli, model, monkeypatch):
    monkeypatch.setattr("spacy_acos.tables.writers._XLSX_ROWS", 3)
    advice = cli(f"extract in.csv {ASK} -o out.xlsx R", 2).err.rpartition("spacy-acos ")[2]
    model.domains.clear()
    cli(advice)
    assert [row["bus"] for row in rows("out.csv")] == [None, None, "neutral", None]
    assert not model.domains


def test_columns_that_were_moved_are_still_answers(cli):
    export("old.csv", OLD)
    export("new.csv", NEW)
    cli(f"extract old.csv {ASK} -o out.csv R")
    before = rows("out.csv")
    with open("out.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, sorted(before[0], reverse=True))
        writer.writeheader()
        writer.writerows(before)
    cli("extract new.csv -o out.csv --update")
    assert rows("out.csv")[:2] == before and rows("out.csv")[2]["waiter"] == "positive"
