import re
from html import unescape

import pytest
from spacy import displacy

import spacy_acos
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.doc.display.tone import tones
from spacy_acos.doc.span_group import write_span_group
from spacy_acos.doc.storage import Window, read_windows, write_windows

MARKUP = "<img src=x onerror=alert(1)>"
SEVERAL = (
    "The screen is bright but tiny, the app crashes, and it is pricey.",
    (None, "PRICE", "pricey", "negative"),
    ("screen", "QUALITY", "bright", "positive"),
    ("screen", "DESIGN", "tiny", "negative"),
    ("app", "RELIABILITY", "crashes", "negative"),
)
ARABIC = ("iPhone 15: الشاشة رائعة جدا.", ("الشاشة", "QUALITY", "رائعة", "positive"))
RAMBLE = "would not stop making a grinding noise from the day that it came until we sent it back"
CROWDED = [
    SEVERAL,
    ARABIC,
    ("อาหารอร่อยแต่พนักงานบริการช้ามาก", ("พนักงาน", "SERVICE", "บริการช้ามาก", "negative")),
    ("Tea bad", ("Tea", "DRINKS#STYLE_OPTIONS", "bad", "negative")),
    (
        ", ".join(f"part{i} is ok{i}" for i in range(10, 24)) + ", all cheap.",
        *[(f"part{i}", "LAPTOP#OPERATION_PERFORMANCE", f"ok{i}", "neutral") for i in range(10, 24)],
        *[(f"part{i}", "PRICE", "cheap", "positive") for i in range(10, 16)],
    ),
    (
        f"The fan {RAMBLE}, WWWWMMMMWWWWMMMM 电池续航很差很差很差 😡😡😡😡 {'x' * 90}",
        ("fan", "A category of the user's own, " * 3, RAMBLE, "VERY MUCH WORSE THAN WE HOPED"),
        ("noise", "COMFORT", "grinding noise from", "negative"),
        ("WWWWMMMMWWWWMMMM", "W" * 25, "电池续航很差很差很差", "negative"),
        ("x" * 90, "OVERALL", "😡😡😡😡", "negative"),
        ("fan", "QUALITY", None, "negative"),
        (None, "OVERALL", None, "negative"),
        (None, "OVERALL", None, "negative"),
    ),
    (f"Cold {MARKUP} soup.", (MARKUP, f"{MARKUP}&", "Cold", MARKUP)),
]
# Every line of text on the page, with what it must stay inside.
FAULTS = """() => {
  const boxes = [], faults = [], page = document.documentElement.getBoundingClientRect();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, text = node.data.trim(), range = new Range();
    if (!text) continue;
    range.selectNodeContents(node);
    const element = node.parentElement, outer = element.closest("svg, .acos-label, .acos-term");
    const frames = outer ? [page, outer.getBoundingClientRect()] : [page];
    if (element.matches("textPath"))
      frames.push(element.closest("g").querySelector("path").getBoundingClientRect());
    for (const box of range.getClientRects()) {
      const sticksOut = (frame) => Math.max(frame.left - box.left, box.right - frame.right,
        frame.top - box.top, box.bottom - frame.bottom) > 1;
      if (frames.some(sticksOut)) faults.push(`cut off: ${text}`);
      boxes.push({ box, text, node });
    }
  }
  for (const [i, a] of boxes.entries())
    for (const b of boxes.slice(0, i)) {
      const shared = (low, high) =>
        Math.min(a.box[high], b.box[high]) - Math.max(a.box[low], b.box[low]);
      if (a.node != b.node && shared("left", "right") > 1 && shared("top", "bottom") > 1)
        faults.push(`overlap: ${a.text} | ${b.text}`);
    }
  return faults;
}"""


def labels_by_term(html):
    columns = re.findall(r'class="acos-term"[^>]*><span>([^<]*)(.*?)</span></span>', html)
    return {
        term: [unescape(x) for x in re.findall(r'class="acos-label"[^>]*> *([^<]*)', rest)]
        for term, rest in columns
    }


