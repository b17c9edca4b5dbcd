from datetime import datetime

import openpyxl
import pytest

from spacy_acos import AcosError
from spacy_acos.files.tables import Table
from spacy_acos.files.writers import protect, unprotect

TEXTS = ["Good café, bad tea.", 'A "fine" day\nout.']
CLEAN = 'id,review,stars\n1,"Good café, bad tea.",4\n2,"A ""fine"" day\nout.",5\n'
SEMICOLONS = 'id;review;stars\n1;Good café, bad tea.;4\n2;"A ""fine"" day\nout.";5\n'


def texts(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    table = Table(path, **options)
    column = table.find_text_column()
    return [row.fault or row.values[column] for row in table]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(";", "; "),
        SEMICOLONS.replace(";", "\t"),
        "sep=;\n" + SEMICOLONS,
        "Review,,\nExported:,Monday,\n\n" + CLEAN,
        "Reviews, all of them\n" + SEMICOLONS,
        CLEAN.replace("4\n", "4\n,,\n\n") + "\n\n",
        CLEAN.replace("review", " REVIEW "),
        CLEAN.replace("review", "what they said"),
        CLEAN.replace("id,", ","),
        CLEAN.replace("4\n", "4\r\n").replace("stars\n", "stars\r\n"),
        'review\nGood café, bad tea.\n"A ""fine"" day\nout."\n',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert texts(tmp_path / "a.csv", content) == TEXTS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_and_can_be_given(tmp_path, encoding):
    with pytest.raises(AcosError, match="--encoding"):
        texts(tmp_path / "a.csv", CLEAN.encode(encoding))
    assert texts(tmp_path / "a.csv", encoding=encoding) == TEXTS


def test_a_stray_quote_or_comma_spoils_one_row_only(tmp_path):
    rows = [
        "id,review",
        '1,"Open',
        "2,Fine.",
        "3,Good, very",
        '4,"Nice, this."',
        '5,"So" good',
        *["6,Yes."] * 5,
    ]
    found = texts(tmp_path / "a.csv", "\n".join(rows))
    assert "quote" in found[0] and "3 cells under 2" in found[2]
    assert [found[1], *found[3:6]] == ["Fine.", "Nice, this.", '"So" good', "Yes."]


def test_an_unclear_column_lists_the_candidates(tmp_path):
    content = "pros,cons,n\nThe soup was very good,The bar was very loud,1\n"
    with pytest.raises(AcosError, match="--text-column: 'pros', 'cons'\\."):
        texts(tmp_path / "a.csv", content)
    assert texts(tmp_path / "a.csv", text_column="Cons ") == ["The bar was very loud"]
    with pytest.raises(AcosError, match="needs a row of headings"):
        texts(tmp_path / "a.csv", "1,The soup was very good\n2,The bar was very loud\n")


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Our export"],
        [],
        ["Date", "Text"],
        [datetime(2026, 1, 2), TEXTS[0]],
        [None, TEXTS[1]],
    ):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == TEXTS
    book.copy_worksheet(book.active)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(AcosError, match="--sheet: Sheet, Sheet Copy"):
        texts(tmp_path / "a.xlsx")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.docx"])
def test_a_file_of_another_kind(tmp_path, name):
    with pytest.raises(AcosError, match=name):
        texts(tmp_path / name, CLEAN)


@pytest.mark.parametrize("text", ["=1+1", "+1 for this", "-so so", "@home", "\t=x", "'=x"])
def test_formulas_are_protected_reversibly(text):
    assert protect(text) == f"'{text}" and unprotect(protect(text)) == text
