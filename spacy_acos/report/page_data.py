"""What the page's scripts read. It has a list for each field, which is small and quick to parse."""

from collections.abc import Iterable
from typing import Any

from ..doc.char_quad import TERMS
from .analysis import Analysis
from .counts import LEAST_REVIEWS
from .periods import MOST_PERIODS, count_periods, split_time
from .subjects import POLARITIES, Subject
from .summary import Json, findings_of, stars_of

# A chart with more periods than this could not be read.
_MOST_CHARTED = 400


def page_data(analysis: Analysis, title: str) -> Json:
    columns, reviews = analysis.columns, analysis.reviews
    categories = sorted(set(analysis.opinions.categories) - {""}, key=lambda n: (n.casefold(), n))
    sentiments = sorted(set(analysis.opinions.sentiments))
    return {
        "title": title,
        "leastReviews": LEAST_REVIEWS,
        "mostPeriods": MOST_PERIODS,
        "badRows": analysis.bad_rows,
        "notices": analysis.notices,
        "reviews": {
            "number": [review.number for review in reviews],
            "text": [review.text for review in reviews],
            "isRead": [int(review.is_read) for review in reviews],
            "id": columns.ids,
            "stars": columns.stars,
            "date": [day and day.isoformat() for day in columns.date.days],
        },
        "groups": [
            {"name": c.name, "values": c.values, "places": c.places, "isCompared": c.is_compared}
            for c in columns.groups
        ],
        "kept": [{"name": name, "cells": cells} for name, cells in columns.kept.items()],
        "polarities": POLARITIES,
        "categoryNames": categories,
        "sentiments": sentiments,
        "quads": _quads(analysis, categories, sentiments),
        "themes": [_subject(theme, analysis) for theme in analysis.themes or []],
        "categories": [_subject(category, analysis) for category in analysis.categories],
        "unit": analysis.unit,
        "periods": _periods(analysis),
        "findings": findings_of(analysis),
    }


def _places(values: Iterable[str], names: Iterable[str]) -> list[int]:
    places = {name: place for place, name in enumerate(names)}
    return [places.get(value, -1) for value in values]


def _quads(analysis: Analysis, categories: list[str], sentiments: list[str]) -> Json:
    opinions = analysis.opinions
    fields: Json = {
        "review": opinions.reviews,
        "polarity": _places(opinions.polarities, POLARITIES),
        "sentiment": _places(opinions.sentiments, sentiments),
        "category": _places(opinions.categories, categories),
        "score": [_rounded(quad.get("score")) for quad in opinions.quads],
    }
    for name in ("sent", *TERMS):
        for end in ("start", "end"):
            # An implicit term is the empty range from 0 to 0.
            fields[name + end.title()] = [quad[f"{name}_{end}"] or 0 for quad in opinions.quads]
    return fields


def _rounded(score: Any) -> float | None:
    return round(score, 2) if isinstance(score, int | float) and 0 <= score <= 1 else None


def _subject(subject: Subject, analysis: Analysis) -> Json:
    return {
        "kind": subject.kind,
        "name": subject.name,
        "polarity": subject.polarity,
        "isVague": bool(subject.is_vague),
        "members": subject.members,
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
