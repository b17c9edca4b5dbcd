import csv
import json
import os
import resource
import signal
import subprocess
import sys
import time
from datetime import datetime

import openpyxl
import pandas
import pytest

from spacy_acos.cli.main import run
from spacy_acos.corpus.reading import read_records
from spacy_acos.files.results import read_results
from spacy_acos.files.tables import Table

COMMAND = [sys.executable, "-m", "spacy_acos"]
REVIEWS = 'id,score,review\n1,5,"=Great pizza, rude staff."\n2,3,\n3,1,We came by bus on Monday.\n'


def extract(*arguments):
    return run(["extract", *map(str, arguments), "--domain", "restaurant"])


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extract")
    (folder / "in.csv").write_text(REVIEWS)
    assert extract(folder / "in.csv", "-o", folder / "out.jsonl") == 0
    return folder


def test_jsonl_has_a_record_for_each_row(done, nlp):
    first, empty, plain = records(done / "out.jsonl")
    quads = [quad.to_dict() for quad in nlp(first["review"])._.quads]
    own = {"id": "1", "score": "5", "review": "=Great pizza, rude staff."}
    assert len(quads) == 2 and first == {**own, "domain": "restaurant", "quads": quads}
    assert empty["quads"] == plain["quads"] == []


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_flat_outputs_read_back_and_convert(done, kind):
    output, expected = done / f"out.{kind}", records(done / "out.jsonl")
    assert extract(done / "in.csv", "-o", output) == 0
    assert len(list(Table(output))) == 4
    found = [row.values for row in read_results(Table(output))]
    assert [r["quads"] for r in found] == [r["quads"] for r in expected]
    assert (found[0]["review"], found[0]["input_score"]) == (expected[0]["review"], "5")
    for path in (output, done / "out.jsonl"):
        labelled, faults = read_records(path)
        assert [len(record.all_quads) for record in labelled] == [2, 0]
        assert [fault.cause for fault in faults] == ["the text is empty"]
    if kind == "xlsx":
        assert openpyxl.load_workbook(output).active["C2"].data_type == "s"
    if kind == "csv":
        assert list(csv.reader(output.read_text().splitlines()))[1][2].startswith("'=")


def test_typed_columns_keep_their_types(tmp_path):
    frame = pandas.DataFrame({"text": ["Hi\x0b."], "day": [datetime(2026, 1, 2)], "n": [3]})
    frame.to_parquet(tmp_path / "in.parquet")
    for kind in ("parquet", "xlsx"):
        assert extract(tmp_path / "in.parquet", "-o", tmp_path / f"out.{kind}") == 0
        (row,) = Table(tmp_path / f"out.{kind}")
        assert [row.values[name] for name in frame] == ["Hi\x0b.", datetime(2026, 1, 2), 3]


def test_bad_rows_are_reported_and_keep_their_place(tmp_path, capsys):
    lines = [
        "{oops",
        json.dumps({"text": "a" * 100_001}),
        '{"id": 1}',
        '{"text": "Cold soup \\ud83d"}',
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    assert extract(tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl") == 1
    errors = capsys.readouterr().err
    assert "in.jsonl:1: not one" in errors and "in.jsonl:2: the review has 100,001" in errors
    *bad, good = records(tmp_path / "out.jsonl")
    assert [record["quads"] for record in bad] == [None] * 3 and bad[0]["line"] == "{oops"
    assert good["text"] == "Cold soup \ud83d" and good["quads"][0]["aspect"] == "soup"


def test_nothing_is_overwritten_unasked(done, capsys):
    assert extract(done / "in.csv", "-o", done / "out.jsonl") == 2
    assert extract(done / "in.csv", "-o", done / "in.csv", "--overwrite") == 2
    assert len(capsys.readouterr().err.splitlines()) == 2
    assert (done / "in.csv").read_text() == REVIEWS and len(records(done / "out.jsonl")) == 3


def test_resume_refuses_another_input_or_model(done, tmp_path, capsys):
    (tmp_path / "in.csv").write_text(REVIEWS.replace("bus", "car"))
    assert extract(tmp_path / "in.csv", "-o", done / "out.jsonl", "--resume") == 2
    assert "the input changed" in capsys.readouterr().err
    assert extract(done / "in.csv", "-o", done / "out.jsonl", "--resume", "--decoding", "beam") == 2
    assert "the model or its settings changed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("stop", "kind"), [("SIGKILL", "jsonl"), ("SIGINT", "csv"), ("full", "jsonl")]
)
def test_resume_ends_with_every_row_once(done, tmp_path, stop, kind):
    source, output = tmp_path / "in.txt", tmp_path / f"out.{kind}"
    texts = [f"Soup {i // 40} was cold.{' ' * 200}" for i in range(400)]
    source.write_text("\n".join(texts))
    journal = output if kind == "jsonl" else tmp_path / "out.csv.partial.jsonl"

    def prepare():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if stop == "full":
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    command = [*COMMAND, "extract", source, "-o", output, "--domain", "restaurant"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=prepare) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.01)
        if stop != "full":
            os.kill(process.pid, getattr(signal, stop))
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0 and 0 < journal.read_bytes().count(b"\n") < 400
    assert extract(source, "-o", output, "--resume") == 0
    found = [row.values for row in read_results(Table(output))]
    assert [record["text"] for record in found] == texts and all(r["quads"] for r in found)


def test_standard_input_to_standard_output(done):
    command = [*COMMAND, "extract", "-", "--format", "csv", "--domain", "restaurant"]
    result = subprocess.run(command, input=REVIEWS.encode(), capture_output=True)
    assert result.stdout == (done / "out.jsonl").read_bytes()


def test_the_short_form(capsys):
    assert run(["The soup was cold."]) == 0
    row = capsys.readouterr().out.splitlines()[1]
    assert row.split()[:4] == ["soup", "FOOD#QUALITY", "cold", "negative"]
    assert run(["extract", "missing.csv"]) == 2
    assert capsys.readouterr().err == "Error: No such file or directory: missing.csv\n"
