import csv
import gzip
import io
import random

import pytest

from spacy_acos import AcosError
from spacy_acos.tables.delimited import csv_cells

TEXTS = ["Good café, bad tea.", 'A "fine" day\nout.']
CLEAN = 'id,review,stars\n1,"Good café, bad tea.",4\n2,"A ""fine"" day\nout.",5\n'
SEMICOLONS = 'id;review;stars\n1;Good café, bad tea.;4\n2;"A ""fine"" day\nout.";5\n'
TABS = SEMICOLONS.replace(";", "\t")
ONE_COLUMN = 'review\nGood café, bad tea.\n"A ""fine"" day\nout."\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(";", "; "),
        TABS,
        "sep=;\n" + SEMICOLONS,
        "Review,,\nExported:,Monday,\n\n" + CLEAN,
        "Reviews, all of them\n" + SEMICOLONS,
        "Reviews\n" + CLEAN.replace("review", "said"),
        CLEAN.replace("4\n", "4\n,,\n\n") + "\n\n",
        CLEAN.replace("4\n", "4\n\ufeffid,review,stars\n"),
        CLEAN.replace("review", " REVIEW "),
        CLEAN.replace("review", "what they said"),
        CLEAN.replace("id,", ","),
        CLEAN.replace("1,", "1, "),
        CLEAN.replace(",4", "").replace("5\n", "5,\n"),
        CLEAN.replace("4\n", "4\r\n").replace("stars\n", "stars\r\n"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        ONE_COLUMN,
        ONE_COLUMN.replace("review", "Answer"),
        "All that our guests wrote in May\n" + ONE_COLUMN,
    ],
)
def test_files_as_people_save_them(table, reviews, content):
    assert reviews(table(content)) == TEXTS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_another_encoding_is_named_and_can_be_given(table, reviews, encoding, name):
    with pytest.raises(AcosError, match=f"--encoding {encoding}"):
        reviews(table(CLEAN.encode(encoding), name))
    assert reviews(table(CLEAN.encode(encoding), name, encoding=encoding)) == TEXTS


@pytest.mark.parametrize(
    "content", [TABS, TABS.encode("utf-16"), TABS.replace("review", "said"), CLEAN, ONE_COLUMN]
)
def test_a_text_file_with_headings_is_a_table(table, reviews, content):
    assert reviews(table(content, "a.txt")) == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ["Good food, bad tea", "Cold soup, slow staff", '"Nice" view, they say'],
        ["Great", "Good food, bad tea", "Cold soup, slow staff"],
        ["\tThe soup was cold.", "\tThe tea was hot."],
        ["Great\t1", "The soup was cold.\t0"],
        ["Text, calls and data all work.", "The signal is poor, sadly."],
        ["Good,cheap", "The soup was cold,sadly.", "Nice,hot"],
    ],
)
def test_other_text_files_have_a_review_on_each_line(table, reviews, lines):
    assert reviews(table("\n".join(lines), "a.txt")) == lines


def test_the_format_txt_always_means_lines(table, reviews):
    assert reviews(table("id\treview\n1\tGood.", "a.txt", kind="txt")) == ["id\treview", "1\tGood."]


def test_gzip(table, reviews):
    packed = gzip.compress(CLEAN.encode("utf-16"))
    assert reviews(table(packed, "a.CSV.gz")) == reviews(table(CLEAN, "a.csv.gz")) == TEXTS
    with pytest.raises(AcosError, match="unfinished gzip"):
        reviews(table(packed[:-12], "a.csv.gz"))


def test_a_stray_quote_or_comma_spoils_one_row_only(table, reviews):
    rows = ['1,"Open', "2,Fine.", "3,Good, very", '4,"Nice, this."', '5,"So" good', "6,Ok, yes,"]
    found = reviews(table("\n".join(["id,review", *rows, *["7,Yes."] * 9])))
    assert "quote is opened" in found[0] and "3 cells under 2" in found[2] and "4 cells" in found[5]
    assert [found[1], *found[3:5], found[6]] == ["Fine.", "Nice, this.", '"So" good', "Yes."]


@pytest.mark.parametrize("keys", ["12345", "abcde"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_an_inch_mark_does_not_close_a_stray_quote(table, reviews, keys, delimiter):
    texts = ['"Big screen', "The soup was cold.", "Fine.", 'I love the 15"', "Good tea."]
    rows = [("key", "review"), *zip(keys, texts, strict=True)]
    first, *others = reviews(table("\n".join(map(delimiter.join, rows))))
    assert first == (texts[0] if delimiter == "\t" else "! a quote is opened and not closed")
    assert others == texts[1:]


@pytest.mark.parametrize("end", ['Too small at 32"', 'Only 15.6"'])
def test_nor_does_it_in_a_file_of_one_column(table, reviews, end):
    found = reviews(table(f'review\n"Slow TV.\nThe remote is awful.\n{end}\nGood sound.\n'))
    assert found == [
        "! a quote is opened and not closed",
        "The remote is awful.",
        end,
        "Good sound.",
    ]


@pytest.mark.parametrize(
    "texts", [["Good.\nIt is 10/10"], ["Good.\n4 out of 5"], ["Good.\nRoom 32", "Bad.\nCold."]]
)
def test_a_review_of_several_lines_may_end_in_a_number(table, reviews, texts):
    found = table("review\nFine.\n" + "".join(f'"{text}"\n' for text in texts))
    assert reviews(found) == ["Fine.", *texts]
    assert f"({len(texts)} in all), as from line 3" in found.describe()[-1]


def test_a_line_of_a_review_may_look_like_a_row(table, reviews):
    texts = ["I rang\n555,then gave up", "Good.", "Bad."]
    assert reviews(table("id,review\n" + "".join(f'1,"{text}"\n' for text in texts))) == texts


def test_other_ways_of_quoting(table):
    content = 'place,review\n"Rome, Italy","So" good\nOslo,"A \\"fine\\", hot day"\nBern,Fine.\n'
    assert [list(row.values.values()) for row in table(content)][:2] == [
        ["Rome, Italy", '"So" good'],
        ["Oslo", 'A "fine", hot day'],
    ]


def test_the_rest_of_a_broken_line_is_named(table, reviews):
    found = reviews(table("id,review\n1,The soup\nwas cold.\n2,Good.\n3,Bad.\n4,Fine.\n"))
    assert found[1].startswith("! only 1 of 2 cells") and found[2:] == ["Good.", "Bad.", "Fine."]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("names", ["review", "id review", "review id", "who review id"])
def test_what_a_csv_writer_wrote_is_read_back_whole(table, delimiter, names):
    pieces = ["Good soup", ", ", "; ", "\n", "\r\n", " ", '"', '15" ', "1,000 rupees", ". "]
    choices = random.Random(0).choices
    rows = [
        {"id": str(i), "who": "Ann", "review": "".join(choices(pieces, k=4)) + "fine"}
        for i in range(120)
    ]
    rows = [{name: row[name] for name in names.split()} for row in rows]
    writer = csv.DictWriter(file := io.StringIO(), names.split(), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    assert [row.fault or row.values for row in table(file.getvalue())] == rows


def test_a_list_needs_no_headings_and_no_even_rows(table):
    path = table("price, what it all costs\nstaff, the people, rude waiter\n").path
    assert [row[1:] for row in csv_cells(path, "utf-8", "name".__eq__)] == [
        (["price", "what it all costs"], None),
        (["staff", "the people", "rude waiter"], None),
    ]
