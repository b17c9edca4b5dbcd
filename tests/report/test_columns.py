import pytest

from spacy_acos import AcosError
from spacy_acos.report.columns import choose_columns
from spacy_acos.report.labels import category_name
from spacy_acos.report.options import Options


def choose(table, **options):
    rows = [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]
    return choose_columns(rows, Options(**options))


def test_only_columns_to_group_by_are_groups():
    columns = choose(
        {
            "Store number": ["7", "8"] * 30,
            "Store name": ["Mill", "Park"] * 30,
            "Reviewer Name": ["A", "B", "C"] * 20,
            "home_address": ["1 High St", "2 Low St", "3 Mid St"] * 20,
            "who": ["Anonymous"] * 54 + list("ABCDEF"),
            "reach": ["a@example.org", "b@example.org", "c@example.org"] * 20,
            "order": [str(i) for i in range(60)],
            "thumbsUpCount": ["0", "1", "1", "2"] * 15,
            "Phone model": ["S", "M", "L", "XL", "XXL"] * 12,
        }
    )
    assert columns.names == ["Store name", "Phone model"]


def test_a_column_that_restates_the_stars_is_not_compared():
    columns = choose({"rating": list("1245") * 5, "feedback": list("0011") * 5})
    assert [(group.name, group.is_compared) for group in columns.groups] == [("feedback", False)]


def test_named_columns_come_first_whatever_they_hold():
    columns = choose({"shop": list("AABB"), "author": list("WXYZ")}, by=["Author"])
    assert columns.names == ["author", "shop"]
    with pytest.raises(AcosError, match="no column 'town'"):
        choose({"shop": list("AABB")}, keep=["town"])


def test_ways_to_write_stars():
    cells = ["4", "4,5", "4 stars", "4/5", "4.0 out of 5 stars", "★★★★☆", "0", "", "Like"]
    columns = choose({"input_score": cells})
    assert columns.stars == [4, 4.5, 4, 4, 4, 4, 0, None, None]
    assert "'Like'" in columns.notices[0]
    assert choose({"input_score": cells}, stars_column="score").stars == columns.stars
    with pytest.raises(AcosError, match="no number of stars"):
        choose({"mood": ["glad"]}, stars_column="mood")


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("DRINKS#STYLE_OPTIONS", "Choice and portions of drinks"),
        ("FOOD#QUALITY", "Food quality"),
        ("OS#OPERATION_PERFORMANCE", "Operating system performance"),
        ("EASE", "Ease of use"),
        ("OTHER", "Other"),
        ("iPhone app", "iPhone app"),
        ("UX", "UX"),
        ("C# tools", "C# tools"),
    ],
)
def test_category_names(label, name):
    assert category_name(label) == name
