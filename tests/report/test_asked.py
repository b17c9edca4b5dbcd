"""`report --ask`."""

import json

import pytest
import spacy

from spacy_acos import summarize_reviews
from spacy_acos.cli.main import run

ASK = ("--ask", "repair, app, parking")


def test_each_topic_has_its_counts_quotes_groups_trend_and_findings(
    report, shops, capsys, matching_by_word
):
    summary = report(shops, *ASK, "--no-topics")
    repair, app, parking = summary["asked"]
    assert repair["verdicts"] == {"negative": 30, "positive": 0, "neutral": 0, "mixed": 0}
    assert (repair["mentions"]["reviews"], repair["complaints"]["share"]) == (30, 0.125)
    assert repair["complaints"]["quotes"] == [{"review": 1, "id": "r0", "text": "repair"}]
    assert repair["complaints"]["stars"]["effect"] == pytest.approx(-2, abs=0.3)
    assert [x["complaints"]["reviews"] for x in repair["groups"]["branch"]] == [30, 0, 0, 0]
    assert [x["complaints"]["reviews"] for x in app["trend"]["periods"]] == [0] * 8 + [8] * 4
    assert parking["mentions"]["reviews"] == 0
    assert {(x["asked"], x["place"]) for x in summary["findings"] if x["asked"]} == {
        ("repair", "where branch is Mill"),
        ("app", "since Sep 2026"),
    }
    printed = capsys.readouterr().out
    assert "“repair”, in 30 reviews: 30 negative." in printed
    assert "Worse where branch is Mill: 50% of reviews (38–62%), against 0% elsewhere." in printed
    assert "“parking”: no review mentions it." in printed


def test_the_report_counts_the_verdicts_that_extract_writes(report, record, tmp_path):
    quick = ("repair", "quick", "WAITING", "positive")
    records = [record("slow", quick), record("slow", "slow"), record(quick), record("kind")]
    [repair] = report(records, "--ask", "repair", "--no-topics")["asked"]
    output = tmp_path / "answers.jsonl"
    assert run(["extract", str(tmp_path / "results.jsonl"), "--ask=repair", "-o", str(output)]) == 0
    verdicts = [json.loads(line)["repair"] for line in output.read_bytes().splitlines()]
    assert verdicts == ["mixed", "negative", "positive", None]
    assert repair["verdicts"] == {"negative": 1, "positive": 1, "neutral": 0, "mixed": 1}
    assert (repair["complaints"]["reviews"], repair["praise"]["reviews"]) == (2, 2)


def test_docs_can_be_asked(report, record):
    doc = spacy.blank("en")(record("slow")["text"])
    doc._.quads = record("slow")["quads"]
    [asked] = summarize_reviews([doc], ask="repair", themes=False)["asked"]
    assert [asked] == report([record("slow")], "--ask", "repair", "--no-topics")["asked"]
    assert asked["verdicts"]["negative"] == 1
