import openpyxl
import pytest

from spacy_acos import AcosError
from spacy_acos.corpus.reading import ReadOptions, read_files

TEXT = "The soup was cold."
QUAD = ("soup", "FOOD", "cold", "negative")
PAIR = ("soup", None, None, "negative")
HEADER = "text,aspect,category,opinion,sentiment\n"
RESULTS = (
    "review,acos_row,domain,aspect,aspect_start,aspect_end,category,opinion,opinion_start,"
    "opinion_end,sentiment,score,sent,sent_start,sent_end"
)
ITEM = {"term": "soup", "polarity": "negative"}


@pytest.mark.parametrize(
    ("name", "content", "quads"),
    [
        (
            "a.csv",
            f"Sentence,Aspect Term,aspect_category,opinionTerm,Polarity\n{TEXT},{','.join(QUAD)}",
            [QUAD],
        ),
        (
            "a.tsv",
            "id\ttext\tsize\tterm\tpolarity\n" + f"1\t{TEXT}\tL\tsoup\tnegative\n" * 2,
            [PAIR],
        ),
        ("a.json", [{"review": {"text": TEXT}, **ITEM}], [PAIR]),
        ("a.csv", f"text,span,label\n{TEXT},soup,negative", [PAIR]),
        ("a.csv", f"text,aspect,polarity,from,to\n{TEXT},soup,negative,4,8", [PAIR]),
        ("a.csv", f"text,aspect,polarity,from,to\n{TEXT},soup,negative,Ann,Bo", [PAIR]),
        (
            "a.csv",
            f"text,aspect 1,sentiment 1,aspect 2,sentiment 2\n{TEXT},,,soup,negative\nBar,Bar,ok,,",
            [PAIR, ("Bar", None, None, "ok")],
        ),
        ("a.csv", f'text,aspects\n{TEXT},"{[ITEM]}"\nWe came.,[]', [PAIR]),
        ("a.jsonl", [{"text": TEXT, "quads": [ITEM]}], [PAIR]),
        ("a.jsonl", [{"text": "We came.", "labels": []}, {"text": TEXT, "labels": [ITEM]}], [PAIR]),
        (
            "a.jsonl",
            [{"text": TEXT, "aspect_start": 4, "aspect_end": 8}],
            [("soup", None, None, None)],
        ),
        ("a.jsonl", [{"text": TEXT, **ITEM, "category": float("nan")}], [PAIR]),
        ("a.csv", f"{HEADER}{TEXT},{','.join(QUAD)}\n{TEXT},{','.join(QUAD)}", [QUAD]),
    ],
)
def test_the_usual_names_and_shapes(read, name, content, quads):
    found = read(name, content)
    assert (found.quads, found.faults) == (quads, [])


@pytest.mark.parametrize(
    ("text", "aspect", "opinion"),
    [
        ("อาหารอร่อยแต่wifiช้ามาก", "wifi", "ช้ามาก"),
        ("อาหารอร่อยแต่พนักงานช้ามาก", "พนักงาน", "ช้า"),
        ("这家的汤太凉了", "汤", "太凉"),
        ("スープが冷たかった", "スープ", "冷たかった"),
        ("음식이 맛없어요", "음식", "맛없어요"),
        ("والخدمة بطيئة", "الخدمة", "بطيئة"),
    ],
)
def test_terms_in_any_script_with_or_without_the_other_elements(read, text, aspect, opinion):
    triple = read("a.csv", f"text,aspect,opinion,sentiment\n{text},{aspect},{opinion},差")
    assert triple.quads == [(aspect, None, opinion, "差")]
    pair = read("a.csv", f"内容,方面,类别,情感\n{text},{aspect},,差")
    assert pair.quads == [(aspect, None, None, "差")]


def test_two_unicode_spellings_are_one_label(read):
    labels = ["Café crème", "Cafe\u0301 cre\u0300me", "Café\xa0crème\u200b"]
    rows = [{"text": f"{TEXT} {i}", "category": x, "sentiment": x} for i, x in enumerate(labels)]
    for options in ({}, {"categories": labels[1:2], "sentiments": labels[1:2]}):
        assert read("a.jsonl", rows, **options).quads == [(None, labels[0], None, labels[0])] * 3