def test_an_opinions_label_names_its_aspect_and_sentiment(gold):
    assert labels_by_term(spacy_acos.render(gold(*SEVERAL))) == {
        "screen": ["1 QUALITY", "2 DESIGN"],
        "bright": ["1 + positive → screen"],
        "tiny": ["2 − negative → screen"],
        "app": ["3 RELIABILITY"],
        "crashes": ["3 − negative → app"],
        "pricey": ["4 PRICE − negative [implicit aspect]"],
    }


def test_each_quad_has_an_arc(gold):
    pictures = spacy_acos.render(gold(*SEVERAL), "arc").split("<svg")[1:]
    assert [re.findall(r">([^<\n]+)</", picture) for picture in pictures] == [
        ["screen", "QUALITY", "bright", "opinion", "+ positive"],
        ["screen", "DESIGN", "tiny", "opinion", "− negative"],
        ["app", "RELIABILITY", "crashes", "opinion", "− negative"],
        ["[implicit]", "PRICE", "pricey", "opinion", "− negative"],
    ]
    assert ["#0b6e58" in picture for picture in pictures] == [True, False, False, False]


def test_plain_displacy_pairs_the_terms(gold):
    doc = gold(*SEVERAL)
    write_span_group(doc, read_windows(doc), "acos")
    assert [(span.text, span.label_, span.kb_id_) for span in doc.spans["acos"]][:3] == [
        ("screen", "ASPECT", "1+,2-"),
        ("bright", "OPINION", "1+"),
        ("tiny", "OPINION", "2-"),
    ]
    html = displacy.render(doc, "span", options={"spans_key": "acos"}, page=True, jupyter=False)
    assert ">1+,2-<" in html and html.isascii()


def test_text_with_no_spaces_gets_none(gold):
    html = spacy_acos.render(gold("这家的汤太凉了", ("汤", "FOOD", "凉", "negative")))
    assert "这家的<span" in html and "</span>太<span" in html


@pytest.mark.slow
@pytest.mark.parametrize(("style", "term"), [("span", ".acos-term"), ("arc", ".displacy-word")])
def test_arabic_runs_from_the_right(page, gold, style, term):
    page.set_content(spacy_acos.render(gold(*ARABIC), style, page=True))
    aspect, opinion = (page.locator(term, has_text=x).last for x in ("الشاشة", "رائعة"))
    if style == "span":
        aspect = page.locator(term).first
    assert aspect.bounding_box()["x"] > opinion.bounding_box()["x"]


@pytest.mark.parametrize("style", ["span", "arc"])
def test_text_and_labels_stay_text(gold, style):
    html = spacy_acos.render(gold(*CROWDED[-1]), style)
    assert "<img" not in html and f"{MARKUP}&" in unescape(html)


@pytest.mark.slow
def test_no_label_overlaps_or_is_cut_off(page, gold):
    docs = [gold(*case) for case in CROWDED]
    for style in ("span", "arc"):
        page.set_content(spacy_acos.render(docs, style, page=True))
        assert page.locator("img").count() == 0
        for width in (1200, 700, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(FAULTS) == [], (style, width)
    # The check can fail: displaCy's own layout lets these labels collide.
    write_span_group(docs[3], read_windows(docs[3]), "sc")
    page.set_content(displacy.render(docs[3], "span", page=True, jupyter=False))
    assert any(fault.startswith("overlap") for fault in page.evaluate(FAULTS))


@pytest.mark.parametrize("style", ["span", "arc"])
def test_a_lacking_element_is_not_called_implicit(gold, style):
    doc = gold("Cold soup. We left.")
    quad = CharQuad((5, 9), None, None, "negative")
    write_windows(doc, [Window(0, 10, [quad], elements=("aspect", "sentiment"))])
    doc._.quads = doc._.quads
    html = spacy_acos.render(doc, style)
    assert "implicit" not in html and "negative" in html and "We left." in html


def test_tones_of_other_schemes():
    labels = ["1 star", "3 stars", "★★★★", "very negative", "conflict", "POS"]
    assert list(tones(labels).values()) == [
        "negative",
        "neutral",
        "positive",
        "negative",
        "neutral",
        "positive",
    ]
