import gzip

import pytest
import spacy

from spacy_acos.cli.main import run
from spacy_acos.corpus import conversion
from spacy_acos.corpus.docs import read_examples
from spacy_acos.doc.storage import read_windows

ENGLISH = spacy.blank("en")
HEADER = "text,aspect,category,opinion,sentiment\n"
ROW = "Cold soup today.,soup,FOOD,Cold,negative\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """With one tokenizer for every run, since making it takes most of their time."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(conversion.spacy, "blank", lambda lang: ENGLISH)
    for name in ("train.csv", "dev.csv"):
        (tmp_path / name).write_text(HEADER + ROW)
    return tmp_path


def convert(arguments):
    return run(["convert", *arguments.split()])


def test_convert_stops_or_skips_and_warns(folder, capsys):
    rows = "Fish/soup:cold,soup:,F,cold,bad\nNice bar.,wine,F,Nice,good\n"
    (folder / "train.csv").write_text(HEADER + rows)
    (folder / "dev.csv").write_text(f"{HEADER}fish / soup : cold,soup,F,cold,bad\n")
    assert convert("train.csv dev.csv -o corpus --domain inn") == 2
    assert not (folder / "corpus").exists()
    assert "train.csv:3: the term 'wine'" in capsys.readouterr().err
    assert convert("train.csv dev.csv -o corpus --domain inn --skip-bad") == 0
    printed = capsys.readouterr()
    for line in ("Read train.csv", "Skipped 1 bad", "also in an earlier file", "no opinion"):
        assert line in printed.err
    assert "EAEO quads" in printed.out
    (example,) = read_examples(folder / "corpus" / "train.spacy", ENGLISH)
    assert example.reference._.quads[0].to_dict()["aspect"] == "soup:"
    assert example.reference._.acos_domain == "inn" and example.predicted._.quads == []
    assert all(window.domain_is_set for window in read_windows(example.reference))


def test_files_share_their_sentiments_and_differences_are_named(folder, capsys):
    (folder / "dev.csv").write_text("text,category,sentiment\nAwful bread.,Food,NEG\n")
    assert convert("train.csv dev.csv -o corpus") == 0
    (example,) = read_examples(folder / "corpus" / "dev.spacy", ENGLISH)
    assert example.reference._.quads[0].sentiment == "negative"
    said = capsys.readouterr().err
    for line in ("'NEG' as the sentiment 'negative'", "the same elements", "'Food' and 'FOOD'"):
        assert line in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train.csv dev.csv -o dev.csv", "is an input"),
        ("train.csv dev.csv -o link.spacy", "is an input"),
        ("link.csv dev.csv -o .", "is an input"),
        ("train.csv -o link.spacy --categories dev.csv", "is an input"),
        ("train.csv -o dev.csv", "is a file"),
    ],
)
def test_no_input_is_replaced(folder, capsys, arguments, cause):
    (folder / "link.spacy").symlink_to("dev.csv")
    (folder / "link.csv").write_text(HEADER + ROW)
    assert convert(f"{arguments} --overwrite") == 2
    assert cause in capsys.readouterr().err
    assert (folder / "dev.csv").read_text() == HEADER + ROW


def test_a_failed_run_leaves_every_corpus_as_it_was(folder, monkeypatch):
    def write_docs(docs, path):
        path.write_bytes(b"new")
        if len(list(folder.glob(".*"))) > 1:
            raise OSError("No space left on device")

    (folder / "train.spacy").write_bytes(b"old")
    before = set(folder.iterdir())
    assert convert("train.csv dev.csv -o .") == 2
    monkeypatch.setattr(conversion, "write_docs", write_docs)
    assert convert("train.csv dev.csv -o . --overwrite") == 2
    assert set(folder.iterdir()) == before and (folder / "train.spacy").read_bytes() == b"old"


@pytest.mark.parametrize(("listed", "status"), [('["FOOD"]', 0), ('{"BAR": "a"}', 2), ("3", 2)])
def test_a_file_of_categories(folder, listed, status):
    (folder / "known.json").write_text(listed)
    assert convert("train.csv -o a.spacy --categories known.json") == status


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", HEADER + ROW),
        ("a.txt", "Cold $T$\nsoup\n-1"),
        ("a.jsonl", '{"text": "Cold soup", "label": [[5, 9, "negative"]]}'),
        ("a.xml", '<sentence><text>Bad</text><Opinion polarity="negative"/></sentence>'),
    ],
)
def test_gzipped_files(folder, name, content):
    (folder / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    assert convert(f"{name}.gz -o corpus") == 0
    (example,) = read_examples(folder / "corpus" / "a.spacy", ENGLISH)
    assert example.reference._.quads[0].sentiment == "negative"
