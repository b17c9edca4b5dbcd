import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from spacy_acos.pipeline.component import AcosGenerator
from spacy_acos.runs import update
from spacy_acos.runs.manifest import Manifest
from spacy_acos.runs.stored import StoredResults
from spacy_acos.tables.tables import Table

OLD = [
    ("a", "2026-05-01", 2, "The soup was cold, and Priya would not bring another."),
    ("b", "2026-05-02", 5, "The pizza was great. The waiter was okay."),
    ("c", "2026-05-03", 5, "Good."),
]
NEW = [("d", "2026-05-04", 5, "Good."), ("e", "2026-05-05", 3, "We came by bus.")]
UPDATE = "extract new.csv -o out.csv --update"


def export(name, rows, ids=True):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows(
            row[not ids :] for row in [("id", "day", "score", "review"), *rows]
        )


def stored(name="out.csv"):
    return [row.values for _, row in StoredResults(Table(Path(name)))]


def edit(old, new, name="out.csv"):
    data = Path(name).read_bytes()
    assert old.encode() in data
    Path(name).write_bytes(data.replace(old.encode(), new.encode()))


@pytest.fixture
def week(cli, model):
    """Makes the first week's results, and the second week's export."""

    def make(rows, name="out.csv", ids=True, flags="R"):
        export("old.csv", OLD, ids)
        cli(f"extract old.csv -o {name} --update {flags}")
        export("new.csv", rows, ids)
        model.domains.clear()

    return make


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx", "parquet"])
def test_only_new_rows_are_read_and_the_results_are_those_of_one_run(cli, model, week, kind, ids):
    week([*OLD[:0:-1], *NEW], name := f"out.{kind}", ids)
    said = cli(f"extract new.csv -o {name} --update").err
    assert model.domains == ["restaurant"] * 2 and "2 new" in said and "2 known" in said
    assert ("by 'id'" if ids else "by content") in said
    before = Path(name).read_bytes()
    assert "0 new" in cli(f"extract new.csv -o {name} --update").err
    assert len(model.domains) == 2 and Path(name).read_bytes() == before
    assert sorted(path.name for path in Path().glob("*out*")) == [name, f"{name}.acos.json"]
    assert "Warning" not in cli(f"extract {name} --wide").err
    export("both.csv", [*OLD, *NEW], ids)
    cli(f"extract both.csv -o all.{kind} R")
    assert stored(name) == stored(f"all.{kind}")


def test_corrections_and_notes_stay_in_their_rows(cli, week):
    week([*OLD, *NEW])
    edit("neutral", "negative")
    edit(",pizza,", ",the pizza base,")
    lines = Path("out.csv").read_text("utf-8").splitlines()
    Path("out.csv").write_text("\n".join(f"{x},note {i}" for i, x in enumerate(lines)), "utf-8")
    before = [row.values for row in Table(Path("out.csv"))]
    cli(UPDATE)
    assert [row.values for row in Table(Path("out.csv"))][:4] == before and len(stored()) == 5


def test_a_changed_review_keeps_the_corrections_of_its_unchanged_sentences(cli, model, week):
    week([("b", "2026-05-02", 1, "Update: the pizza was cold. The waiter was okay.")])
    edit("neutral", "corrected")
    assert "1 with a changed text" in cli(UPDATE).err
    _, changed, _ = stored()
    found = [(quad["sentiment"], quad["aspect_start"]) for quad in changed["quads"]]
    assert found == [("negative", 12), ("corrected", 32)] and changed["input_score"] == "1"


def test_other_cells_follow_the_export_unless_a_person_has_edited_them(cli, model, week):
    week([(*row[:2], 4, row[3]) for row in OLD[:2]])
    edit("2026-05-02", "2026-06-02")
    cli(UPDATE)
    cells = [(record["day"], record["input_score"]) for record in stored()]
    assert cells[:2] == [("2026-05-01", "4"), ("2026-06-02", "5")] and not model.domains


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_redacted_review_stays_redacted(cli, week, ids, has_manifest):
    week([*OLD, *NEW], ids=ids)
    edit('Priya would not bring another.",1', 'X would not bring another.",1')
    if not has_manifest:
        Path("out.csv.acos.json").unlink()
    for count in (5, 6):
        cli(UPDATE)
        assert len(stored()) == count and "Priya" not in Path("out.csv").read_text("utf-8")
        export("new.csv", [*OLD, ("f", "2026-05-09", 1, "Bad.")], ids)


@pytest.mark.parametrize("ids", [True, False])
def test_a_deleted_review_stays_deleted_and_its_like_is_added(cli, week, ids):
    week([*OLD, *NEW], "out.jsonl", ids)
    Path("out.jsonl").write_text(Path("out.jsonl").read_text().splitlines()[1])
    cli("extract new.csv -o out.jsonl --update")
    assert [record["day"][-1] for record in stored("out.jsonl")] == ["2", "4", "5"]


