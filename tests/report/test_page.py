import csv
import json
import re

import pytest

from spacy_acos.cli.main import run
from spacy_acos.tables.writers import protect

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
    assert texts(page, ".side.negative h3") == ["Helmet", "App", "Repair"]
    assert "Too general to act on: Overall impression 19" in page.inner_text(".side.negative")
    slow = texts(page, ".side.negative .subject")[2]
    assert "13% (9–17%)" in slow and "30 reviews · costs 2.0 stars (1.8–2.2) slow 30" in slow
    assert set(texts(page, ".finding h2")) == {
        "Worse More complaints where branch is Mill",
        "Worse More complaints since Sep 2026",
    }
    assert texts(page, "#latest h2") == [
        "Latest: Dec 2026, so far",
        "Worse More complaints since Sep 2026",
    ]
    assert page.locator(".finding li").count() == len(summary["findings"])
    assert page.locator("#trend .period").count() == 12
    assert page.get_attribute(".period.incomplete", "title").startswith("Dec 2026, incomplete")

    page.locator("#subjects").get_by_role("link", name="Repair", exact=True).click()
    assert texts(page, "#groups tbody tr")[0] == "Mill Worse 30 of 60 50% (38–62%)"
    assert page.locator("#groups .badge").count() == 1
    page.select_option("[name=stars]", "..3")
    assert page.locator("#overview .badge").count() == 0
    page.fill("[name=from]", "2026-09-01")
    page.fill("[name=search]", '"repair was" APP')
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
    assert page.input_value("[name=topic]") == "Repair"

    page.focus("#reviews .quote")
    page.keyboard.press("Enter")
    assert page.inner_text("#review-title") == "Review r160"
    assert texts(page, "#review .whole mark.opinion") == ["slow", "slow", "broken"]
    page.keyboard.press("Escape")
    page.wait_for_function("() => !location.hash.includes('review=')")
    assert page.evaluate("document.activeElement.className") == "quote"
    page.go_back()
    assert page.is_visible("#overview")

    views = ["", "topic=App&in.branch=Mill", "category=Price&from=2026-03-10&stars=4.."]
    for fragment in (*views, "sentiment=none&per=quarter", "search=kind&sentiment=positive"):
        visit(page, fragment)
        checked, wrong = page.evaluate(WRONG_COUNTS)
        assert checked > 10 and wrong == []

    visit(page, "topic=App")
    assert "since Sep 2026" in page.inner_text("#trend .verdict")
    assert page.locator("#trend .level.step").count() == 2
    visit(page, "topic=gone")
    assert "No review passes" in page.inner_text("#reviews")
    visit(page, "stars=x..")
    assert "NaN" not in page.inner_text("main")
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, "")
    assert (
        page.is_visible("#print") and page.locator("a.count").first.bounding_box()["height"] >= 24
    )
    for fragment in ("", "topic=App", "view=reviews", "review=1"):
        visit(page, fragment)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_odd_reviews(page, show, record):
    twice = record("slow", opening="😀😀 Well.", id="=1+1", score=0, **{HOSTILE: HOSTILE})
    twice["quads"] += [twice["quads"][0] | {"opinion": None, "category": "EASE"}]
    hostile = record((HOSTILE, "{x}", HOSTILE, "negative"), opening="=cmd()", **{HOSTILE: HOSTILE})
    foreign = record(opening="Sehr gut.") | {"language": "mt"}
    show(
        [twice, hostile, record(), foreign],
        "--title",
        HOSTILE,
        "--by",
        HOSTILE,
        "--id-column",
        "id",
    )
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
    page.click("#review form button")
    page.wait_for_function("() => !location.hash.includes('review=')")

    page.get_by_text("1 with no opinion").click()
    assert texts(page, "#reviews .quote") == ["I came by."]
    page.get_by_text("1 more not read").click()
    assert texts(page, "#reviews .quote") == ["Sehr gut."]

    show([record("slow", "kind", id=i) for i in range(3000)])
    page.click("#reviews-tab")
    assert page.inner_text("#reviews h2") == "3,000 reviews"
    assert page.locator("*").count() < 2000


