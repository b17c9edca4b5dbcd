from datetime import date, timedelta

import pytest

from spacy_acos import AcosError
from spacy_acos.report.date_column import find_date_column, read_date_column
from spacy_acos.report.dates import read_dates
from spacy_acos.report.periods import choose_unit, split_time


@pytest.mark.parametrize(
    "value",
    [
        *("2026-03-14T09:00:00Z", "2026/3/14", "20260314", "14/03/2026", "14.03.26"),
        *("3/14/26 9:00 AM", "14 March 2026", "14-Mar-26", "Mar 14, 2026", "March 14th 2026"),
        *("Sat, 14 Mar 2026 09:00:00 GMT", "Sat Mar 14 09:00:00 +0000 2026"),
        *("Reviewed in Canada on March 14, 2026", "1773478800", "1773478800000", "46095.375"),
        *(
            "14. März 2026",
            "Sa., 14. Mär. 2026",
            "14 mars 2026 à 09:00",
            "mar., 14 de marzo de 2026",
        ),
        *(
            "14 maart 2026",
            "14 марта 2026 г.",
            "14 de março de 2026",
            "14 marca 2026",
            "14 Mart 2026",
        ),
        *(
            "2026年3月14日 9:00",
            "2026년 3월 14일",
            "2026. 3. 14.",
            "2026. március 14.",
            "14. 3. 2026",
        ),
        *("14 มี.ค. 2569", "١٤ مارس ٢٠٢٦", "14 मार्च 2026", "14 tháng 3, 2026"),
        "Rezension aus Deutschland vom 14. März 2026",
    ],
)
def test_ways_to_write_a_day(value):
    assert read_dates([value, ""]).read == {value: date(2026, 3, 14)}


@pytest.mark.parametrize("value", ["2 years ago", "31/31/2026", "1970-01-01", "9999-12-31", "7"])
def test_what_is_no_date(value):
    assert read_dates([value]).unknown == [value]


def test_day_and_month_are_never_guessed():
    assert read_dates(["01/02/2026"]).ambiguous == ["01/02/2026"]
    assert read_dates(["01/02/2026", "13/02/2026"]).read["01/02/2026"] == date(2026, 2, 1)
    assert read_dates(["01/02/2026", "02/13/2026"]).read["01/02/2026"] == date(2026, 1, 2)
    assert read_dates(["01/02/2026", "13/02/2026", "02/13/2026"]).ambiguous == ["01/02/2026"]
    assert read_dates(["01-02-2026"], "%d/%m/%Y").read == {"01-02-2026": date(2026, 2, 1)}


def test_plain_dates_show_the_order_of_those_that_excel_rewrote():
    assert read_dates(["05-03-2019 8:37", "5/25/2019"]).read["05-03-2019 8:37"] == date(2019, 5, 3)
    own = read_dates(["05.03.2019", "25.03.2019", "5/25/2019"])
    assert own.read["05.03.2019"] == date(2019, 3, 5)


def test_dates_that_a_workbook_swapped_are_swapped_back():
    may = days(date(2019, 5, 8), 10)
    cells = [f"2019-{d.day:02}-05T00:00:00" if d.day <= 12 else f"5/{d.day}/2019" for d in may]
    found = read_date_column("date", cells, None)
    assert found.days == may and "swapped back" in found.notices[0]
    assert not read_dates([*cells, "2019-05-13"]).swapped


