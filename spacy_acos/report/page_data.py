"""What the page's scripts read. It has a list for each field, which is small and quick to parse."""

from collections.abc import Iterable
from typing import Any

from ..doc.char_quad import TERMS
from ..topics.background import KINDS
from .analysis import Analysis
from .counts import LEAST_REVIEWS
from .labels import category_name
from .periods import MOST_PERIODS, count_periods, split_time
from .subjects import POLARITIES, REQUEST, Subject
from .summary import Json, stars_of

# A chart with more periods than this could not be read.
_MOST_CHARTED = 400
_SIDES = (*POLARITIES, REQUEST)


def page_data(analysis: Analysis, summary: Json, title: str) -> Json:
    columns, reviews = analysis.columns, analysis.reviews
    opinions, schemes = analysis.opinions, _schemes(analysis)
    categories = sorted(set(opinions.categories) - {""}, key=lambda n: (n.casefold(), n))
    labels = sorted({label for scheme in schemes.values() for label in scheme}, key=category_name)
    sentiments = sorted(set(opinions.sentiments))
    topics = [*(analysis.topics or []), *analysis.requests]
    return {
        "title": title,
        "where": summary["where"],
        "leastReviews": LEAST_REVIEWS,
        "mostPeriods": MOST_PERIODS,
        "badRows": analysis.bad_rows,
        "notices": analysis.notices,
        "reviews": {
            "number": [review.number for review in reviews],
            "text": [review.text for review in reviews],
            "isRead": [int(review.is_read) for review in reviews],
            "isChecked": [int(review.is_checked) for review in reviews],
            "scheme": _places((review.cells.get("domain", "") for review in reviews), schemes),
            "id": columns.ids,
            "stars": columns.stars,
            "date": [day and day.isoformat() for day in columns.date.days],
        },
        "groups": [
            {"name": c.name, "values": c.values, "places": c.places, "isCompared": c.is_compared}
            for c in columns.groups
        ],
        "kept": [{"name": name, "cells": cells} for name, cells in columns.kept.items()],
        "polarities": _SIDES,
        "labels": [{"label": label, "name": category_name(label)} for label in labels],
        "schemes": [
            {"domain": d, "labels": sorted(_places(x, labels))} for d, x in schemes.items()
        ],
        "categoryNames": categories,
        "sentiments": sentiments,
        "quads": _quads(analysis, categories, labels, sentiments),
        "topics": [_subject(topic, analysis) for topic in topics],
        "categories": [_subject(category, analysis) for category in analysis.categories],
        "unit": analysis.unit,
        "periods": _periods(analysis),
        "findings": summary["findings"],
        "latest": summary["latest"],
    }


def _schemes(analysis: Analysis) -> dict[str, set[str]]:
    """By domain, the categories to which an opinion can be moved."""
    domains = [review.cells.get("domain", "") for review in analysis.reviews]
    schemes: dict[str, set[str]] = {domain: set() for domain in domains}
    for review, label in zip(analysis.opinions.reviews, analysis.opinions.labels, strict=True):
        schemes[domains[review]].update([label] if label else [])
    for domain, used in schemes.items():
        for known in (analysis.known_labels, KINDS if domain == "general" else ()):
            used.update(known if used <= set(known) else ())
    return schemes


def _places(values: Iterable[str], names: Iterable[str]) -> list[int]:
    places = {name: place for place, name in enumerate(names)}
    return [places.get(value, -1) for value in values]


def _quads(
    analysis: Analysis, categories: list[str], labels: list[str], sentiments: list[str]
) -> Json:
    opinions = analysis.opinions
    fields: Json = {
        "review": opinions.reviews,
        "polarity": _places(opinions.polarities, _SIDES),
        "sentiment": _places(opinions.sentiments, sentiments),
        "category": _places(opinions.categories, categories),
        "label": _places(opinions.labels, labels),
        "score": [_rounded(quad.get("score")) for quad in opinions.quads],
    }
    for name in ("sent", *TERMS):
        for end in ("start", "end"):
            # An implicit term is the empty range from 0 to 0.
            fields[name + end.title()] = [quad.get(f"{name}_{end}") or 0 for quad in opinions.quads]
    return fields


def _rounded(score: Any) -> float | None:
    return round(score, 2) if isinstance(score, int | float) and 0 <= score <= 1 else None


def _subject(subject: Subject, analysis: Analysis) -> Json:
    return {
        "kind": subject.kind,
        "name": subject.name,
        "polarity": subject.polarity,
        "isVague": bool(subject.is_vague),
        "isNew": subject.is_new,
        "members": subject.members,
        "points": [{"name": point.name, "members": point.members} for point in subject.points],
        "stars": stars_of(subject, analysis),
    }


def _periods(analysis: Analysis) -> Json:
    counts = count_periods(analysis.days) if analysis.days else {}
    return {
        unit: [
            {
                "name": period.name,
                "first": period.first.isoformat(),
                "last": period.last.isoformat(),
                "isComplete": period.is_complete,
            }
            for period in split_time(analysis.days, unit)
        ]
        for unit, count in counts.items()
        if count <= _MOST_CHARTED
    }
