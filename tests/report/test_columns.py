import json

import pytest

from spacy_acos import AcosError
from spacy_acos.report.columns import choose_columns
from spacy_acos.report.reviews import Options
from spacy_acos.report.wording import category_name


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


@pytest.mark.parametrize(
    "heading",
    [
        *("SSN", "Diagnosis", "Religion", "Who served you?", "Store manager", "Store phone"),
        *(
            "Country of birth",
            "Your city",
            "Nachname",
            "姓名",
            "author.location",
            "column_3",
            "Name",
        ),
    ],
)
def test_a_column_that_is_not_known_to_be_harmless_is_only_offered(heading):
    columns = choose({heading: ["Ann", "Bo"] * 9})
    assert (columns.names, columns.left_out) == ([], [heading])


@pytest.mark.parametrize(
    "heading",
    [
        *("Hotel_Name", "reviewCreatedVersion", "Which branch did you visit?", "product.name"),
        *("Filiale", "Produktname", "Nombre del producto", "Pays", "门店名称", "Страна"),
    ],
)
def test_harmless_columns_are_groups(heading):
    assert choose({heading: ["5.1.57", "2024.11.05"] * 9}).names == [heading]


@pytest.mark.parametrize(
    ("heading", "pattern", "is_taken"),
    [
        ("id", "10{}", True),
        ("ID", "R-00{}", True),
        ("id", "3e7023aa-4cbc-48e0-a778-ebc3a15a228{}", True),
        ("Review ID", "1098765432{}", True),
        ("reviewId", "gp:AOqpTOE_hZ{}", True),
        ("Number", "10{}", False),
        ("customer_id", "10{}", False),
        ("ID", "770090012{}", False),
        ("ID", "GB29NWBK6016133192681{}", False),
        ("ID", "ann{0}lee{0}", False),
        *[
            (heading, pattern, False)
            for heading in ("ID", "review_id")
            for pattern in ("a{}@example.org", "+44770090012{}", "(555) 010-012{}", "123-45-678{}")
        ],
    ],
)
def test_ids_by_heading_and_by_values(heading, pattern, is_taken):
    table = {heading: [pattern.format(i) for i in range(4)]}
    assert bool(choose(table).ids) == is_taken
    assert choose(table, id_column=heading).ids == table[heading]


def test_one_odd_cell_among_ids_is_blanked():
    assert choose({"id": ["1.0", "2", "3", "Ann Lee"]}).ids == ["1", "2", "3", ""]


def test_every_kind_of_column_may_have_a_path():
    fields = [
        {"rating": i, "createdDate": f"2026-03-0{i}", "territory": "USA", "body": "Hi", "who": "Al"}
        for i in (1, 2)
    ]
    table = {"attributes": list(map(json.dumps, fields)), "ref": ['{"n": 7}', ""]}
    columns = choose(table, id_column="ref.n")
    assert (columns.ids, columns.stars, columns.date.days[1].day) == (["7", ""], [1, 2], 2)
    assert columns.groups[0].name == "attributes.territory"
    assert columns.left_out == ["attributes.who"]
    assert choose(table, keep=["attributes.who"]).kept == {"attributes.who": ["Al", "Al"]}


def test_language_is_one_group():
    table = {"language": ["nl", "fr", "fr", "nl"], "acos_lang": ["nl", "fr", "en", ""]}
    (group,) = choose(table).groups
    assert (group.name, group.values) == ("Language", ["nl", "fr", "en"])
    assert choose(table, by=["language"]).names == ["language"]
    assert choose({"acos_lang": table["acos_lang"]}, by=["Language"]).names == ["Language"]
    alone = choose({"acos_lang": ["de", "de", ""]})
    assert alone.names == alone.left_out == []


def test_a_column_that_restates_the_stars_is_not_compared():
    columns = choose({"rating": list("1245") * 5, "category": list("0011") * 5})
    assert [(group.name, group.is_compared) for group in columns.groups] == [("category", False)]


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
    ("cells", "stars"),
    [
        (["4/5", "8/10", "3 out of 5", "100%", "★★★★☆"], [4, 4, 3, 5, 4]),
        (["8/10", "7", "10/10"], [8, 7, 10]),
        (
            ["4½", "★★★½", "2 1/2 stars", "four and a half", "1/2 star", "FIVE"],
            [4.5, 3.5, 2.5, 4.5, 0.5, 5],
        ),
        (["5 - Very good", "4 (Good)", "5 = Excellent", "Poor (1)", "Fair - 2"], [5, 4, 5, 1, 2]),
        (["4,0 von 5 Sternen", "3 étoiles sur 5", "5星", "Rated 2 out of 5 stars"], [4, 3, 5, 2]),
        (["2", "3", "4", "5", "14"], [2, 3, 4, 5, None]),
        (["2", "3", "#DIV/0!"], [2, 3, None]),
        (["2", "3", "-1"], [2, 3, None]),
        (["4"] * 60 + ["8.5"], [4] * 60 + [None]),
        (["2", "3", *["No rating"] * 5], [2, 3, *[None] * 5]),
        (["4 stars", "8/10"], [4, 4]),
    ],
)
def test_stars_are_on_one_scale_and_an_odd_cell_is_named(cells, stars):
    columns = choose({"rating": cells})
    assert columns.stars == stars
    assert [repr(cells[-1]) in notice for notice in columns.notices] == [True] * (None in stars)


@pytest.mark.parametrize("cells", [["1-2", "4-5"], ["3", "640", "720", "8"], ["4", "5", "8/10"]])
def test_a_column_on_no_one_scale_is_named(cells):
    columns = choose({"rating": cells})
    assert not columns.stars and "no number of stars on one scale" in columns.notices[0]


@pytest.mark.parametrize("heading", ["Notes", "Customer note", "notas"])
def test_notes_are_stars_only_as_bare_numbers_and_for_want_of_others(heading):
    assert choose({heading: ["table 4", "2nd visit"]}).left_out == [heading]
    assert choose({heading: ["4,5", "2/5"]}).stars == [4.5, 2]
    assert choose({heading: ["4", "2"], "Customer rating": ["1", "5"]}).stars == [1, 5]


def test_sites_with_two_scales():
    table = {"rating": ["4", "8", "5", "3"] * 5, "source": ["Google", "Booking"] * 10}
    columns = choose(table)
    assert columns.stars[:4] == [4, 4, 5, 1.5] and "halved" in columns.notices[0]
    assert choose({"rating": table["rating"], "branch": table["source"]}).stars[1] == 8


def test_an_odd_cell_that_is_personal_is_not_quoted():
    (notice,) = choose({"rating": ["4", "5", "3", "ann@example.org"]}).notices
    assert "ann" not in notice and "1 in all" in notice


@pytest.mark.parametrize(
    "heading",
    [
        "How would you rate us?",
        "Reviewer_Score",
        "Bewertung",
        "Note",
        "Puntuación",
        "评分",
        "Оценка",
    ],
)
def test_headings_of_stars(heading):
    table = {"Pain score": ["1", "2"], "ratingCEO": ["1", "2"], heading: ["4", "5"]}
    assert choose(table).names == [heading]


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
        ("Cafe\u0301", "Café"),
        ("C# tools", "C# tools"),
    ],
)
def test_category_names(label, name):
    assert category_name(label) == name


def test_the_language_that_the_model_found_gives_no_findings():
    (group,) = choose({"acos_lang": ["de", "en", "de", "en"]}).groups
    assert (group.name, group.is_compared) == ("Language", False)
