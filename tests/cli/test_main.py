"""Exit codes, closed streams, and the commands `show` and `evaluate`."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_acos.cli.main import run

CORPUS = Path(__file__).parents[1] / "stored/format-1/corpus.spacy"


def test_the_short_form(cli):
    row = cli("'The soup was cold.' R").out.splitlines()[1]
    *elements, score = row.split()
    assert elements == ["soup", "FOOD#QUALITY", "cold", "negative"] and 0.5 < float(score) <= 1
    said = cli("'The soup was cold.' --categories soup,waiter R").out
    assert said.splitlines()[1].split()[:2] == ["soup", "soup"]
    assert cli("extract missing.csv", 2).err == "Error: No such file or directory: missing.csv\n"
    assert "extract in.csv.gz" in cli("in.csv.gz", 2).err


def test_show_names_a_language_that_is_not_read(cli):
    said = cli("show 'Il-kamra kienet maħmuġa ħafna u l-ikel kien kiesaħ.' R").out
    assert "(mt)" in said and "No opinion" not in said


@pytest.mark.parametrize(
    ("error", "code"), [(ZeroDivisionError, 3), (BrokenPipeError, 2), (MemoryError, 2)]
)
def test_a_failure_never_exits_as_done(cli, model, error, code):
    model.fails_at, model.error = "bus", error
    said = cli("extract in.csv -o out.csv R", code).err
    assert "--resume" in said and ("Traceback" in said) == (code == 3)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w", buffering=1) as stream:
        yield stream


def test_a_closed_stderr_does_not_end_the_run(cli, records, closed_pipe, monkeypatch):
    Path("in.jsonl").write_text('{oops\n{"text": "The soup was cold."}')
    monkeypatch.setattr(sys, "stderr", closed_pipe)
    cli("extract in.jsonl -o out.jsonl R", 1)
    assert len(records("out.jsonl")) == 2


def test_a_closed_stdout_ends_a_stream_of_results(cli, model, closed_pipe, monkeypatch):
    monkeypatch.setattr(sys, "stdout", closed_pipe)
    cli("extract in.csv R")
    assert len(model.domains) == 2


def test_scores_are_written_though_stdout_is_closed(cli, closed_pipe, monkeypatch):
    monkeypatch.setattr(sys, "stdout", closed_pipe)
    cli(f"evaluate {CORPUS} -o new/scores.json R")
    assert json.loads(Path("new/scores.json").read_text())["acos_f"] == 0


@pytest.mark.parametrize("output", ["dev.spacy", "train.spacy", "link.json"])
def test_scores_never_replace_a_corpus(cli, output):
    for name in ("dev.spacy", "train.spacy"):
        Path(name).write_bytes(CORPUS.read_bytes())
    Path("link.json").symlink_to("dev.spacy")
    cli(f"evaluate dev.spacy -o {output}", 2)
    assert Path(output).read_bytes() == CORPUS.read_bytes()


KILLED_AFTER_ITS_FIRST_ROWS = """
import os, pathlib, signal, sys
from spacy_acos.cli.main import main
from spacy_acos.pipeline.component import AcosGenerator

output, predict = pathlib.Path(sys.argv[sys.argv.index("-o") + 1]), AcosGenerator.predict

def predict_until_killed(self, docs):
    if output.exists() and output.stat().st_size:
        os.kill(os.getpid(), signal.SIGKILL)
    return predict(self, docs)

AcosGenerator.predict = predict_until_killed
main()
"""


@pytest.mark.slow
def test_a_killed_process_is_resumed(tmp_path, records):
    source, output = tmp_path / "in.txt", tmp_path / "out.jsonl"
    texts = [f"Soup {i // 100} was cold.{' ' * 200}" for i in range(200)]
    source.write_text("\n".join(texts))
    options = ["-o", str(output), "--domain", "restaurant"]
    command = [sys.executable, "-c", KILLED_AFTER_ITS_FIRST_ROWS, "extract", "-", *options]
    with source.open() as stdin:
        job = subprocess.run(command, stdin=stdin, preexec_fn=lambda: os.close(2))
    assert job.returncode == -signal.SIGKILL
    assert 0 < output.read_bytes().count(b"\n") < 200
    assert run(["extract", str(source), *options, "--resume"]) == 0
    assert [(record["text"], bool(record["quads"])) for record in records(output)] == [
        (text, True) for text in texts
    ]
