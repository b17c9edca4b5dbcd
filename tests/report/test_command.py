import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from spacy_acos import AcosError, AcosWarning
from spacy_acos.cli.main import run
from spacy_acos.report.from_docs import summarize_reviews
from spacy_acos.report.reviews import read_review
from spacy_acos.tables.tables import Table
from spacy_acos.topics import themes
from spacy_acos.topics.encoder import EncoderUnavailable

CASES = Path(__file__).with_name("cases")
STORED = Path(__file__).parents[1] / "stored" / "format-1"


def named(subjects, name):
    return next(subject for subject in subjects if subject["name"] == name)


def test_themes_counts_and_findings(report, shops, capsys):
    summary = report(shops)
    assert summary["format_version"] == 1
    slow = named(summary["themes"], "slow repair")
    assert (slow["reviews"], slow["opinions"], slow["share"]) == (30, 60, 0.125)
    assert slow["stars"]["interval"][0] < -2 < slow["stars"]["interval"][1] < -1.5
    assert slow["quotes"] == [{"review": 1, "id": "r0", "text": "The repair was slow."}]
    assert {(f["place"], f["theme"]) for f in summary["findings"] if f["theme"]} == {
        ("where branch is Mill", "slow repair"),
        ("since Sep 2026", "broken app"),
    }
    assert [p["name"] for p in summary["trend"]["periods"] if not p["is_complete"]] == ["Dec 2026"]
    printed = capsys.readouterr().out
    assert "“slow repair”: 50% of reviews (38–62%), against 0% elsewhere." in printed
    assert not any(word in printed for word in ("Park", "Hill", "Quay", "awful"))
    assert len(printed.splitlines()) < 20


def test_a_heading_names_the_complaint_where_the_total_is_steady(report, record):
    records = [record("slow", shop="A"), record("dear", shop="B"), record("dear", shop="C")] * 20
    assert {finding["heading"] for finding in report(records)["findings"] if finding["theme"]} == {
        "More complaints about “slow repair” where shop is A",
        "Fewer complaints about “overpriced helmet” where shop is A",
    }


def test_one_rant_is_one_review_and_has_no_percentage(report, record, capsys):
    summary = report([record(*["slow"] * 30, shop="A"), record(shop="A")])
    assert summary["complaints"] == {"reviews": 1, "out_of": 2, "share": None, "interval": None}
    assert summary["findings"] == []
    assert "%" not in capsys.readouterr().out


def test_other_languages_and_bad_rows_are_counted_apart(report, record):
    records = [record("slow"), record(), record(opening=""), record() | {"language": "de"}]
    records += [record(language="en"), record() | {"quads": None, "acos_error": "a stray quote"}]
    assert report(records, code=1)["counts"] == {
        "reviews": 4,
        "opinions": 1,
        "no_opinion": 3,
        "no_text": 1,
        "other_language": 1,
        "bad_rows": 1,
    }


def test_personal_columns_stay_out_unless_named(report, record, tmp_path, capsys):
    records = [record("kind", name=f"Person {i}", note=f"memo {i}", shop="A") for i in range(4)]
    report(records, "--keep", "note")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "memo 3" in page and "Person" not in page
    assert "Columns left out: name." in capsys.readouterr().err


def test_without_the_encoder_there_is_a_warning_and_a_page(report, shops, monkeypatch, capsys):
    def fail(*_):
        raise EncoderUnavailable("No network.")

    monkeypatch.setattr(themes, "find_themes", fail)
    with pytest.warns(AcosWarning, match="no themes. No network"):
        assert report(shops)["themes"] is None
    assert "Waiting times: 13% of reviews" in capsys.readouterr().out
    assert report(shops, "--no-themes")["notices"] == []


def test_copied_reviews_are_pointed_out(report, record):
    with pytest.warns(AcosWarning, match=r"word for word \(2 in all\)"):
        report([record("slow", opening="Long. " * 20)] * 3)


def as_results(name):
    return [row.values | {"domain": None, "quads": []} for row in Table(CASES / name)]