def test_dates_that_a_spreadsheet_rewrote_make_no_review_new_or_old(cli, week):
    week([*OLD, *NEW], ids=False)
    edit("2026-05-0", "2026/5/")
    assert "2 new" in cli(UPDATE).err


@pytest.mark.parametrize("stop", ["model", "table", "manifest"])
def test_a_stopped_update_leaves_whole_results_and_goes_on(cli, model, week, monkeypatch, stop):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    week([*OLD, *NEW])
    with monkeypatch.context() as patch:
        stops = {
            "model": (model, "fails_at", "bus"),
            "table": (update, "write_flat", interrupt),
            "manifest": (Manifest, "write", interrupt),
        }
        patch.setattr(*stops[stop])
        assert "same command" in cli(UPDATE, 130).err
    assert len(stored()) == (5 if stop == "manifest" else 3)
    edit("neutral", "corrected")
    cli(UPDATE)
    assert [record["id"] for record in stored()] == list("abcde") and len(model.domains) == 2
    assert stored()[1]["quads"][1]["sentiment"] == "corrected" and not any(Path().glob("*partial*"))


def test_results_that_are_saved_meanwhile_are_not_replaced(cli, week, monkeypatch):
    week(NEW)
    write_flat = update.write_flat
    with monkeypatch.context() as patch:
        patch.setattr(update, "write_flat", lambda *x: (write_flat(*x), edit("neutral", "mine")))
        assert "saved during the update" in cli(UPDATE, 2).err
    cli(UPDATE)
    assert len(stored()) == 5 and stored()[1]["quads"][1]["sentiment"] == "mine"


def test_the_first_runs_settings_hold(cli, model, week, monkeypatch):
    monkeypatch.setattr(AcosGenerator, "choose_domain", lambda *_: "hotel")
    week([("d", "2026-05-04", 1, "The soup was cold.")], flags="--categories soup,price")
    assert "another --domain" in cli(f"{UPDATE} R", 2).err
    model.weights = "newer"
    assert "other weights" in cli(UPDATE).err
    assert (stored()[3]["domain"], stored()[3]["quads"][0]["category"]) == ("general", "soup")
    Path("out.csv.acos.json").unlink()
    assert "--categories" in cli(UPDATE, 2).err


def test_a_bad_row_is_added_once_and_read_when_it_is_mended(cli, week):
    week([("d", "2026-05-04", 1, "#NAME?")])
    cli(UPDATE, 1)
    cli(UPDATE)
    export("new.csv", [("d", "2026-05-04", 1, "The soup was cold."), ("a", "", 2, "#NAME?")])
    cli(UPDATE)
    assert [len(record["quads"]) for record in stored()] == [1, 2, 0, 1]


@pytest.mark.parametrize("name", ["quads.csv", "quads.jsonl"])
def test_results_of_the_first_release(cli, model, name):
    for file in (name, f"{name}.acos.json"):
        shutil.copy(Path(__file__).parents[1] / "stored/format-1" / file, file)
    before = stored(name)
    Path("new.csv").write_text("ID,Text\n2,We came by bus.\n3,The pizza was great.\n")
    cli(f"extract new.csv -o {name} --update")
    *old, new = stored(name)
    assert [record | {"acos_lang": None} for record in before] == old
    assert (new["id"], new["text"], model.domains) == ("3", "The pizza was great.", ["restaurant"])


@pytest.mark.parametrize("addition", ["sheet", "formula"])
def test_a_workbook_that_would_lose_something_is_refused(cli, week, addition):
    week(NEW, "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.create_sheet("pivot") if addition == "sheet" else book.active.cell(2, 3, "=1+1")
    book.save("out.xlsx")
    assert "would lose" in cli("extract new.csv -o out.xlsx --update", 2).err


def test_what_cannot_be_updated_is_left_alone(cli, week):
    week(NEW)
    cli("extract out.csv --wide -o wide.csv")
    edit("0.6", "high")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for line, cause in {
        UPDATE: "out.csv:3: the score 'high'",
        f"{UPDATE} --wide": "needs results with quads",
        f"{UPDATE} --overwrite": "does not go with",
        "extract new.csv -o wide.csv --update": "has no quads",
        "extract new.csv -o old.csv --update": "has no quads",
        "extract new.csv --update": "needs an output",
    }.items():
        assert cause in cli(line, 2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_nested_reviews_and_a_named_id(cli, model, records):
    def write(*rows):
        Path("in.jsonl").write_text(
            "\n".join(json.dumps({"r": {"k": k, "text": x}}) for k, x in rows)
        )

    write((1, "The soup was cold."), (2, "We came by bus."))
    cli("extract in.jsonl -o out.jsonl R")
    write((2, "The pizza was great."), (3, "Fine."))
    cli("extract in.jsonl -o out.jsonl --update --id-column r.k")
    assert [(x["r"]["k"], len(x["quads"])) for x in records("out.jsonl")] == [
        (1, 1),
        (2, 1),
        (3, 0),
    ]
