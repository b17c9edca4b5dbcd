import csv
import re

import pytest

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)>"
# Follows each count in the view, and gives those that differ from the list that they open.
WRONG_COUNTS = """() => {
  const counts = [...document.querySelectorAll("a.count")].filter((a) => !a.closest("[hidden]"));
  const pairs = counts.map((a) => [a.hash, parseInt(a.textContent)]);
  const wrong = pairs.filter(([hash, count]) => {
    history.replaceState(null, "", hash);
    dispatchEvent(new PopStateEvent("popstate"));
    let more;
    while ((more = document.querySelector("#reviews .paging:not([hidden]) button"))) more.click();
    return document.querySelectorAll("#reviews li").length !== count;
  });
  return [pairs.length, wrong];
}"""


@pytest.fixture
def show(page, report, tmp_path):
    def open_page(records, *flags):
        summary = report(records, *flags)
        page.goto((tmp_path / "report.html").as_uri())
        return summary

    return open_page


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def visit(page, fragment):
    page.goto(f"{page.url.partition('#')[0]}#{fragment}")


def saved_rows(page):
    with page.expect_download() as saved:
        page.click("#save")
    with open(saved.value.path(), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_an_analyst_reads_filters_and_shares_a_report(page, show, shops):
    summary = show(shops)
    assert texts(page, ".side.negative h3") == ["Overpriced helmet", "Broken app", "Slow repair"]
    assert "Too general to act on: “awful shop” 19" in page.inner_text(".side.negative")
    slow = texts(page, ".side.negative .subject")[2]
    assert "13% (9–17%)" in slow and "30 reviews · costs 2.0 stars" in slow
    assert set(texts(page, ".finding h2")) == {
        "Worse More complaints where branch is Mill",
        "Worse More complaints since Sep 2026",
    }
    assert page.locator(".finding li").count() == len(summary["findings"])
    assert page.locator("#trend .period").count() == 12
    assert page.get_attribute(".period.incomplete", "title").startswith("Dec 2026, incomplete")

    page.get_by_role("link", name="Slow repair", exact=True).click()
    assert texts(page, "#groups tbody tr")[0] == "Mill Worse 30 of 60 50% (38–62%)"
    assert page.locator("#groups .badge").count() == 1
    page.select_option("[name=stars]", "..3")
    assert page.locator("#overview .badge").count() == 0
    page.fill("[name=from]", "2026-09-01")
    page.fill("[name=search]", '"app was" VISIT')
    page.wait_for_url(re.compile("search="))
    page.click("#reviews-tab")
    expected = {
        record["id"]
        for record in shops
        if "slow" in record["text"] and "app" in record["text"] and record["stars"] <= 3
    }
    assert {row["id"] for row in saved_rows(page)} == expected
    listed = texts(page, "#reviews li")
    assert len(listed) == len(expected) > 0
    page.reload()
    assert texts(page, "#reviews li") == listed
    assert page.input_value("[name=theme]") == "slow repair"

    page.focus("#reviews .quote")
    page.keyboard.press("Enter")
    assert page.inner_text("#review-title") == "Review r160"
    assert texts(page, "#review .whole mark.opinion") == ["slow", "slow", "broken"]
    page.keyboard.press("Escape")
    page.wait_for_function("() => !location.hash.includes('review=')")
    assert page.evaluate("document.activeElement.className") == "quote"
    page.go_back()
    assert page.is_visible("#overview")

    views = ["", "theme=broken+app&in.branch=Mill", "category=Price&from=2026-03-10&stars=4.."]
    for fragment in (*views, "sentiment=none&per=quarter", "search=kind&sentiment=positive"):
        visit(page, fragment)
        checked, wrong = page.evaluate(WRONG_COUNTS)
        assert checked > 10 and wrong == []

    visit(page, "theme=broken+app")
    assert "since Sep 2026" in page.inner_text("#trend .verdict")
    assert page.locator("#trend .level.step").count() == 2
    visit(page, "theme=gone")
    assert "No review passes" in page.inner_text("#reviews")
    page.set_viewport_size({"width": 360, "height": 700})
    for fragment in ("", "theme=broken+app", "view=reviews", "review=1"):
        visit(page, fragment)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_odd_reviews(page, show, record):
    twice = record("slow", opening="😀😀 Well.", id="=1+1", score=0, **{HOSTILE: HOSTILE})
    twice["quads"] += [twice["quads"][0] | {"opinion": None, "category": "EASE"}]
    hostile = record((HOSTILE, "{x}", HOSTILE, "negative"), opening="=cmd()", **{HOSTILE: HOSTILE})
    foreign = record(opening="Sehr gut.") | {"language": "de"}
    show([twice, hostile, record(), foreign], "--title", HOSTILE, "--no-themes")
    assert page.title() == HOSTILE
    assert "%" not in page.inner_text("main")
    assert "Too few reviews to compare" in page.inner_text("#groups")

    visit(page, "view=reviews&sentiment=negative")
    assert texts(page, "#reviews .quote") == ["The repair was slow.", f"The {HOSTILE} was {{x}}."]
    assert texts(page, "#reviews .quote mark") == ["repair", "slow", HOSTILE, "{x}"]
    assert page.locator("img").count() == 0
    first, second = saved_rows(page)
    assert (first["id"], second["review"]) == ("'=1+1", f"'{hostile['text']}")
    page.click("#reviews .quote")
    assert "confidence: 0%" in page.inner_text("#review")
    page.click("#review button")
    page.wait_for_function("() => !location.hash.includes('review=')")

    page.get_by_text("1 with no opinion").click()
    assert texts(page, "#reviews .quote") == ["I came by."]
    page.get_by_text("1 more in another language").click()
    assert texts(page, "#reviews .quote") == ["Sehr gut."]

    show([record("slow", "kind", id=i) for i in range(3000)])
    page.click("#reviews-tab")
    assert page.inner_text("#reviews h2") == "3,000 reviews"
    assert page.locator("*").count() < 2000