def test_excel_dates_give_a_trend_and_spellings_are_one_group(report):
    summary = report(as_results("grp.csv"))
    assert [group["value"] for group in summary["groups"]["branch"]] == ["Harbour"]
    weeks = [(p["first"], p["complaints"]["out_of"]) for p in summary["trend"]["periods"]]
    assert weeks == [("2026-01-05", 1), ("2026-01-12", 1), ("2026-01-19", 1)]


def test_plain_dates_show_how_to_read_the_rest(report):
    def dated(summary):
        return sum(period["complaints"]["out_of"] for period in summary["trend"]["periods"])

    assert dated(report(as_results("mixed_dates.csv"))) == 3
    flags = ("--date-column", "time", "--date-format", "%m/%d/%Y")
    assert dated(report(as_results("mixed_dates.csv"), *flags)) == 3


@pytest.mark.parametrize("name", ["quads.csv", "quads.jsonl"])
def test_results_of_the_first_release(name, tmp_path):
    outputs = ["-o", str(tmp_path / "out.html"), "--json", str(tmp_path / "out.json")]
    assert run(["report", str(STORED / name), *outputs]) == 0
    summary = json.loads((tmp_path / "out.json").read_bytes())
    assert summary["counts"]["no_opinion"] == 1
    quotes = named(summary["categories"], "Food quality")["quotes"]
    assert quotes == [{"review": 1, "id": "1", "text": "The soup was cold."}]


@pytest.mark.parametrize("text", ["  I came by. The repair was slow.", "Edited.", ""])
def test_quads_are_placed_again_where_the_text_has_changed(record, text):
    review = read_review(1, record("slow"), text)
    (quad,) = review.quads
    assert review.text.startswith(text)
    for name in ("sent", "aspect", "opinion"):
        assert review.text[quad[f"{name}_start"] : quad[f"{name}_end"]] == quad[name]


@pytest.mark.parametrize(
    "flags",
    [
        ("-o", "quads.jsonl", "--overwrite"),
        ("--json", "quads.jsonl", "--overwrite"),
        ("--json", "quads.jsonl.acos.json", "--overwrite"),
        ("--json", "report.html"),
        ("--json", "old.json"),
        ("-o", ".", "--overwrite"),
    ],
)
def test_nothing_is_written_over_by_mistake(flags, tmp_path, monkeypatch):
    for path in STORED.glob("quads.jsonl*"):
        shutil.copy(path, tmp_path)
    (tmp_path / "old.json").write_text("{}")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.chdir(tmp_path)
    assert run(["report", "quads.jsonl", *flags]) == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failed_write_leaves_the_old_page(report, record, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    (tmp_path / "report.html").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    report([record("kind")], code=2)
    assert (tmp_path / "report.html").read_text() == "old"


def test_a_wrong_column_is_told_before_the_model_loads(tmp_path, capsys):
    flags = ["-o", str(tmp_path / "out.html"), "--by", "town", "--model", str(tmp_path)]
    assert run(["report", str(CASES / "mixed_dates.csv"), *flags]) == 2
    assert "no column 'town'" in capsys.readouterr().err


@pytest.mark.slow
def test_straight_from_reviews(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("review,score\nThe soup was cold.,1\n")
    flags = ["-o", str(tmp_path / "out.html"), "--domain", "restaurant"]
    assert run(["report", str(tmp_path / "in.csv"), *flags]) == 0
    assert "Food quality: 1 of 1 review" in capsys.readouterr().out


def test_docs_give_the_same_values(report, shops):
    nlp, pairs = spacy.blank("en"), []
    for record in shops:
        doc = nlp(record["text"])
        doc._.quads = record["quads"]
        pairs.append((doc, {k: v for k, v in record.items() if k not in ("quads", "domain")}))
    assert summarize_reviews(iter(pairs), by="branch") == report(shops)
    assert summarize_reviews([])["counts"]["reviews"] == 0
    with pytest.raises(AcosError, match="has not been through"):
        summarize_reviews(nlp("Nobody read this."))


@pytest.mark.slow
def test_importing_the_function_is_light():
    code = (
        "import sys, spacy; before = set(sys.modules); import spacy_acos.report.from_docs; "
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    added = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "spacy_acos" in added
    assert not {"scipy", "sklearn", "pandas", "transformers"} & set(added)
