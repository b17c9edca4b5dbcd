import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from spacy_acos.corpus.reading import read_records
from spacy_acos.pipeline.component import AcosGenerator
from spacy_acos.runs.results import language_of
from spacy_acos.runs.stored import StoredResults
from spacy_acos.tables.tables import Table

KINDS = ["jsonl", "csv", "tsv", "xlsx", "parquet"]


def stored(name):
    return [row.values for _, row in StoredResults(Table(Path(name)))]


def test_jsonl_has_a_record_for_each_row(cli, records):
    said = cli("extract in.csv -o out.jsonl R").err
    first, empty, plain, _ = records("out.jsonl")
    assert list(first) == ["id", "stars", "review", "domain", "quads", "acos_lang"]
    assert [(quad["aspect"], quad["opinion_start"]) for quad in first["quads"]] == [
        ("soup", 13),
        ("pizza", 37),
        ("waiter", 59),
    ]
    assert (empty["domain"], empty["quads"], plain["quads"]) == (None, [], [])
    assert "column 'review'" in said and "in.csv has 4 rows, 1 with no text" in said
    assert cli("extract in.csv R").out == Path("out.jsonl").read_text()


def test_the_sheet_is_named(cli):
    book = openpyxl.Workbook()
    book.active.title = "March"
    for row in (["review"], ["The soup was cold."]):
        book.active.append(row)
    book.save("in.xlsx")
    assert "'March'" in cli("extract in.xlsx R").err


@pytest.mark.parametrize("kind", KINDS[1:])
def test_flat_outputs_read_back(cli, kind):
    expected = [json.loads(line) for line in cli("extract in.csv R").out.splitlines()]
    cli(f"extract in.csv -o out.{kind} R")
    assert len(list(Table(Path(f"out.{kind}")))) == 6
    found = stored(f"out.{kind}")
    assert [record["quads"] for record in found] == [record["quads"] for record in expected]
    assert found[3]["review"] == "=The waiter was cold."
    assert sorted(path.name for path in Path().glob("*out*")) == [
        f"out.{kind}",
        f"out.{kind}.acos.json",
    ]
    if kind == "xlsx":
        sheet = openpyxl.load_workbook("out.xlsx").active
        assert (sheet["B2"].value, sheet["C7"].data_type) == (4, "s")
    if kind == "csv":
        assert list(csv.reader(Path("out.csv").read_text().splitlines()))[6][2].startswith("'=")


@pytest.mark.parametrize("kind", KINDS)
def test_bad_rows_keep_their_place_and_the_rest_converts(cli, kind):
    lines = [
        '{"text": " The soup was cold."}',
        "{oops",
        '{"id": 1}',
        '{"text": "x", "a": ' + "[" * 600 + "]" * 600 + "}",
        '{"text": "x", "a": ' + "9" * 5000 + "}",
        '{"text": "", "a\\ud83d": 1}',
        '{"text": "The pizza was great \\ud83d"}',
    ]
    Path("in.jsonl").write_text("\n".join(lines))
    said = cli(f"extract in.jsonl -o out.{kind} R", 1).err
    assert all(f"in.jsonl:{line}: " in said for line in range(2, 7)) and "5 bad rows" in said
    first, *bad, last = stored(f"out.{kind}")
    assert [record["quads"] for record in bad] == [None] * 5 and bad[0]["line"] == "{oops"
    assert first["text"] == " The soup was cold." and last["quads"][0]["aspect"] == "pizza"
    labelled = read_records(Path(f"out.{kind}"))[0][0]
    assert labelled.text[slice(*labelled.all_quads[0].aspect)] == "soup"


def test_a_review_over_the_limit_is_a_bad_row(cli):
    Path("in.txt").write_text("a" * 100_001)
    assert "in.txt:1: the review has 100,001 characters" in cli("extract in.txt R", 1).err


def test_a_nested_review_gets_a_column(cli):
    Path("in.jsonl").write_text('{"review": {"text": "The soup was cold.", "stars": 3}}\n' * 2)
    cli("extract in.jsonl -o out.csv R")
    assert stored("out.csv")[0]["review.text"] == "The soup was cold."


def test_several_text_columns_are_one_review(cli):
    Path("two.csv").write_text("title,body\nSoup was cold,The waiter was great.\n")
    cli("extract two.csv --text-column title --text-column body -o out.csv R")
    Path("out.csv.acos.json").unlink()
    (task,) = json.loads(cli("extract out.csv --label-studio").out)
    assert task["data"]["text"] == "Soup was cold\n\nThe waiter was great."
    assert [quad["aspect_start"] for quad in stored("out.csv")[0]["quads"]] == [0, 19]


