"""Findings, on simulated files. `pytest --slow -s` prints the rates in the model card."""

from datetime import date, timedelta

import numpy as np
import pytest

from spacy_acos.report.analysis import Analysis
from spacy_acos.report.reviews import Options, Review

THINGS = ("saddle", "chain", "pedal", "brake", "tyre", "bell", "lock", "pump")
TOPICS = len(THINGS)
QUADS = [
    {"aspect": THINGS[topic], "opinion": "bad", "category": f"kind {topic // 2}"}
    | {"sentiment": "negative", "sent": "Bad."}
    for topic in range(TOPICS)
]
DAYS = [str(date(2026, 1, 1) + timedelta(days=day)) for day in range(365)]


def simulate(chance, is_unhappy, days=None, questions=(), **columns):
    """An unhappy customer makes one to a dozen complaints, mostly about one thing."""
    days = chance.integers(365, size=len(is_unhappy)) if days is None else days
    reviews = []
    for at, unhappy in enumerate(is_unhappy):
        topics = []
        if unhappy:
            usual = min(chance.geometric(0.3), TOPICS) - 1
            count = min(chance.geometric(0.3), 12)
            topics = np.where(
                chance.random(count) < 0.7, usual, chance.integers(TOPICS, size=count)
            )
        cells = {"date": DAYS[days[at]], **{name: str(c[at]) for name, c in columns.items()}}
        reviews.append(Review(at + 1, "Bad.", cells, [QUADS[topic] for topic in topics]))
    return Analysis(reviews, Options(questions=questions)).findings


@pytest.mark.parametrize(
    ("files", "questions"),
    [(30, ()), *(pytest.param(300, x, marks=pytest.mark.slow) for x in ((), THINGS[:3]))],
)
def test_groups_and_dates_dealt_at_random_seldom_give_a_finding(files, questions, matching_by_word):
    chance, with_finding = np.random.default_rng(0), 0
    for _ in range(files):
        size = chance.choice([100, 300, 1000])
        branch, product = chance.integers(8, size=size), chance.geometric(0.4, size=size)
        is_unhappy = chance.random(size) < chance.uniform(0.1, 0.6)
        with_finding += bool(
            simulate(chance, is_unhappy, None, questions, branch=branch, product=product)
        )
    print(f"{with_finding} of {files} random files have a finding, with {len(questions)} asked")
    assert with_finding <= files / 10


@pytest.mark.parametrize(
    ("files", "usual", "least_named"),
    [(10, 0.3, 1), pytest.param(100, 0.2, 0.85, marks=pytest.mark.slow)],
)
def test_a_branch_with_twice_the_complaints_in_100_reviews_is_named(files, usual, least_named):
    chance, named = np.random.default_rng(1), 0
    branch = np.repeat(range(5), 100)
    for _ in range(files):
        is_unhappy = chance.random(500) < np.where(branch == 0, 2 * usual, usual)
        findings = simulate(chance, is_unhappy, branch=branch)
        named += any(
            (f.kind, f.difference.place, f.verdict) == ("group", 0, "worse") for f in findings
        )
    print(f"{named} of {files} name the branch, where {usual:.0%} complain elsewhere")
    assert named >= least_named * files


@pytest.mark.parametrize("files", [20, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("column", ["branch", "unknown heading"])
@pytest.mark.slow
def test_a_shift_in_the_mix_of_groups_is_no_trend(files, column):
    """Groups differ much and never change, and each has its own months."""
    chance, with_finding = np.random.default_rng(2), 0
    for _ in range(files):
        size = chance.choice([300, 1000])
        group = chance.integers(4, size=size)
        firsts = chance.integers(250, size=4) * (np.arange(4) > 0)
        days = chance.integers(firsts[group], 365)
        is_unhappy = chance.random(size) < chance.uniform(0.1, 0.8, size=4)[group]
        findings = simulate(chance, is_unhappy, days, **{column: np.array(THINGS)[group]})
        with_finding += any(finding.kind != "group" for finding in findings)
    print(f"{with_finding} of {files} files whose {column} shifts have a finding over time")
    assert with_finding <= files / 20


def test_a_rise_is_found_although_a_better_group_hides_it():
    days = np.tile(np.repeat([14, 45, 75, 105], 100), 2)
    branch = np.repeat(["old", "new"], 400)
    is_unhappy = np.arange(800) % 100 < np.repeat([40, 40, 70, 70, 0, 0, 5, 5], 100)
    kept = (branch == "old") | (days > 60)
    findings = simulate(np.random.default_rng(0), is_unhappy[kept], days[kept], branch=branch[kept])
    [trend] = [f for f in findings if f.kind == "trend" and f.subject.kind == "all"]
    assert trend.verdict == "worse" and trend.difference.here.share < 0.4
    assert trend.difference.like_for_like == pytest.approx((0.7, 0.4))


def overall(shares, by):
    """The findings on all complaints, for parts of 100 reviews with exactly these shares."""
    parts = np.repeat(range(len(shares)), 100)
    is_unhappy = np.arange(len(parts)) % 100 < np.repeat(shares, 100)
    if by == "branch":
        where = {"days": np.zeros_like(parts), "branch": parts}
    else:
        where = {"days": 14 + parts * 30}
    findings = simulate(np.random.default_rng(0), is_unhappy, **where)
    return [(f.kind, f.difference.place, f.verdict) for f in findings if f.subject.kind == "all"]


def test_one_bad_branch_does_not_make_the_others_better():
    assert overall([10, 10, 90], "branch") == [("group", 2, "worse")]
    assert overall([10, 60], "branch") == [("group", 1, "worse")]
    assert overall([40, 40, 2, 40], "branch") == [("group", 2, "better")]


def test_a_lasting_change_is_one_trend():
    assert overall([10] * 8 + [50] * 4, "month") == [("trend", 8, "worse")]
    assert overall([50] * 3 + [10] * 9, "month") == [("trend", 3, "better")]


def test_one_bad_month_is_no_trend():
    assert overall([10] * 9 + [80, 10, 10], "month") == [("period", 9, "worse")]


def test_a_rise_that_has_passed_is_not_called_a_rise():
    assert ("trend", 6, "worse") not in overall([10] * 6 + [50] * 3 + [10] * 3, "month")


def test_a_small_group_is_never_named():
    branch = ["small"] * 9 + ["large"] * 200
    assert simulate(np.random.default_rng(0), np.arange(209) < 12, branch=branch) == []