def test_a_link_and_an_export_keep_their_finding(page, show, shops):
    show(shops)
    assert "solid lines" in page.inner_text("#trend")
    assert texts(page, "#trend .axis > :last-child") == ["Dec 2026"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "main"
    page.locator("#latest li", has_text="“App”").locator("a").click()
    page.reload()
    assert texts(page, ".finding h2:visible") == [
        "Worse More complaints about “App” since Sep 2026"
    ]
    assert page.title().startswith("Topic: App · Complaints · From 1 Sep")
    row = saved_rows(page)[0]
    assert row["filters"].startswith("Topic: App; Complaints") and "since Sep" in row["finding"]
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
    page.click("#copy")
    assert page.evaluate("window.copied") == page.url


def test_topics_by_each_of_several_columns(page, show, shops):
    shops = [{"product": "AB"[i % 3 == 0]} | record for i, record in enumerate(shops)]
    show(shops, "--by", "branch")
    assert texts(page, "#matrix tbody th") == ["Helmet", "App", "Repair"]
    page.click("#matrix thead >> text=Mill")
    assert texts(page, "#matrix tbody tr")[0] == "Repair 50% Worse 0% 0% 0%"
    page.click("#matrix thead >> text=Mill")
    assert texts(page, "#matrix tbody th")[-1] == "Repair"
    page.select_option("#by", "product")
    assert texts(page, "#matrix .sorter") == ["Topic", "A", "B"]
    assert "not enough evidence" in page.inner_text("#groups")
    visit(page, "in.branch=Park")
    assert texts(page, "#matrix .sorter") == ["Topic", "Park", "The rest"]
    assert "Repair 0% 17%" in texts(page, "#matrix tbody tr")

    show(shops, "--no-topics", "--where", "product=A")
    assert "Only where product is A" in page.inner_text("#totals")
    assert "Waiting times" in texts(page, ".side.negative h3")
    assert "Waiting times" in texts(page, "#matrix tbody th")
    checked, wrong = page.evaluate(WRONG_COUNTS)
    assert checked > 10 and wrong == []


def test_search_means_the_word(page, show, record):
    openings = ["A rat!", "A great rate.", "Two rats.", "有一只老鼠在跑。", "Die Ratte im Café."]
    show([*(record(opening=text) for text in openings), record("slow", "kind")])
    searches = {"rat": 1, "rat OR rats": 2, "rat*": 4, "老鼠": 1, "caf": 0, "CAFÉ die": 1, "(": 0}
    for search, count in searches.items():
        visit(page, f"view=reviews&search={search}")
        assert page.locator("#reviews li").count() == count, search
    for search, count in (("repair", 1), ("staff", 0)):
        visit(page, f"view=reviews&sentiment=negative&search={search}")
        assert page.locator("#reviews li").count() == count
    visit(page, "search=rat&review=1")
    assert texts(page, "#review mark.found") == ["rat"]


def test_the_review_window_stays_open_and_starts_at_the_top(page, show, record):
    show([record(*["slow"] * 30, id=i) for i in (1, 2)])
    visit(page, "view=reviews&review=1")
    box = page.locator("#review .whole").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(5, box["y"] + 10)
    page.mouse.up()
    assert page.is_visible("#review")
    page.evaluate("document.querySelector('#review').scrollTop = 500")
    page.mouse.click(5, 5)
    page.wait_for_function("() => !location.hash.includes('review=')")
    page.locator("#reviews .quote").last.click()
    assert page.evaluate("document.querySelector('#review').scrollTop") == 0


def test_corrections_go_from_the_page_to_train_and_report(page, show, record, tmp_path, capsys):
    records = [record("slow", "dear", "kind", opening=f"😀 {i}.", note="secret") for i in range(3)]
    show(records, "--keep", "note")
    visit(page, "review=2")
    page.click("#flip-3")
    visit(page, "review=1")
    page.click("#strike-0")
    page.click("#flip-1")
    page.select_option("#move-2", label="Delivery")
    page.check("#checked")
    visit(page, "")
    page.reload()
    waiting = "1 review checked. Changed but not checked, so not saved: Review 2"
    assert texts(page, "#corrections p") == [waiting]
    with page.expect_download() as saved:
        page.click("#save-corrections")
    path = tmp_path / saved.value.suggested_filename
    saved.value.save_as(path)
    labels = json.loads(path.read_bytes())
    assert labels.keys() == {"text", "domain", "quads"} and labels["text"] == records[0]["text"]
    assert [(q["aspect"], q["category"], q["sentiment"]) for q in labels["quads"]] == [
        ("helmet", "PRICE", "positive"),
        ("staff", "DELIVERY", "positive"),
    ]
    assert run(["convert", str(path), "-o", str(tmp_path / "labels.spacy")]) == 0
    assert "1 text, 2 quads" in capsys.readouterr().err
    assert show(records, "--corrections", str(path))["complaints"]["reviews"] == 2
    assert texts(page, "#corrections p") == [waiting]


def test_unsaved_corrections_follow_their_quads_into_the_next_report(page, show, record):
    same, changed = (record("slow", "dear", opening=opening) for opening in ("One.", "Two."))
    show([same, changed], "--no-topics")
    for review, quad in ((1, 0), (2, 2)):
        visit(page, f"review={review}")
        page.click(f"#strike-{quad}")
        page.select_option(f"#move-{quad + 1}", label="Delivery")
        page.check("#checked")
    changed["quads"][0]["sentiment"] = "positive"
    new = record("slow", ("tyre", "flat", "AIR", "negative"), opening="New.")
    show([new, changed, same], "--no-topics")
    page.reload()
    assert texts(page, "#corrections p") == [
        "1 review checked. Changed but not checked, so not saved: Review 2"
    ]
    assert page.evaluate("allReviews.map((r) => labelsOf(r).quads.map((q) => q.category))") == [
        ["WAITING", "AIR"],
        ["WAITING", "DELIVERY"],
        ["DELIVERY"],
    ]
    visit(page, "review=3")
    assert page.input_value("#move-5") == "DELIVERY"
    assert "One." not in page.evaluate("JSON.stringify(localStorage)")


def test_the_page_guards_formulas_as_the_command_does(page, show, record):
    show([record("slow")], "--no-topics")
    starts = ["", "'", "a", *map(chr, [*range(33), 0x85, 0xA0, *range(0x2000, 0x2062), 0xFEFF])]
    cells = [start + end for start in starts for end in (*"=+-@＝＋－＠x", "-1,5")]
    found = page.evaluate("(cells) => cells.map(csvCell)", cells)
    assert found == [f'"{protect(cell)}"' for cell in cells]


def test_each_asked_topic_has_a_place_of_its_own(page, show, shops, record, matching_by_word):
    both = record("slow", ("repair", "neat", "QUALITY", "positive"), id="r900")
    show(
        [*shops, both, record(opening="😀 A repair.", id="r901")],
        "--ask",
        f"repair, app, {HOSTILE}",
    )
    repair, app, other = texts(page, "#asked .asked")
    assert "Mentioned in 32 of 242 reviews" in repair and "Mill Worse 30 of 60 50%" in repair
    assert "Complaints 13% (9–18%) 31 reviews" in repair and "Praise 0.4%" in repair
    assert "Worse since Sep 2026" in app and other.startswith(f"{HOSTILE} Mentioned in 0 of")
    page.locator("#asked .note", has_text="Neither").locator("a").click()
    assert texts(page, "#reviews .quote") == ["repair"]
    assert [row["asked: repair"] for row in saved_rows(page)] == ["neutral"]

    visit(page, "asked=app")
    assert texts(page, "#asked h2") == ["app"] and texts(page, ".side.negative h3") == ["App"]
    assert page.inner_text("#trend h2") == "Complaints about “app” over time"
    assert page.locator("#trend .level.step").count() == 2
    for fragment in ("", "asked=repair", "in.branch=Mill&sentiment=negative", "search=repair"):
        visit(page, fragment)
        checked, wrong = page.evaluate(WRONG_COUNTS)
        assert checked > 10 and wrong == []
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, "")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_referent_is_shown_searched_and_corrected(page, show, record, tmp_path):
    def salty(opening):
        made = record(("dish", "salty", "QUALITY", "negative"), opening=opening)
        start = opening.index("curry")
        made["quads"][0] |= dict.fromkeys(("aspect", "aspect_start", "aspect_end"))
        made["quads"][0] |= {
            "referent": "curry",
            "referent_start": start,
            "referent_end": start + 5,
        }
        return made

    records = [salty("😀 Hi. I had the curry. We sat."), salty("No curry.")]
    [category] = show(records, "--no-topics")["categories"]
    assert category["quotes"][0]["referent"] == "curry"
    visit(page, "view=reviews&sentiment=negative&search=curry")
    assert texts(page, "#reviews .quote")[0] == "I had the curry. … The dish was salty."
    assert [row["complaints"] for row in saved_rows(page)] == ["curry: salty"] * 2
    visit(page, "review=1")
    assert "curry (named earlier): salty" in page.inner_text("#review .opinions")
    page.check("#checked")
    visit(page, "review=2")
    page.click("#link-1")
    page.check("#checked")
    visit(page, "")
    with page.expect_download() as saved:
        page.click("#save-corrections")
    saved.value.save_as(path := tmp_path / "corrections.jsonl")
    labels = [json.loads(line)["quads"][0] for line in path.read_bytes().splitlines()]
    assert [(x["referent"], x["referent_start"]) for x in labels] == [("curry", 16), (None, None)]
    show(records, "--no-topics", "--corrections", str(path))
    assert page.evaluate("quads.referentEnd") == [21, 0]