def test_one_domain_is_chosen_from_all_over_the_file(cli, model, monkeypatch):
    samples = []
    monkeypatch.setattr(AcosGenerator, "choose_domain", lambda _, t: samples.append(t) or "hotel")
    monkeypatch.setattr("spacy_acos.runs.job._SAMPLE_REVIEWS", 10)
    Path("in.txt").write_text("".join(f"Day {day}.\n" for day in range(40)))
    said = cli("extract in.txt").err
    assert "Domain: hotel" in said and "--domain auto" in said and set(model.domains) == {"hotel"}
    days = [int(text[4:-1]) for text in samples.pop()]
    assert [day // 4 for day in days] == list(range(10)) and {day % 2 for day in days} == {0, 1}
    for flag in ("R", "--domain auto"):
        assert "Domain:" not in cli(f"extract in.csv {flag}").err and not samples


def test_a_saved_pipeline_keeps_its_domain_and_takes_categories(cli, model, monkeypatch):
    monkeypatch.delattr(AcosGenerator, "choose_domain")
    pipeline = Path("bikes").resolve()
    shutil.copytree(Path(__file__).parents[1] / "stored/format-1/pipeline", pipeline)
    config = pipeline / "config.cfg"
    config.write_text(config.read_text().replace('domain = "auto"', 'domain = "bikes"'))
    Path("topics.yaml").write_text("soup: under $5, or 100%\nprice.tag: the bill")
    first = cli(f"extract in.csv --model {pipeline} --categories topics.yaml").out.splitlines()[0]
    assert set(model.domains) == {"bikes"} and json.loads(first)["quads"][0]["category"] == "soup"


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
@pytest.mark.parametrize(("column", "field"), [("id", "language"), ("language", "acos_language")])
def test_unread_languages_are_counted_and_marked(cli, kind, column, field):
    reviews = "en,We came by bus.\nxx,Il-kamra kienet maħmuġa ħafna u l-ikel kien kiesaħ.\n"
    Path("two.csv").write_text(f"{column},review\n{reviews}", "utf-8")
    assert "1 review has text in a language" in cli(f"extract two.csv -o out.{kind} R").err
    english, maltese = stored(f"out.{kind}")
    assert (language_of(english), language_of(maltese), maltese[field]) == (None, "mt", "mt")
    assert (english[column], maltese[column]) == ("en", "xx") and field not in english
    assert "(mt 1)" in cli(f"extract out.{kind} --wide").err


@pytest.mark.parametrize("output", ["out.jsonl", "out.xlsx", "out.parquet", "out.csv --wide"])
def test_results_name_each_reviews_language(cli, output):
    Path("two.csv").write_text(
        "id,review\n1,We came by bus.\n2,La sopa estaba muy fría y el camarero era lento.\n3,\n",
        "utf-8",
    )
    cli(f"extract two.csv -o {output} R")
    rows = Table(Path(output.split()[0]))
    assert [row.values["acos_lang"] or None for row in rows] == ["en", "es", None]


def test_dropped_quads_are_counted(cli):
    Path("in.txt").write_text("It was garbled.")
    assert "Generated quads that were dropped: 1" in cli("extract in.txt R").err


def test_your_categories_add_two_columns(cli):
    cli("extract in.csv -o out.csv --categories soup,waiter R")
    quad = stored("out.csv")[0]["quads"][1]
    found = quad["category"], quad["model_category"], quad["category_fit"]
    assert found == ("OTHER", "FOOD#QUALITY", 0.5)
    assert "at least two" in cli("extract in.csv --categories soup", 2).err


def test_wide_has_a_verdict_for_each_category(cli):
    rows = [json.loads(line) for line in cli("extract in.csv --wide R").out.splitlines()]
    names = ("overall", "FOOD#QUALITY", "SERVICE#GENERAL", "DRINKS#PRICES")
    assert [[row[name] for name in names] for row in rows] == [
        ["mixed", "mixed", "neutral", None],
        [None] * 4,
        [None] * 4,
        ["negative", None, "negative", None],
    ]


def test_wide_keeps_columns_and_categories_of_one_name_apart(cli):
    cli("extract in.csv --wide -o out.csv --categories 'stars, soup, domain' R")
    first = next(iter(Table(Path("out.csv")))).values
    assert list(first)[1] == "input_stars" and first["input_stars"] == "4"
    assert list(first.items())[4:] == [
        ("domain", "restaurant"),
        ("overall", "mixed"),
        ("stars", ""),
        ("soup", "negative"),
        ("category_domain", ""),
        ("OTHER", "positive"),
        ("acos_lang", "en"),
    ]


def test_label_studio_gets_a_task_for_each_text(cli):
    assert "Left out 1 row" in cli("extract in.csv --label-studio -o tasks.json R").err
    tasks = json.loads(Path("tasks.json").read_bytes())
    assert [task["data"]["id"] for task in tasks] == ["1", "3", "4"]
    assert tasks[0]["data"]["acos_lang"] == "en"
    assert tasks[0]["predictions"][0]["result"][0]["value"]["text"] == "soup"
    assert ".json" in cli("extract in.csv --label-studio -o tasks.csv", 2).err


@pytest.mark.parametrize(
    "line",
    [
        "in.csv -o in.csv",
        "b.xlsx.partial.jsonl -o b.xlsx",
        "b.csv.acos.json -o b.csv",
        "in.csv --categories topics.csv -o topics.csv",
    ],
)
def test_no_input_is_ever_replaced(cli, line):
    for name in ("b.xlsx.partial.jsonl", "b.csv.acos.json"):
        Path(name).write_text('{"text": "The soup was cold."}\n')
    Path("topics.csv").write_text("soup\nprice\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "which is read" in cli(f"extract {line} --overwrite R", 2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_results_too_large_for_xlsx_can_be_had_in_another_format(cli, model, monkeypatch):
    monkeypatch.setattr("spacy_acos.tables.writers._XLSX_ROWS", 3)
    advice = cli("extract in.csv -o out.xlsx R", 2).err.rpartition("spacy-acos ")[2]
    model.domains.clear()
    cli(advice)
    assert len(stored("out.csv")) == 4 and not model.domains and not Path("out.xlsx").exists()