@pytest.mark.parametrize("format", ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d", "%d-%m-%y", "%m/%d/%y"])
def test_a_year_of_two_digits_is_found_at_either_end(format):
    spring = days(date(2025, 3, 4), 5, 11)
    assert read_date_column("date", [f"{day:{format}}" for day in spring], None).days == spring


@pytest.mark.parametrize("format", ["%y.%m.%d", "%y/%m/%d", "%y-%m-%d", "%d.%m.%y", "%d/%m/%y"])
@pytest.mark.parametrize("start", [13, 22, 26])
def test_one_week_shows_its_year(format, start):
    week = days(date(2026, 3, start), 6)
    assert read_date_column("date", [f"{day:{format}}" for day in week], None).days == week


@pytest.mark.parametrize("format", ["%y.%m.%d", "%y/%m/%d"])
@pytest.mark.parametrize("count", [2, 3, 7])
def test_a_few_days_are_never_read_as_years(format, count):
    for start in days(date(2025, 12, 1), 120):
        written = {f"{day:{format}}": day for day in days(start, count)}
        assert read_dates(written).read == written or (count == 2 and not read_dates(written).read)


def test_or_else_it_is_asked_for():
    assert read_dates(["26.03.02"]).ambiguous == ["26.03.02"]
    assert read_dates(["26-03-04", "26/03/05"]).ambiguous == ["26-03-04", "26/03/05"]
    assert read_dates(["26-03-04"], "%y-%m-%d").read == {"26-03-04": date(2026, 3, 4)}


def test_a_months_name_is_read_in_the_language_of_its_column():
    assert read_dates(["1 listopada 2025", "1 grudnia 2025"]).read["1 listopada 2025"].month == 11
    assert read_dates(["1 listopada 2025", "1 prosinca 2025"]).read["1 listopada 2025"].month == 10


@pytest.mark.parametrize(
    ("other", "own"),
    [
        *(("D.O.B.", "Visit"), ("Order Date", "Review Date"), ("replied_at", "created_at")),
        *(("repliedAt", "at"), ("Date of stay", "Date"), ("updated_at", "publishedAtDate")),
        *(("Geburtsdatum", "Bewertungsdatum"), ("fecha de pedido", "Fecha"), ("生日", "评论时间")),
        *(("user.created_at", "attributes.createdDate"), ("Member since", "Timestamp")),
    ],
)
def test_the_reviews_own_date_is_taken(other, own):
    cells = ["2026-01-02", "2026-03-04"]
    assert find_date_column({other: cells, own: cells}, None).name == own


def test_a_date_of_something_else_is_only_offered():
    found = find_date_column({"Born": ["1980-01-02", "1990-03-04"]}, None)
    assert found.name is None and "'Born'" in found.notices[0] and "19" not in found.notices[0]


def test_a_column_that_is_mostly_ambiguous_gives_no_trend():
    cells = ["01/02/2026", "03/04/2026", "05/05/2026"]
    with pytest.raises(AcosError, match="(?s)2 values may have the day.*--date-format"):
        read_date_column("when", cells, None)
    found = find_date_column({"when": cells}, None)
    assert found.name is None and "No trend" in found.notices[0]


def test_ids_versions_birthdays_and_the_day_of_export_are_not_the_date():
    table = {
        "order": ["46028", "46036"],
        "createdVersion": ["1.13.20", "1.14.21"],
        "date_of_birth": ["1980-01-02", "1990-03-04"],
        "scrape_date": ["2026-05-01", "2026-05-01"],
        "visited": ["2026-01-02", "2026-03-04"],
    }
    assert find_date_column(table, None).name == "visited"


def days(first, count, step=1):
    return [first + timedelta(days=step * i) for i in range(count)]


def test_periods_that_the_file_covers_in_part_are_incomplete():
    periods = split_time(days(date(2025, 12, 20), 60), "month")
    assert [(period.name, period.is_complete) for period in periods] == [
        ("Dec 2025", False),
        ("Jan 2026", True),
        ("Feb 2026", False),
    ]
    assert all(period.is_complete for period in split_time(days(date(2026, 1, 3), 9, 7), "month"))


def test_the_unit_fits_the_span_and_the_number_of_reviews():
    year = days(date(2026, 1, 1), 365)
    assert choose_unit(year, 10) == "month"
    assert choose_unit(year[::7], 10) == "quarter"
    assert choose_unit(year[:14] * 20, 10) == "day"
    assert choose_unit([date(2026, month, 1) for month in (1, 2, 3)] * 200, 10) == "month"