def test_offsets_choose_among_a_terms_places(read):
    (record,) = read("a.csv", "text,aspect term,from,to\nsoup and more soup,soup,14,18").records
    assert record.quads[0].aspect == (14, 18)


def test_it_says_what_it_read_and_what_it_did_not(read):
    said = read("a.csv", f"id,text,target,polarity,feeling\n1,{TEXT},soup,bad,cold").said
    for part in ("layout 'table'", "column 'text'", "1 row", "aspect from 'target'", "no opinion"):
        assert part in said
    assert "Not used: 'id', 'feeling'." in said


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", f"text,sentiment,polarity\n{TEXT},,negative", "only label is in 'polarity'"),
        ("a.jsonl", [{"text": TEXT, "quads": [{"thing": "soup"}]}], "but 'thing'"),
        ("a.csv", f"text,category\n{TEXT},#N/A", "the spreadsheet error #N/A"),
        ("a.jsonl", [{"text": TEXT, "quads": ""}], "quads is not a list"),
        ("a.jsonl", [{"text": TEXT, "quads": ITEM}], "quads is not a list"),
        ("a.jsonl", [{"text": TEXT, "aspect": ["soup"]}], "aspect holds several values"),
        ("a.jsonl", [{"text": TEXT, "domain": None, "quads": [], "language": "de"}], "is 'de'"),
        ("a.csv", f"{HEADER}{TEXT},,,,\n,{','.join(QUAD)}", "the text is empty"),
    ],
)
def test_labels_that_cannot_be_read_never_become_no_opinion(read, name, content, cause):
    found = read(name, content)
    assert not found.records and cause in found.faults[0]


@pytest.mark.parametrize(
    ("name", "content", "fix"),
    [
        ("a.csv", f"text,acos_row,FOOD\n{TEXT},1,negative", "without --wide"),
        (
            "a.jsonl",
            [
                {
                    "text": TEXT,
                    "annotation_id": 1,
                    "label": [{"start": 4, "end": 8, "labels": ["A"]}],
                }
            ],
            "Export the project as JSON",
        ),
    ],
)
def test_files_that_have_lost_their_quads_are_refused(read, name, content, fix):
    with pytest.raises(AcosError, match=fix):
        read(name, content)


@pytest.mark.parametrize("spaces", [1, 3])
@pytest.mark.parametrize("cell", ["{}", '"{}"'])
def test_results_with_spaces_before_the_review(read, spaces, cell):
    text = cell.format(" " * spaces + TEXT)
    terms = f"soup,{4 + spaces},{8 + spaces},FOOD,cold,{13 + spaces},{17 + spaces}"
    found = read("a.csv", f"{RESULTS}\n{text},1,inn,{terms},negative,0.9,{text},0,{18 + spaces}")
    assert (found.quads, found.faults) == ([QUAD], [])


def test_a_changed_term_with_its_old_offsets_is_named(read):
    row = f"{TEXT},1,inn,The,4,8,FOOD,cold,13,17,negative,0.9,{TEXT},0,18"
    assert "clear aspect_start" in read("a.csv", f"{RESULTS}\n{row}").faults[0]


def test_a_long_unlabelled_end_is_pointed_out(read):
    rows = "".join(f"Review number {n},,,,\n" for n in range(20))
    assert "a.csv:3 on have no labels" in read("a.csv", f"{HEADER}{TEXT},soup,F,,x\n{rows}").said


def test_a_workbook_names_its_sheet_and_a_formula_with_no_value(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Labels"
    for row in (["text", "sentiment"], [TEXT, 4.0], ["We liked the bread.", '=LOWER("GOOD")']):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (file,), _ = read_files([tmp_path / "a.xlsx"], ReadOptions())
    assert [quad.sentiment for record in file.records for quad in record.quads] == ["4"]
    assert "formula" in file.faults[0].cause and "'Labels'" in file.describe()


def test_several_text_columns(read):
    content = f"title,body,aspect,opinion\nNever again,{TEXT},soup,Never again"
    found = read("a.csv", content, text_column=["title", "body"])
    assert found.quads == [("soup", None, "Never again", None)] and "Not " not in found.said


def test_one_bad_item_of_a_json_array_spoils_no_other(read):
    found = read(
        "a.json", [{"text": text, **ITEM} for text in (TEXT, "We came by bus.", "Bad soup")]
    )
    assert len(found.records) == 2 and len(found.faults) == 1
