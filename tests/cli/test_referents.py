"""What an "it" stands for, in results that are stored, edited and updated."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from spacy_acos.runs import job
from spacy_acos.runs.results import typed_quad
from spacy_acos.runs.stored import StoredResults
from spacy_acos.tables.tables import Table

TEXT = "Hi. I ordered the curry. It was too salty."
UPDATE = "extract new.csv -o out.csv --update"


def salty(text):
    """The quad of "It was too salty.", which is about the word after "ordered the"."""
    dish = text.split("ordered the ")[1].split(".")[0]
    fields = {"category": "FOOD#QUALITY", "sentiment": "negative", "score": 0.9}
    for name, words in {"opinion": "too salty", "sent": TEXT[25:], "referent": dish}.items():
        start = text.index(words)
        fields |= {name: words, f"{name}_start": start, f"{name}_end": start + len(words)}
    return typed_quad(fields)


@pytest.fixture(autouse=True)
def first_week(cli, monkeypatch):
    def analyze(nlp, texts):
        found = ([salty(text)] if "salty" in text else [] for text in texts)
        return [{"domain": "restaurant", "quads": quads, "acos_lang": "en"} for quads in found]

    monkeypatch.setattr(job, "analyze", analyze)
    export("old.csv", TEXT)
    export("new.csv", TEXT, "Fine.")
    cli("extract old.csv -o out.csv R")


def export(name, *texts):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([("id", "review"), *zip("abc", texts, strict=False)])


def edit(old, new, name="out.csv"):
    Path(name).write_bytes(Path(name).read_bytes().replace(old.encode(), new.encode(), 1))


def quads(name="out.csv"):
    return [quad for _, row in StoredResults(Table(Path(name))) for quad in row.values["quads"]]


@pytest.mark.parametrize("kind", ["jsonl", "tsv", "xlsx", "parquet"])
def test_every_format_keeps_it_through_an_update(cli, kind):
    cli(f"extract old.csv -o out.{kind} R")
    cli(f"extract new.csv -o out.{kind} --update")
    cli(f"extract out.{kind} --categories a,b -o again.csv")
    assert quads(f"out.{kind}") == [salty(TEXT)]
    assert (quads("again.csv")[0]["referent"], quads("again.csv")[0]["referent_end"]) == (
        "curry",
        23,
    )


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("mask", ["[dish]", "XXXXX", ""])
def test_a_redacted_referent_does_not_come_back(cli, has_manifest, mask):
    edit("curry", mask)
    if not has_manifest:
        Path("out.csv.acos.json").unlink()
    assert (
        "1 quad quoted words" in cli("report out.csv --no-topics --json made.json -o made.html").err
    )
    for flags in ("--categories a,b -o made.jsonl", "--label-studio -o made-tasks.json"):
        cli(f"extract out.csv {flags}")
    cli(UPDATE)
    assert not any(
        "curry" in x.read_text("utf-8") for x in [*Path().glob("made*"), Path("out.csv")]
    )
    assert [(quad["opinion"], quad["referent"]) for quad in quads()] == [("too salty", None)]


def test_it_follows_its_words_when_others_are_edited(cli):
    edit("Hi. ", "Good evening. ")
    [quad] = json.loads(cli("extract out.csv --categories a,b").out)["quads"]
    assert (quad["referent"], quad["referent_start"]) == ("curry", 28)


def test_a_corrected_referent_stays_in_an_update(cli):
    edit(",curry,", ",the dish of the day,")
    cli(UPDATE)
    assert quads()[0]["referent"] == "the dish of the day"


def test_an_authors_change_gives_a_kept_quad_its_new_referent(cli):
    edit("negative", "neutral")
    export("new.csv", text := TEXT.replace("curry", "lentil soup"))
    cli(UPDATE)
    assert quads() == [salty(text) | {"sentiment": "neutral"}]


def test_a_column_called_referent_in_results_of_the_first_release_stays_the_users(cli):
    shutil.copy(Path(__file__).parents[1] / "stored/format-1/quads.csv", "first.csv")
    edit("id,", "referent,", "first.csv")
    assert [quad["referent"] for quad in quads("first.csv")] == [None]
    Path("new.csv").write_text(f"referent,text\nDr Weber,{TEXT}\n")
    cli("extract new.csv -o first.csv --update")
    found = [(x.values["input_referent"], x.values["referent"]) for x in Table(Path("first.csv"))]
    assert found == [("1", ""), ("2", ""), ("Dr Weber", "curry")]
