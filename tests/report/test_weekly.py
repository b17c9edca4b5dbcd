"""A report that is made again: with several files, a part, the user's topics and corrections."""

import json

import pytest
import yaml

from spacy_acos.cli.main import run
from spacy_acos.runs.stored import StoredResults
from spacy_acos.tables.tables import Table


def sizes(summary):
    return {t["name"]: t["reviews"] for t in summary["themes"] if t["polarity"] == "negative"}


def write_lines(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return str(path)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_review_in_two_exports_counts_once(report, shops, tmp_path, has_ids):
    shops = [{k: v for k, v in record.items() if has_ids or k != "id"} for record in shops]
    files = [
        write_lines(tmp_path / "a.jsonl", shops[:160]),
        write_lines(tmp_path / "b.jsonl", shops[100:]),
    ]
    outputs = ["-o", str(tmp_path / "both.html"), "--json", str(tmp_path / "both.json")]
    assert run(["report", *files, *outputs]) == 0
    both, whole = json.loads((tmp_path / "both.json").read_bytes()), report(shops)
    assert both["counts"] == whole["counts"] and both["findings"] == whole["findings"]


def test_exports_that_were_pasted_together_count_once(report, shops, capsys):
    assert report(shops[:160] + shops[100:])["counts"]["reviews"] == 240
    assert "60 rows repeated a review" in capsys.readouterr().err


def test_rows_that_were_never_read_are_refused(report, record, capsys):
    report([record("slow"), record(opening="Pasted in.") | {"domain": None}], code=2)
    assert "1 review that the model never read" in capsys.readouterr().err


def test_where_makes_the_report_of_a_part(report, shops, capsys):
    summary = report(shops, "--where", "Branch=mill", "--where", "branch=Park")
    assert summary["counts"]["reviews"] == 120
    assert "where branch is Mill" in {finding["place"] for finding in summary["findings"]}
    both = report(shops, "--where", "branch=Mill", "--where", "stars=5")["counts"]["reviews"]
    assert both == sum(r["branch"] == "Mill" and r["stars"] == 5 for r in shops)
    report(shops, "--where", "branch=Mil", code=2)
    assert "The commonest are 'Mill'" in capsys.readouterr().err


def test_the_user_renames_merges_and_hides_topics(report, shops, record, tmp_path):
    path = tmp_path / "topics.yaml"
    first = report(shops, "--topics", str(path))
    assert sizes(first) == {"Helmet": 35, "App": 32, "Repair": 30, "Overall impression": 19}
    assert report(shops, "--topics", str(path)) == first
    edited = path.read_text().replace("name: Helmet", "name: Gear # ours")
    edited = edited.replace("name: Repair", "name: gear").replace("App", "App\n  hidden: yes")
    path.write_text(edited)

    more = shops + [
        record(("saddle", "hard", "COMFORT", "negative"), id=f"r{i}") for i in (300, 301)
    ]
    for _ in range(2):
        second = report(more, "--topics", str(path))
        assert sizes(second) == {"Gear": 60, "Overall impression": 19, "Saddle": 2}
        assert [topic["name"] for topic in second["themes"] if topic["is_new"]] == ["Saddle"]
        assert not any(finding["theme"] == "App" for finding in second["findings"])
    assert path.read_text().startswith(edited)
    assert yaml.safe_load(path.read_text())[-1]["words"] == ["saddle"]
    third = report([*more, record(id="r302")], "--topics", str(path))
    assert not any(topic["is_new"] for topic in third["themes"])


@pytest.mark.parametrize(
    "text",
    ["", "[{name: Hats, words: [helmet]}]", "  - name: Hats\n    words: helmet, cap", "- App"],
)
def test_topics_are_added_to_a_file_of_any_layout(report, shops, tmp_path, text):
    path = tmp_path / "topics.yaml"
    path.write_text(text)
    assert ("Hats" in sizes(report(shops, "--topics", str(path)))) == ("Hats" in text)
    assert {"name": "Staff", "words": ["staff"]}.items() <= next(
        entry for entry in yaml.safe_load(path.read_text()) if "Staff" in str(entry)
    ).items()


@pytest.mark.parametrize(
    "text", ["- name: [", "price: cost", "- words: [a]", "- {name: A, hide: 1}"]
)
def test_a_broken_file_of_topics_is_named_and_left_alone(report, shops, tmp_path, capsys, text):
    path = tmp_path / "topics.yaml"
    path.write_text(text)
    report(shops, "--topics", str(path), code=2)
    assert "is not a file of topics" in capsys.readouterr().err and path.read_text() == text


def test_a_complaint_that_nobody_made_before_is_named(report, shops, record):
    rust = ("chain", "rusty", "RELIABILITY", "negative")
    summary = report(shops + [record(rust, id=f"r{300 + i}", date="2026-12-10") for i in range(3)])
    assert summary["latest"]["new"] == [
        {"theme": "Chain", "point": None, "category": None, "reviews": 3}
    ]


def test_corrections_take_the_place_of_the_models_quads(report, record, tmp_path, capsys):
    records = [record("slow", opening=f"Visit {i}.") for i in range(3)]
    praise = {"aspect": "repair", "opinion": "slow", "category": "SERVICE", "sentiment": "positive"}
    labels = [
        {"text": records[0]["text"], "quads": [praise]},
        {"text": records[1]["text"], "quads": []},
        {"text": "Another review.", "quads": []},
    ]
    summary = report(records, "--corrections", write_lines(tmp_path / "labels.jsonl", labels))
    assert (summary["complaints"]["reviews"], summary["praise"]["reviews"]) == (1, 1)
    assert "Not used: 1 correction" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_extract_writes_the_topics_of_a_report(report, record, tmp_path, suffix):
    path, first, second = (tmp_path / name for name in ("t.yaml", f"a{suffix}", "b.jsonl"))
    records = [
        record("slow", "dear", "crash", opening=f"Visit {i}.", topic="own") for i in range(2)
    ]
    source = write_lines(tmp_path / "in.jsonl", records)
    assert run(["extract", source, "--topics", str(path), "-o", str(first)]) == 2
    report(records, "--topics", str(path))
    path.write_text(
        path.read_text().replace("Helmet", "Gear").replace("App", "App\n  hidden: true")
    )
    assert run(["extract", source, "--topics", str(path), "-o", str(first)]) == 0
    for _, row in StoredResults(Table(first)):
        assert [quad["topic"] for quad in row.values["quads"]] == ["Repair", "Gear", None]
        assert "own" in row.values.values()
    path.write_text(path.read_text().replace("Gear", "Kit"))
    assert run(["extract", str(first), "--topics", str(path), "-o", str(second)]) == 0
    assert "Kit" in second.read_text() and "Gear" not in second.read_text()
