import pytest

from spacy_acos.tables.writers import protect, unprotect


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+1 for this",
        "-so so",
        "@home",
        "\t=x",
        "'=x",
        " =x",
        "\n=x",
        "\r\n @x",
        "\xa0+x",
        "\u200b-x",
        "＝x",
        "' =x",
    ],
)
def test_formulas_are_protected_reversibly(text):
    assert protect(text) == f"'{text}" and unprotect(protect(text)) == text
