import gzip
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from spacy_acos import AcosError

COLD, KIND = "The soup was cold.", "The waiter was friendly."
ANSWERS = [["id", "Answer"], [1, COLD], [2, KIND]]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book, old=b"", new=b""):
    """The file's bytes, with a change to its XML."""
    book.save(first := io.BytesIO())
    with zipfile.ZipFile(first) as source, zipfile.ZipFile(second := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return second.getvalue()


def test_values_keep_their_types(table):
    day = datetime(2026, 1, 2)
    content = saved(book_of(S=[["Our export"], [], ["Date", "Text"], [day, COLD, 4], [None, KIND]]))
    rows = [
        (4, {"Date": day, "Text": COLD, "column_3": 4}, None),
        (5, {"Date": None, "Text": KIND}, None),
    ]
    assert list(table(content, "a.xlsx")) == rows
    assert list(table(gzip.compress(content), "a.xlsx.gz")) == rows


def test_a_hidden_sheet_is_read_only_by_name(table, reviews):
    book = book_of(Data=ANSWERS, old=[["id", "comment"], [1, "Old test row"]])
    book["old"].sheet_state = "hidden"
    book["Data"].row_dimensions[2].hidden = True
    found = table(saved(book), "a.xlsx")
    assert reviews(found) == [COLD, KIND]
    assert found.describe() == [
        "Reading the sheet 'Data'. Not read: 'old' (hidden); choose with --sheet.",
        "Its hidden or filtered rows are read too: 1.",
        "Reading the column 'Answer'.",
    ]
    assert reviews(table(saved(book), "a.xlsx", sheet="Old")) == ["Old test row"]


def test_the_sheet_of_reviews_is_found_or_asked_for(table, reviews):
    others = {"Notes": [["This was exported on Monday."]], "Sums": [["n", "mean"], [2, 3.5]]}
    assert reviews(table(saved(book_of(**others, Data=ANSWERS)), "a.xlsx")) == [COLD, KIND]
    twins = saved(book_of(May=ANSWERS, June=ANSWERS))
    with pytest.raises(AcosError, match="--sheet: 'May', 'June'"):
        list(table(twins, "a.xlsx"))
    with pytest.raises(AcosError, match="no sheet 'July'"):
        list(table(twins, "a.xlsx", sheet="July"))


def test_a_merged_cell_fills_all_its_rows(table):
    rows = [["May"], ["branch", "review"], ["Quay", COLD], [None, KIND], [], [None, "Fine."]]
    book = book_of(S=rows)
    for cells in ("A1:B1", "A3:A5", "B4:B5"):
        book["S"].merge_cells(cells)
    found = [list(row.values.values()) for row in table(saved(book), "a.xlsx")]
    assert found == [["Quay", COLD], ["Quay", KIND], [None, "Fine."]]


def test_merged_headings(table, reviews):
    rows = [
        ["id", "Ratings", None, "said"],
        [None, "food", "tea"],
        [1, 2, 3, COLD],
        [2, 4, 5, KIND],
    ]
    book = book_of(S=rows)
    for cells in ("A1:A2", "B1:C1", "D1:D2"):
        book["S"].merge_cells(cells)
    found = table(saved(book), "a.xlsx")
    assert found.text_columns() == ["said"] and reviews(found) == [COLD, KIND]


@pytest.mark.parametrize(
    ("cell", "review"),
    [
        ("><f>A2</f><v />", "! the review is a formula with no stored value"),
        (' t="str"><f>A2</f>', "! the review is a formula with no stored value"),
        (' t="str"><f>A2</f><v>Cold.</v>', "Cold."),
        (' t="str"><f>A2</f><v></v>', ""),
        (
            ' t="e"><f>A2</f><v>#REF!</v>',
            "! the cell holds the spreadsheet error #REF!, not a review",
        ),
    ],
)
def test_formulas(table, reviews, cell, review):
    book = book_of(S=[["part", "review"], [COLD, 12345], [KIND, KIND]])
    content = saved(book, b' t="n"><v>12345</v>', cell.encode())
    assert [text.split(";")[0] for text in reviews(table(content, "a.xlsx"))] == [review, KIND]


def test_a_review_that_became_a_date_is_named(table, reviews):
    book = book_of(S=[["review"], [COLD], [datetime(2026, 10, 10)], [KIND]])
    assert reviews(table(saved(book), "a.xlsx"))[1] == "! the review is a datetime, not text"


def test_a_damaged_sheet(table):
    with pytest.raises(AcosError, match="damaged sheet"):
        list(table(saved(book_of(S=ANSWERS), b"</sheetData>", b""), "a.xlsx"))
