"""Earlier results as the input of `extract` and `report`."""

import json
import shlex
from argparse import ArgumentParser
from pathlib import Path

import pytest

from spacy_acos import AcosError
from spacy_acos.cli.inputs import add_input_arguments, input_table
from spacy_acos.cli.options import log, model_settings
from spacy_acos.runs.opening import open_source
from spacy_acos.runs.source import RunOptions
from spacy_acos.runs.stored import StoredResults
from spacy_acos.tables.tables import Table


def read(line):
    parser = ArgumentParser()
    add_input_arguments(parser)
    args = parser.parse_args(shlex.split(line))
    with open_source(input_table(args, args.file), RunOptions(model_settings(args), log)) as source:
        return [record | {"text": source.text_of(record)} for record in source.records()]


@pytest.fixture
def results(cli, model):
    """The header and the rows of `out.csv`."""
    cli("extract in.csv -o out.csv R")
    model.domains.clear()
    return Path("out.csv").read_text("utf-8").splitlines()


def save(lines):
    Path("edited.csv").write_text("\n".join(lines), "utf-8")
    return "edited.csv"


def test_reviews_and_their_results_give_the_same_records(results, model):
    stored = read("out.csv")
    assert not model.domains and stored == read("in.csv --domain restaurant")
    assert stored[3]["text"] == "=The waiter was cold." and stored[0]["quads"][2]["score"] == 0


def test_sorted_rows_are_regrouped(results):
    header, *rows = results
    assert read(save([header, *(rows[i] for i in (2, 5, 0, 4, 1, 3))])) == read("out.csv")


def test_the_results_of_two_files_stay_apart(results):
    other = results[-1].replace(",4,restaurant", ",1,restaurant")
    assert [len(record["quads"]) for record in read(save([*results[:4], other]))] == [3, 1]


def test_a_typed_row_joins_its_review(results):
    typed = "3,5,We came by bus on Monday.,,,bus,,,LOCATION#GENERAL,,,,neutral,,,,"
    found = read(f"{save([*results, typed])} --threshold 0.95")
    assert [[quad["aspect"] for quad in record["quads"]] for record in found] == [
        [],
        [],
        ["bus"],
        [],
    ]


def test_a_cell_that_is_no_number_spoils_one_review(results, capsys):
    found = read(save([line.replace("0.6", "high") for line in results]))
    assert [record["quads"] is None for record in found] == [True, False, False, False]
    assert "edited.csv:3: the score 'high' is not a number" in capsys.readouterr().err


def test_the_threshold_filters(results, capsys):
    assert [quad["score"] for quad in read("out.csv --threshold 0.6")[0]["quads"]] == [0.9, 0.6]
    assert "left out 1 quad" in capsys.readouterr().err
    assert len(read("out.csv --threshold 0")[0]["quads"]) == 3
    assert "cannot bring back" in capsys.readouterr().err
    with pytest.raises(AcosError, match="from 0 to 1"):
        read("out.csv --threshold 60")


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("--domain hotel", "in the domain restaurant"),
        ("--decoding vote", "--decoding does nothing"),
        ("--domain restaurant", None),
    ],
)
def test_settings_that_cannot_apply_get_a_warning(results, capsys, flags, warning):
    read(f"out.csv {flags}")
    said = capsys.readouterr().err
    assert warning in said if warning else "Warning" not in said


def test_missing_reviews_get_a_warning(results, capsys):
    Path("out.csv").write_text("\n".join(results[:-1]), "utf-8")
    assert len(read("out.csv")) == 3 and "wrote 4 reviews" in capsys.readouterr().err


@pytest.mark.parametrize(("output", "left"), [("a.jsonl",) * 2, ("a.csv", "a.csv.partial.jsonl")])
def test_unfinished_results_are_refused(cli, model, output, left):
    model.fails_at = "bus"
    cli(f"extract in.csv -o {output} R", 130)
    for line in (f"extract {left} --wide", f"extract {left} R", f"report {left}"):
        assert "unfinished" in cli(line, 2).err
    with pytest.raises(AcosError, match="unfinished"):
        StoredResults(Table(Path(left)))


@pytest.mark.parametrize("output", ["-o a.jsonl", "-o a.csv", ""])
def test_a_copy_of_unfinished_results_shows_it(cli, model, output):
    model.fails_at = "bus"
    printed = cli(f"extract in.csv {output} R", 130).out
    if output:
        cli(f"extract in.csv {output} --resume R", 130)
    Path("copy.jsonl").write_text(printed or next(Path().glob("a.*jsonl")).read_text())
    for line in ("extract copy.jsonl --wide", "extract copy.jsonl R", "report copy.jsonl"):
        assert "unfinished" in cli(line, 2).err
    with pytest.raises(json.JSONDecodeError):
        list(map(json.loads, Path("copy.jsonl").read_text().splitlines()))


def test_new_categories_do_not_run_the_model(cli, results, model):
    cli("extract out.csv --categories soup,waiter -o first.xlsx")
    cli("extract first.xlsx --categories pizza,price -o second.jsonl")
    first = read("second.jsonl")[0]
    assert [(quad["category"], quad["model_category"]) for quad in first["quads"]] == [
        ("OTHER", "FOOD#QUALITY"),
        ("pizza", "FOOD#QUALITY"),
        ("OTHER", "SERVICE#GENERAL"),
    ]
    assert list(first) == ["id", "stars", "review", "domain", "quads", "acos_lang", "text"]
    assert not model.domains


def test_plain_extract_reads_each_review_anew(cli, results, model):
    output = cli("extract out.csv --domain hotel")
    assert [json.loads(line)["id"] for line in output.out.splitlines()] == ["1", "2", "3", "4"]
    assert set(model.domains) == {"hotel"} and "read anew" in output.err


def test_a_wide_table_or_a_column_called_quads_is_not_results(cli):
    cli("extract in.csv --wide -o wide.csv R")
    Path("hire.csv").write_text("quads,review\n2,The waiter was great.\n")
    assert len(read("wide.csv --domain restaurant")[0]["quads"]) == 3
    assert read("hire.csv --domain restaurant")[0]["input_quads"] == "2"
