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
    assert read_dates(["01-02-2026", "13/02/2026"]).ambiguous == ["01-02-2026"]
    assert read_dates(["01-02-2026"], "%d/%m/%Y").read == {"01-02-2026": date(2026, 2, 1)}


def test_a_column_that_is_mostly_ambiguous_gives_no_trend():
    cells = ["01/02/2026", "03/04/2026", "05/05/2026"]
    with pytest.raises(AcosError, match="2 values may have the day.*--date-format"):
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
