import json
from datetime import date

import pytest

from spacy_acos import AcosError
from spacy_acos.cli.main import run
from spacy_acos.report.dates import read_dates
from spacy_acos.report.grouping import aspect_key

HOSTILE = "</script><img src=x onerror=alert(1)>"


def record(aspect, opinion, sentiment, **columns):
    text = f"{aspect} was {opinion}"
    quad = {
        "aspect": aspect, "aspect_start": 0, "aspect_end": len(aspect), "category": "FOOD",
        "opinion": opinion, "opinion_start": len(aspect) + 5, "opinion_end": len(text),
        "sentiment": sentiment, "score": 0.6, "sent": text, "sent_start": 0, "sent_end": len(text),
    }  # fmt: skip
    return {"text": text, **columns, "domain": "restaurant", "quads": [quad]}


def show(page, folder, records, *options):
    source, output = folder / "results.jsonl", folder / "report.html"
    source.write_text("\n".join(map(json.dumps, records)))
    assert run(["report", str(source), "-o", str(output), *options]) == 0
    page.goto(output.as_uri())


def cells(page, table):
    rows = page.locator(f"#{table} tbody tr").all()
    return [row.locator("th, td").all_inner_texts() for row in rows]


def test_counts_and_the_sentences_behind_them(page, tmp_path):
    records = [
        record("Fries", "soggy", "negative", branch="North", date="2026-01-05"),
        record("fry", "soggy", "negative", branch="North", date="2026-07-05"),
        record("fries", "crisp", "positive", branch="South", date="2026-07-09"),
        record("soup", "fine", "neutral", branch="South", date=""),
    ]
    show(page, tmp_path, records, "--by", "Branch")
    assert cells(page, "criticised") == [["fries", "2", "soggy ×2", "1"]]
    assert cells(page, "categories") == [["FOOD", "", "1", "1", "2", "50%"]]
    assert cells(page, "breakdown")[0] == ["North", "", "–", "–", "2", "100%"]
    assert cells(page, "trend")[2] == ["negative", "1", *"–––––", "1"]
    page.get_by_text("soggy ×2").click()
    assert page.locator("#sentence-list mark.aspect").all_inner_texts() == ["Fries", "fry"]
    page.get_by_text("Close").click()
    page.select_option("#score", "70")
    assert cells(page, "categories") == []


def test_all_text_stays_text(page, tmp_path):
    show(
        page,
        tmp_path,
        [record(HOSTILE, "{x}", "negative", **{HOSTILE: HOSTILE})],
        "--title",
        HOSTILE,
    )
    page.locator("#criticised button.link").first.click()
    assert page.locator("img").count() == 0
    assert page.locator("#sentence-list mark").all_inner_texts() == [HOSTILE, "{x}"]
    assert HOSTILE in page.title()


def test_a_large_report_draws_only_what_is_shown(page, tmp_path):
    show(
        page,
        tmp_path,
        (record(f"dish {i % 5000}", "good", "positive", id=i) for i in range(100_000)),
    )
    page.locator("#summary button").first.click()
    assert page.locator("#sentences-title").inner_text() == "All opinions (100,000)"
    assert page.locator("*").count() < 2000


def test_straight_from_reviews(page, tmp_path):
    (tmp_path / "in.csv").write_text("review,score\nThe soup was cold.,1\n")
    assert run(["report", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.html")]) == 0
    page.goto((tmp_path / "out.html").as_uri())
    assert cells(page, "criticised") == [["soup", "1", "cold", "–"]]


@pytest.mark.parametrize(
    "spellings",
    [
        "Fries fry",
        "sandwiches Sandwich",
        "cookies cookie",
        "glass glasses",
        "potato potatoes",
        "knife knives",
        "prices price",
        "menus menu",
    ],
)
def test_case_and_plural_are_one_aspect(spellings):
    assert len(set(map(aspect_key, spellings.split()))) == 1


@pytest.mark.parametrize(
    "value",
    [
        "2026-03-14T09:00:00Z",
        "14/03/2026",
        "3/14/26 9:00 AM",
        "14 March 2026",
        "Mar 14, 2026",
        "1773478800",
    ],
)
def test_dates(value):
    assert read_dates("date", [value, ""], None) == [date(2026, 3, 14), None]


def test_ambiguous_dates_are_not_guessed():
    with pytest.raises(AcosError, match="--date-format"):
        read_dates("date", ["01/02/2026"], None)
    assert read_dates("date", ["01/02/2026"], "%d/%m/%Y") == [date(2026, 2, 1)]
    assert read_dates("date", ["01/02/2026", "13/02/2026"], None)[0] == date(2026, 2, 1)
