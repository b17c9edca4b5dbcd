import json
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
import spacy

from spacy_acos import AcosError, AcosWarning
from spacy_acos.cli.main import run
from spacy_acos.report.from_docs import summarize_reviews
from spacy_acos.tables.tables import Table
from spacy_acos.topics import encoder
from spacy_acos.topics.encoder import EncoderUnavailable

CASES = Path(__file__).with_name("cases")
STORED = Path(__file__).parents[1] / "stored" / "format-1"


def named(subjects, name):
    return next(subject for subject in subjects if subject["name"] == name)


def test_topics_counts_and_findings(report, shops, capsys):
    summary = report(shops)
    assert summary["format_version"] == 1
    slow = named(summary["themes"], "Repair")
    assert (slow["reviews"], slow["opinions"], slow["share"]) == (30, 60, 0.125)
    assert slow["stars"]["interval"][0] < -2 < slow["stars"]["interval"][1] < -1.5
    assert [(point["name"], point["reviews"]) for point in slow["points"]] == [("slow", 30)]
    assert slow["quotes"] == [{"review": 1, "id": "r0", "text": "The repair was slow."}]
    assert {(f["place"], f["theme"]) for f in summary["findings"] if f["theme"]} == {
        ("where branch is Mill", "Repair"),
        ("since Sep 2026", "App"),
    }
    assert summary["findings"][0]["is_current"] and summary["latest"]["name"] == "Dec 2026"
    assert [p["name"] for p in summary["trend"]["periods"] if not p["is_complete"]] == ["Dec 2026"]
    printed = capsys.readouterr().out
    assert "“Repair”: 50% of reviews (38–62%), against 0% elsewhere." in printed
    assert not any(word in printed for word in ("Park", "Hill", "Quay", "awful"))
    assert len(printed.splitlines()) < 20


def test_a_heading_names_the_complaint_where_the_total_is_steady(report, record):
    records = [record("slow", shop="A"), record("dear", shop="B"), record("dear", shop="C")] * 20
    assert {finding["heading"] for finding in report(records)["findings"] if finding["theme"]} == {
        "More complaints about “Repair” where shop is A",
        "Fewer complaints about “Helmet” where shop is A",
    }


def test_one_rant_is_one_review_and_has_no_percentage(report, record, capsys):
    summary = report([record(*["slow"] * 30, shop="A"), record(shop="A")])
    assert summary["complaints"] == {"reviews": 1, "out_of": 2, "share": None, "interval": None}
    assert summary["findings"] == []
    assert "%" not in capsys.readouterr().out


def test_other_languages_and_bad_rows_are_counted_apart(report, record):
    records = [record("slow"), record(), record(opening=""), record("kind") | {"language": "mt"}]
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

    monkeypatch.setattr(encoder, "_embed", fail)
    with pytest.warns(AcosWarning, match="no topics. No network"):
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


def test_an_edited_review_is_quoted_as_it_is_now(report, record):
    edited = record(("Gareth", "slow", "WAITING", "negative"))
    edited["text"] = edited["text"].replace("Gareth", "[name]")
    [quote] = named(report([edited])["categories"], "Waiting times")["quotes"]
    assert quote["text"] == "The [name] was slow."


def test_removed_text_is_in_no_output(tmp_path):
    outputs = [tmp_path / name for name in ("out.html", "out.json", "topics.yaml")]
    flags = [
        str(x) for pair in zip(("-o", "--json", "--topics"), outputs, strict=True) for x in pair
    ]
    assert run(["report", str(CASES / "redacted_results.csv"), *flags]) == 0
    for path in outputs:
        assert not re.search(r"\b(soup|waiter|rude|cold)\b", path.read_text("utf-8"))
    assert json.loads(outputs[1].read_bytes())["complaints"]["reviews"] == 3


def test_advice_on_flags_is_for_the_terminal_only(report, record):
    days = ["01/02/2026", "03/04/2026", "05/06/2026"]
    with pytest.warns(AcosWarning, match="--date-format"):
        [notice] = report([record("slow", date=day) for day in days])["notices"]
    assert "No trend" in notice and "--" not in notice


def test_requests_stand_apart_from_faults(report, record):
    wish = record(("helmet", "lighter", "DESIGN", "negative"), opening="I wish")
    plea = record(opening="Please add a bigger helmet. Please fix the app.")
    summary = report([wish, plea, record("dear"), record("dear")])
    assert [(r["name"], r["reviews"]) for r in summary["requests"]] == [("Helmet", 2)]
    assert named(summary["themes"], "Helmet")["reviews"] == 2
    assert (summary["counts"]["opinions"], summary["counts"]["no_opinion"]) == (3, 1)


@pytest.mark.parametrize(
    "flags",
    [
        ("-o", "quads.jsonl", "--overwrite"),
        ("--json", "quads.jsonl", "--overwrite"),
        ("--json", "quads.jsonl.acos.json", "--overwrite"),
        ("--json", "report.html"),
        ("--json", "old.json"),
        ("--topics", "quads.jsonl"),
        ("--topics", "report.html"),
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


@pytest.mark.parametrize("heading", ["Notes", "Overall", "Visit", "Experience", "Data"])
def test_a_column_that_is_left_out_is_not_quoted(report, record, tmp_path, heading):
    cells = ["Mrs Okafor, diabetic", "2nd visit", "Allergic. Ask Okafor"]
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        summary = report([record("slow", **{heading: cell}) for cell in cells], "--no-topics")
    assert "Okafor" not in json.dumps(summary) + (tmp_path / "report.html").read_text("utf-8")
    assert any("Okafor" in str(warning.message) for warning in told) == (heading != "Notes")
