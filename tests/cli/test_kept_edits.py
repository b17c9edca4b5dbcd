"""What a person edited in results stays, through an update and beside a later export."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from spacy_acos.report.making import analyze_files
from spacy_acos.report.reviews import Options
from spacy_acos.runs.source import RunOptions
from spacy_acos.runs.stored import StoredResults
from spacy_acos.tables.tables import Table

TEXT = "The soup was cold, said Maria. The pizza was great. The waiter was okay. Call 555-0100."
FIRST = {"id": "a", "email": "m@x.org", "branch": "Mil", "likes": 0, "note": "", "review": TEXT}
SECOND = FIRST | {"id": "b", "email": "", "review": "We came by bus, and the pizza was cold."}
THIRD = SECOND | {"id": "c", "review": "Good."}
UPDATE = "extract new.csv -o out.csv --update"


def write(name, rows, without=()):
    with open(name, "w", newline="") as file:
        names = [name for name in rows[0] if name not in without]
        writer = csv.DictWriter(file, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def read(name="out.csv"):
    return [row.values for row in Table(Path(name))]


def edit(places, old, new, columns=("review",)):
    rows = read()
    for at in places:
        rows[at] |= {name: rows[at][name].replace(old, new) for name in columns}
    write("out.csv", rows)


def reported(*names):
    tables, settings = [Table(Path(name)) for name in names], {"domain": "restaurant"}
    return analyze_files(tables, RunOptions(settings, print), Options(themes=False)).reviews


@pytest.fixture
def start(cli):
    def make(without=(), has_manifest=True):
        write("old.csv", [FIRST, SECOND], without)
        write("new.csv", [FIRST | {"likes": 1}, SECOND, THIRD], without)
        cli("extract old.csv -o out.csv R")
        if not has_manifest:
            Path("out.csv.acos.json").unlink()

    return make


@pytest.mark.parametrize(
    ("places", "old", "new", "has_manifest"),
    [
        ([0], "Maria", "[x]", True),
        ([0], "Maria", "[x]", False),
        ([0], "Maria", "XXXXX", True),
        ([1], "555-0100", "", True),
        ([1, 2], "555-0100", "", True),
    ],
)
def test_the_edited_row_gives_the_text(cli, start, places, old, new, has_manifest):
    start(has_manifest=has_manifest)
    edit(places, old, new, ("review", "sent"))
    wide = cli("extract out.csv --wide").out
    cli(UPDATE)
    assert old not in wide + str(read()) and len(wide.splitlines()) == 2 and len(read()) == 5


def test_a_word_that_was_masked_in_one_of_two_rows_of_its_sentence(cli):
    write("old.csv", [FIRST | {"review": "The soup was cold and the pizza was great."}])
    cli("extract old.csv -o out.xlsx R")
    book = openpyxl.load_workbook("out.xlsx")
    for cell in book.active[2]:
        if isinstance(cell.value, str):
            cell.value = cell.value.replace("soup", "[x]")
    book.save("out.xlsx")
    [review] = reported("out.xlsx")
    assert "soup" not in str(review) and len(review.quads) == 2
    write("new.csv", [THIRD])
    cli("extract new.csv -o out.xlsx --update")
    assert "soup" not in str(read("out.xlsx")) and len(read("out.xlsx")) == 3


@pytest.mark.parametrize("has_manifest", [True, False])
def test_rows_of_which_none_is_plainly_the_edited_one_are_refused(cli, start, has_manifest):
    start(has_manifest=has_manifest)
    edit([1], "555-0100", "")
    edit([2] * has_manifest, "Maria", "[x]")
    before = read()
    assert "rows 2, 3, 4" in cli(UPDATE, 2).err and read() == before


@pytest.mark.parametrize("without", [(), ("id", "email", "branch", "likes", "note")])
def test_results_that_were_pasted_together_stay_apart(cli, start, without):
    start(without)
    write("other.csv", [THIRD | {"review": "The waiter was cold."}], without)
    cli("extract other.csv -o more.csv R")
    write("out.csv", read() + read("more.csv"))
    assert len([*StoredResults(Table(Path("out.csv")))]) == 3


@pytest.mark.parametrize("without", [(), ("id",)])
@pytest.mark.parametrize("names", ["out new", "new out", "other out new"])
def test_a_report_with_an_export_keeps_the_edits(cli, start, without, names):
    start(without)
    write("third.csv", [THIRD], without)
    cli("extract third.csv -o other.csv R")
    edit(range(3), "555-0100", "")
    edit([2], "neutral", "negative", ["sentiment"])
    write("out.csv", read()[:3])
    good, first = sorted(reported(*(f"{x}.csv" for x in names.split())), key=lambda x: x.text)
    assert (good.text, first.text) == ("Good.", TEXT.replace("555-0100", ""))
    assert first.quads[2]["sentiment"] == "negative"


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("great", "cold")])
def test_a_report_follows_the_export_and_keeps_corrected_quads(cli, text):
    write("old.csv", [FIRST | {"score": 1}])
    write("new.csv", [FIRST | {"score": 2, "review": text}])
    cli("extract old.csv -o out.csv R")
    edit([2], "neutral", "negative", ["sentiment"])
    [review] = reported("out.csv", "new.csv")
    assert (review.text, review.cells["input_score"]) == (text, "2")
    assert [quad["opinion"] in text for quad in review.quads] == [True] * 3
    assert review.quads[2]["sentiment"] == "negative"


@pytest.mark.parametrize("without", [(), ("id",)])
def test_with_no_manifest_an_update_overwrites_no_text(cli, start, without):
    start(without, has_manifest=False)
    edit(range(3), "555-0100", "")
    assert "cannot be told" in cli(UPDATE).err
    write("new.csv", [FIRST | {"likes": 2}], without)
    cli(UPDATE)
    assert "555" not in str(read()) and len(read()) == 5


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("way", ["anew", "wide", "update"])
def test_redacted_results_that_are_read_anew_stay_redacted(cli, start, way, has_manifest):
    start(has_manifest=has_manifest)
    edit(range(3), "555-0100", "")
    cli("extract out.csv --wide -o wide.csv")
    if way == "update":
        write("third.csv", [THIRD])
        cli("extract third.csv -o next.csv R")
    cli(f"extract {'wide' if way == 'wide' else 'out'}.csv -o next.csv --update R")
    cli("extract new.csv -o next.csv --update")
    assert "555" not in str(read("next.csv"))


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("The soup was cold", "Hello")])
@pytest.mark.parametrize("places", [[0, 1, 2], [1]])
def test_edited_cells_stay_when_the_export_changes(cli, start, text, places):
    start()
    edit(places, "m@x.org", "", ["email"])
    edit(places, "Mil", "Mill", ["branch"])
    write("new.csv", [FIRST | {"likes": 1, "review": text}])
    cli(UPDATE)
    row = next(row for row in read() if row["opinion"] == "great")
    assert (row["email"], row["branch"], row["review"]) == ("", "Mill", text)


@pytest.mark.parametrize("column", ["note", "mine"])
@pytest.mark.parametrize("text", [TEXT, "The waiter was okay.", "The soup was great.", "Gone."])
def test_the_notes_of_every_row_stay(cli, start, column, text):
    start()
    write("out.csv", [row | {column: f"n{at}"} for at, row in enumerate(read())])
    write("new.csv", [FIRST | {"likes": 1, "review": text}])
    cli(UPDATE)
    rows = read()
    assert sorted(" ".join(row[column] for row in rows).split()) == ["n0", "n1", "n2", "n3"]
    assert rows[0]["review"] == text
    assert all(row[column].startswith("n2") for row in rows if row["opinion"] == "okay")


@pytest.mark.parametrize("flag", ["--by brnch", "--where branch=Park", "--id-column brnch"])
def test_the_columns_of_several_files_are_checked_before_the_model_runs(cli, model, flag):
    write("old.csv", [FIRST])
    write("new.csv", [SECOND | {"branch": "Quay"}])
    cli(f"report old.csv new.csv --no-topics {flag} R", 2)
    assert not model.domains
    cli("report old.csv new.csv --no-topics --where branch=Quay --json out.json R")
    assert json.loads(Path("out.json").read_bytes())["counts"]["reviews"] == 1


def test_a_column_with_the_name_of_an_optional_field_stays_one(cli):
    for row in (FIRST, SECOND, THIRD):
        write("new.csv", [row | {"title": "Hi", "column": row["id"]}])
        cli(f"{UPDATE} --text-column title --text-column review R")
    assert [name for name in read()[0] if "column" in name] == ["input_column", "column"]
    assert [row["input_column"] for row in read()] == list("aaabc")


def test_the_last_export_with_a_review_has_its_say(cli):
    exports = [[("a", "Good"), ("b", "Bad")], [("b", "Better"), ("c", "Good")], [("a", "Good")]]
    for at, rows in enumerate(exports):
        write(f"{at}.csv", [{"id": id, "text": text} for id, text in rows])
    found = [(x.cells["id"], x.text) for x in reported("0.csv", "1.csv", "2.csv")]
    assert found == [("a", "Good"), ("b", "Better"), ("c", "Good")]
