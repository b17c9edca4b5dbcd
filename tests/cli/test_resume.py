import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from spacy_acos import AcosError
from spacy_acos.pipeline.component import AcosGenerator

STORED = Path(__file__).parents[1] / "stored/format-1"
RUN = "extract in.csv -o out.jsonl R"


@pytest.fixture
def interrupted(cli, model):
    def run(line=RUN):
        model.fails_at = "bus"
        assert "--resume" in cli(line, 130).err
        model.fails_at = None
        model.domains.clear()
        return Path("out.jsonl")

    return run


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data,
        lambda data: data + b"\n",
        lambda data: data + b'"id": "3", "sta',
        lambda data: data + b"\0" * 400 + b'"quads": []}\n',
        lambda data: data.removesuffix(b"{"),
        lambda data: data.removesuffix(b"\n{"),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
    ],
)
def test_every_row_ends_up_once_and_corrections_stay(cli, model, interrupted, change):
    output = interrupted()
    output.write_bytes(change(output.read_bytes().replace(b"neutral", b"corrected")))
    assert "after 2 rows" in cli(f"{RUN} --resume").err and len(model.domains) == 2
    found = [json.loads(line) for line in output.read_bytes().splitlines() if line]
    assert [record["id"] for record in found] == ["1", "2", "3", "4"]
    assert found[0]["quads"][2]["sentiment"] == "corrected"


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: lines[1:],
        lambda lines: lines[1::-1],
        lambda lines: [b"{broken\n", lines[1]],
        lambda lines: [b"".join(lines).decode().encode("utf-16")],
    ],
)
def test_rows_that_are_not_the_inputs_are_refused_and_kept(cli, interrupted, change):
    output = interrupted()
    changed = b"".join(change(output.read_bytes().splitlines(keepends=True)))
    output.write_bytes(changed)
    assert "line 1 of out.jsonl is not the result of row 1" in cli(f"{RUN} --resume", 2).err
    assert output.read_bytes() == changed


def test_a_model_that_cannot_be_fetched_costs_no_row_before_it(cli, model, records, monkeypatch):
    monkeypatch.setattr("spacy_acos.runs.job.chunks", lambda texts, _: [list(texts)])
    model.fails_at, model.error = "bus", AcosError("Fetch the encoder.")
    said = cli(RUN, 2).err
    assert "Fetch the encoder." in said and "--resume" in said
    model.fails_at = None
    assert "after 2 rows" in cli(f"{RUN} --resume").err
    assert [record["id"] for record in records("out.jsonl")] == ["1", "2", "3", "4"]


def test_a_finished_output_is_left_alone(cli):
    cli(RUN)
    edited = b"\r\n".join(Path("out.jsonl").read_bytes().splitlines()[1:])
    Path("out.jsonl").write_bytes(edited)
    assert "is finished" in cli(f"{RUN} --resume").err
    assert "exists" in cli(RUN, 2).err
    assert Path("out.jsonl").read_bytes() == edited


@pytest.mark.parametrize("name", ["quads.csv", "quads.jsonl"])
def test_a_finished_output_of_the_first_release_is_left_alone(cli, name):
    for file in (name, f"{name}.acos.json"):
        shutil.copy(STORED / file, file)
    Path("in.csv").write_bytes(b"id,text\n1,The soup was cold.\n2,We came by bus.\n")
    assert "other weights" in cli(f"extract in.csv -o {name} --resume R").err
    assert all(path.read_bytes() == (STORED / path).read_bytes() for path in Path().glob("quads*"))
    assert json.loads(cli(f"extract {name} --wide").out.splitlines()[0])["overall"] == "negative"


def test_any_change_is_refused(cli, model, interrupted):
    interrupted(f"{RUN} --categories soup,waiter")
    resume = f"{RUN} --resume --categories soup,waiter"
    assert "its settings changed" in cli(f"{RUN} --resume", 2).err
    assert "text column changed" in cli(f"{resume} --text-column id", 2).err
    assert "layout" in cli(f"{resume} --wide", 2).err
    model.weights = "other"
    assert "the model" in cli(resume, 2).err
    Path("in.csv").write_text("review\nThe soup was cold.")
    assert "input changed" in cli(resume, 2).err


def test_the_chosen_domain_holds_for_the_rest(cli, model, interrupted, monkeypatch):
    monkeypatch.setattr(AcosGenerator, "choose_domain", lambda *_: "hotel")
    interrupted("extract in.csv -o out.xlsx")
    monkeypatch.setattr(AcosGenerator, "choose_domain", lambda *_: "restaurant")
    cli("extract in.csv -o out.xlsx --resume")
    assert model.domains == ["hotel", "hotel"] and not Path("out.xlsx.partial.jsonl").exists()


@pytest.mark.parametrize("content", ["", "[]", '{"format_version": 1}', "\0\0\0\0\0", "{"])
def test_a_damaged_manifest_is_named(cli, content):
    cli(RUN)
    Path("out.jsonl.acos.json").write_text(content)
    for line in (f"{RUN} --resume", "extract out.jsonl --wide"):
        assert "out.jsonl.acos.json is damaged" in cli(line, 2).err
    cli(f"{RUN} --overwrite")


def test_a_run_that_fails_at_once_changes_nothing(cli, model):
    cli(RUN)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    model.fails_at, model.error = "soup", OSError("no network")
    for line in (f"{RUN} --overwrite", "extract in.csv -o new.csv R"):
        assert "--resume" not in cli(line, 2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_output_is_looked_for_under_the_lock(cli, monkeypatch):
    with FileLock("out.jsonl.lock"):
        assert "Another run" in cli(f"{RUN} --overwrite", 2).err
    acquire = FileLock.acquire

    def finish_another_run_first(lock):
        Path("out.jsonl").write_text("theirs")
        return acquire(lock)

    monkeypatch.setattr(FileLock, "acquire", finish_another_run_first)
    assert "exists" in cli(RUN, 2).err and Path("out.jsonl").read_text() == "theirs"
