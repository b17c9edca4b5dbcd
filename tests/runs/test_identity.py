from datetime import datetime

import pytest

from spacy_acos import AcosError
from spacy_acos.runs.identity import Identity, match


def reviews(headings, *rows):
    values = (dict(zip(headings.split(), row, strict=True)) for row in rows)
    return [Identity.of(row["text"], row, ["text"]) for row in values]


def long(number):
    return f"This is what guest number {number} had to say of the stay."


def test_an_id_finds_a_review_whose_text_has_changed():
    earlier = reviews("review_id text", ("a", "Good"), ("b", "Bad"), ("", "Fine"))
    later = reviews("ReviewID text", ("b", "Better"), ("c", "Good"), ("d", "Fine"), ("a", "Good"))
    assert match(earlier, later) == ([1, None, 2, 0], "reviewid")


def test_numbered_reviews_keep_their_ids():
    earlier = reviews("id text", (1, "Good"), (2, "Bad"), (10, "Fine"), (100, "Odd"))
    later = reviews("id text", ("1", "Good"), (2.0, "Better"), ("100", "Odd"), (1000, "Fine"))
    assert match(earlier, later)[0] == [0, 1, 3, None]


@pytest.mark.parametrize("first", [0, 1, 1001])
def test_row_numbers_are_no_ids(first):
    earlier = reviews("id text", *enumerate(["Good", "Bad", "Fine"], first))
    later = reviews("id text", *enumerate(["Fine", "New", "Newer"], first))
    assert match(earlier, later) == ([2, None, None], None)


def test_a_products_id_is_no_reviews_id():
    earlier = reviews("id text", ("kindle", "Good"), ("kindle", "Bad"), ("echo", "Fine"))
    later = reviews("id text", ("kindle", "Bad"), ("echo", "Good"))
    assert match(earlier, later) == ([1, None], None)


def test_a_named_column_is_taken_at_its_word():
    earlier, later = reviews("order text", (1, "Good")), reviews("order text", (1, "Bad"))
    assert (match(earlier, later)[0], match(earlier, later, "Order")[0]) == ([None], [0])
    with pytest.raises(AcosError, match="'ticket' must be in both"):
        match(earlier, later, "ticket")


def test_the_same_words_on_another_day_or_once_more_are_another_review():
    earlier = reviews("day text", ("1 May", "Good"), ("2 May", "Good"))
    later = reviews("day text", ("2 May", "Good"), ("2 May", "Good"), ("3 May", "Good"))
    assert match(earlier, later)[0] == [1, None, None]


def test_formats_tallies_and_added_columns_change_nothing():
    headings = "day input_score paid helpful when text"
    earlier = reviews(
        f"{headings} note", ("2026-05-01", "4.50", "TRUE", 0, "1 day ago", "a\r\nb", 1)
    )
    row = (datetime(2026, 5, 1), 4.5, True, 7, "8 days ago", " a\nb")
    assert match(earlier, reviews(headings.replace("input_", ""), row))[0] == [0]


def test_a_column_that_changes_between_exports_is_found_by_the_long_reviews():
    texts = [*map(long, range(3)), "Good"]
    earlier = reviews("who claps text", *(("Ann", 1, text) for text in texts))
    later = reviews("who claps text", ("Bob", 1, "Good"), *(("Ann", 2, text) for text in texts))
    assert match(earlier, later)[0] == [None, 0, 1, 2, 3]
