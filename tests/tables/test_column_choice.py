import pytest

from spacy_acos import AcosError
from spacy_acos.tables.tables import Table

COLD, KIND = "The soup was cold.", "The waiter was friendly."
REPLY = "Our chef has been told about it."
PRODUCT = "Acme Wireless Noise Cancelling Headphones"


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (f"id,opinion_text,comments\n1,{COLD},\n2,{KIND},", "opinion_text"),
        (f"id,Review,Description\n1,Positive,{KIND}\n2,Very negative,{COLD}", "Description"),
        (f"said,feedback\n{COLD},0\n{KIND},1", "said"),
        (f"review,said\nhttp://a.example/1,{COLD}\nhttp://a.example/2,{KIND}", "said"),
        (f"product,review\n{PRODUCT},Great\n{PRODUCT},Too loud", "review"),
        (f"product,said\n{PRODUCT},{COLD}\n{PRODUCT} Two,{KIND}", "said"),
        ("who,said\nAnn,汤是凉的而且服务很慢\nBo,服务员非常友好和热情", "said"),
        ("date,branch,review\n46028,Harbour,\n46036,Quay,", "review"),
        (f"id,said,comments\n1,{COLD},#NAME?\n2,{KIND},#N/A", "said"),
        (f"sentence,aspect,opinion\n{COLD} Far too cold for me.,soup,too cold for me", "sentence"),
        (f"said,acos_row,sent,acos_error\n{COLD},1,{COLD},\n,2,,line 3: a quote is open", "said"),
        ("Bewertung,Kommentar\n5,Super\n1,Zu laut", "Kommentar"),
        ("Sterne,Bewertung\n5,Super\n1,Zu laut", "Bewertung"),
        ("note,Texte de l'avis\n5,Parfait\n1,Trop cher", "Texte de l'avis"),
        ("评分,评论内容\n5,好吃\n1,太贵", "评论内容"),
        ("Оценка,Текст отзыва\n5,Отлично\n1,Дорого", "Текст отзыва"),
        (f"review,response\nGood,{REPLY}\nBad,{REPLY} Truly.", "review"),
        (f"said,Antwort des Inhabers\n{COLD},{REPLY}\n{KIND},{REPLY} Truly.", "said"),
        (f"said,replyContent\n{COLD},{REPLY}\n{KIND},", "said"),
        (f"said,x\n{COLD},Thank you for your kind review.\n{KIND},Dear Ann we are glad.", "said"),
        (f"id,Response\n1,{COLD}\n2,{KIND}", "Response"),
        (f"id,How was our staff's response?\n1,{COLD}", "How was our staff's response?"),
        ("review,acos_row,acos_error\nGood,1,\n,2,line 3: a quote is not closed", "review"),
    ],
)
def test_the_column_of_reviews(table, content, column):
    assert table(content).text_columns() == [column]


def test_a_column_that_is_empty_for_a_long_way_down(table, reviews):
    rows = [f"{i},the long name of item {i}," for i in range(300)]
    assert reviews(table("\n".join(["id,item,comment", *rows, f"9,x,{COLD}"])))[-1] == COLD


def test_an_unclear_column_lists_the_candidates(table, reviews):
    content = f"pros,cons,n\n{KIND},{COLD},1\n"
    with pytest.raises(AcosError, match="--text-column: 'pros', 'cons'\\."):
        table(content).text_columns()
    with pytest.raises(AcosError, match="no column 'con'. The columns are: pros, cons, n"):
        table(content, text_column=["pros", "con"]).text_columns()
    for no_reviews in ("id,review\n1,5\n2,4", "id,branch\n1,Quay\n2,Old Town"):
        with pytest.raises(AcosError, match="No column looks like reviews"):
            table(no_reviews).text_columns()
    assert reviews(table(content, text_column="Cons ")) == [COLD]


@pytest.mark.parametrize("reply", ["owner_response", "Hotel reply", "response"])
def test_a_reply_is_not_read_in_place_of_short_reviews(table, reply):
    content = f"rating,review_text_liked,review_text_disliked,{reply}\n8,Nice view,Hard bed,{REPLY}"
    with pytest.raises(AcosError, match=": 'review_text_liked', 'review_text_disliked'\\. Repeat"):
        table(content).text_columns()


def test_a_bad_cell_is_named_and_the_others_are_read(table, reviews):
    found = table("id,pros,cons\n1,Good pay,#NAME?\n2,,#NAME?", text_column=["pros", "cons"])
    fault = "the cell holds the spreadsheet error #NAME?, not a review"
    assert reviews(found) == ["Good pay", f"! {fault}"]
    assert found.describe()[-1].endswith(f"read:\n  line 2, column 'cons': {fault}")


def test_a_title_with_an_unusual_heading_is_offered(table):
    found = table(f"title_by_user,review\nBad,{COLD}\nFine,{KIND}", gathers=True)
    assert found.describe()[-1].startswith("Not read: 'title_by_user'.")


def test_a_title_is_offered_and_can_be_read(table, reviews):
    content = f"Review title,body\nNever again,{COLD}\n,{KIND}\nLovely,\n"
    assert table(content).describe() == [
        "Reading the column 'body'.",
        "Not read: 'Review title'. To read more, pass for example "
        "--text-column 'Review title' --text-column body",
    ]
    both = table(content, text_column=["review_title", "body"])
    assert reviews(both) == [f"Never again\n\n{COLD}", KIND, "Lovely"]
    assert both.describe() == ["Reading the columns 'Review title', 'body'."]


@pytest.mark.parametrize("heading", ["Subject", "Summary", "Title"])
@pytest.mark.parametrize(
    "cells",
    [
        ["Okafor", "Lee", "Good", "Novak"],
        ["PX-a", "PX-b"],
        ["ann@example.org", "bo@example.org"],
        ["ann lee", "王小明"],
        ["Refund for my order 1234, Ann Lee", "Please call me on 06 12 34 56 78"],
    ],
)
def test_what_names_a_person_is_no_title(table, heading, cells):
    content = "\n".join([f"{heading},review", *(f'"{cell}",{COLD}' for cell in cells)])
    assert table(content, gathers=True).text_columns() == ["review"]


@pytest.mark.parametrize(
    ("heading", "cells", "is_read"),
    [
        ("Title", ["Good", "Exceptional", "Sehr gut"], True),
        ("Summary", ["Not what I ordered in 2025", "Meh"], True),
        ("Review subject", ["Not what I ordered", "Meh"], True),
        ("Subject", ["Not what I ordered", "Meh"], False),
        ("Review title", ["ann@example.org", "bo@example.org"], False),
    ],
)
def test_a_title_has_phrases_or_verdicts(table, heading, cells, is_read):
    content = "\n".join([f"{heading},review", *(f"{cell},{COLD}" for cell in cells)])
    assert (heading in table(content, gathers=True).text_columns()) == is_read


@pytest.mark.parametrize("error", ["#NAME?", "#N/A", "#DIV/0!", "#WERT!", "#¿NOMBRE?", "Err:509"])
def test_an_error_cell_is_not_a_review(table, reviews, error):
    found = reviews(table(f"id,review\n1,{error}\n2,#AMAZING!\n3,10\n4,N/A"))
    assert found[0] == f"! the cell holds the spreadsheet error {error}, not a review"
    assert found[1:] == ["#AMAZING!", "10", "N/A"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.docx", "a.xls"])
def test_a_file_of_another_kind(table, name):
    with pytest.raises(AcosError, match=name):
        table(f"review\n{COLD}", name).text_columns()


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.json"])
def test_an_empty_file(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(AcosError, match="has no rows"):
        Table(tmp_path / name).text_columns()
