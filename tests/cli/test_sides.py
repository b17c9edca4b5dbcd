import csv
import json
from pathlib import Path

import pytest

from spacy_acos.pipeline.loading import load_pipeline
from spacy_acos.ray import _as_block, _CountingAcosExtractor
from spacy_acos.runs.analyzer import SidedText, analyze
from spacy_acos.tables.tables import Table
from spacy_acos.text.layout import Side

HEAD = "id,review_title,a,b\n"
ROWS = "1,Pizza was great,The waiter,The soup\n2,Monday,Nothing, The waiter \n"
FLAGS = "--liked-column a --disliked-column b R"
EXPECTED = [
    ("review_title", "Pizza", "positive"),
    ("a", "waiter", "positive"),
    ("b", "soup", "negative"),
    ("b", "waiter", "negative"),
]


@pytest.fixture(autouse=True)
def sided(cli, monkeypatch):
    """The stand-in model must also read the sentence that is made of a bare item."""
    monkeypatch.setattr(
        "spacy_acos.pipeline.settling._VERDICTS", {"positive": "great", "negative": "cold"}
    )
    Path("s.csv").write_text(HEAD + ROWS)


def found(name):
    if name.endswith(".csv"):
        quads = csv.DictReader(Path(name).read_text("utf-8-sig").splitlines(keepends=True))
    else:
        quads = (q for x in Path(name).read_text().splitlines() for q in json.loads(x)["quads"])
    return [(quad["column"], quad["aspect"], quad["sentiment"]) for quad in quads]


@pytest.mark.parametrize(
    ("head", "cells", "columns", "signs"),
    [
        ("review_title,pros,cons", "Good,Pay,Hours", "review_title,pros,cons", "0+-"),
        ("Negative_Review,Positive_Review", "Bed,View", "Negative_Review,Positive_Review", "-+"),
        ("good,bad,title", "View,Bed,Fine stay", "title,good,bad", "0+-"),
        (
            "Vorteile,Nachteile,Kommentar",
            "Akku,Preis,Geht so.",
            "Vorteile,Nachteile,Kommentar",
            "+-0",
        ),
        ("Q1. What did you like most?,What could we do better?", "Tea,Desk", None, "+-"),
        ("likedText,dislikedText", "View,", None, "+-"),
        (
            "What did you dislike about the stay?,n",
            "Bed,1",
            "What did you dislike about the stay?",
            "-",
        ),
        ("review,likes,dislikes", "Too loud.,3,1", "review", "0"),
        ("review,liked,disliked", "Too loud.,yes,no", "review", "0"),
        ("review,issue", "Too loud.,Noise", "review", "0"),
        ("title,review", "The Long Walk Home,Too slow.", "review", "0"),
        ("job_title,review", "Head of sales,Too slow.", "review", "0"),
        ("title,review", "Not for me,Too slow.", "title,review", "00"),
    ],
)
def test_the_columns_of_a_review(head, cells, columns, signs):
    Path("t.csv").write_text(f"{head}\n{cells}\n")
    table = Table(Path("t.csv"), gathers=True)
    assert table.text_columns() == (columns or head).split(",")
    sides = map(table.column_sides().get, table.text_columns())
    assert "".join({"positive": "+", "negative": "-", None: "0"}[x] for x in sides) == signs


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_sides_last_through_later_runs(cli, name):
    assert "'a' (as liked), 'b' (as disliked)" in cli(f"extract s.csv -o {name} {FLAGS}").err
    assert found(name) == EXPECTED
    assert "is finished" in cli(f"extract s.csv -o {name} --resume R").err
    Path("s.csv").write_text(HEAD + ROWS + "3,,The soup,None\n")
    swapped = "--liked-column b --disliked-column a"
    assert "other liked" in cli(f"extract s.csv -o {name} --update {swapped}", 2).err
    cli(f"extract s.csv -o {name} --update")
    cli(f"extract {name} -o anew.jsonl R")
    cli(f"extract {name} -o own.csv --categories 'soup, waiter'")
    for output in (name, "anew.jsonl", "own.csv"):
        assert found(output) == [*EXPECTED, ("a", "soup", "positive")]


def test_offsets_count_into_the_joined_columns(cli, records):
    cli(f"extract s.csv -o out.jsonl {FLAGS}")
    for record in records("out.jsonl"):
        text = "\n\n".join(record[name] for name in ("review_title", "a", "b"))
        assert all(
            text[q["aspect_start"] : q["aspect_end"]] == q["aspect"] for q in record["quads"]
        )


def test_a_stopped_run_goes_on_with_its_sides(cli, model):
    model.fails_at = "monday"
    cli(f"extract s.csv -o out.csv {FLAGS}", 130)
    model.fails_at = None
    swapped = "--liked-column b --disliked-column a R"
    assert "disliked column changed" in cli(f"extract s.csv -o out.csv --resume {swapped}", 2).err
    cli("extract s.csv -o out.csv --resume R")
    assert found("out.csv") == EXPECTED


def test_results_without_their_manifest_keep_their_columns(cli):
    Path("s.csv").write_text("id,review_title,pros,cons\n1,Monday,The waiter,The soup\n")
    cli("extract s.csv -o out.csv R")
    Path("out.csv.acos.json").unlink()
    assert "'review_title', 'pros'" in cli("extract out.csv --wide -o wide.csv").err
    (row,) = csv.DictReader(Path("wide.csv").read_text("utf-8-sig").splitlines())
    assert (row["FOOD#QUALITY"], row["SERVICE#GENERAL"]) == ("negative", "positive")


def test_a_title_cut_from_the_body_counts_once(cli):
    Path("s.csv").write_text("review_title,text\nThe soup was cold…,The soup was cold all night.\n")
    cli("extract s.csv -o out.csv R")
    assert found("out.csv") == [("text", "soup", "negative")]


def test_a_chunk_for_a_cluster_keeps_its_sides():
    chunk = [SidedText.of("The soup", [Side((0, 8), "negative")]), "The soup"]
    reply = _CountingAcosExtractor(domain="restaurant")(_as_block(chunk))
    results, _ = json.loads(reply["chunk"][0].as_py())
    assert results == analyze(load_pipeline(domain="restaurant"), chunk)
    assert [len(result["quads"]) for result in results] == [1, 0]
