"""The page: its data, styles and scripts in one file that works offline."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from ..topics.background import KINDS
from .analysis import Analysis
from .asked import Asked
from .periods import MOST_PERIODS, count_periods, split_time
from .reviews import PIECES
from .statistics import LEAST_REVIEWS
from .subjects import POLARITIES, REQUEST, Subject
from .summary import Json, stars_of
from .wording import category_name

_TEMPLATES = Path(__file__).parent / "templates"
_STYLES = ("page", "charts", "reviews", "print")
# They share one scope, and run in this order.
_SCRIPTS = (
    *("data", "format", "state", "search", "selection", "elements", "marks", "header", "filters"),
    *("findings", "subjects", "groups", "matrix", "chart", "trend", "asked", "reviews"),
    *("corrections", "csv", "main"),
)
# A chart with more periods than this could not be read.
_MOST_CHARTED = 400
_SIDES = (*POLARITIES, REQUEST)


def render_page(analysis: Analysis, summary: Json, title: str) -> bytes:
    # Each value becomes bytes on its own, since one emoji makes a string four times as large.
    data = _as_json(_data(analysis, summary, title))
    before, after = (
        part.format(
            title=escape(title),
            style="\n".join(_template(f"{name}.css") for name in _STYLES),
            script="\n".join(_template(f"{name}.js") for name in _SCRIPTS),
        ).encode(errors="replace")
        for part in _template("page.html").split("{data}")
    )
    # With no "<", nothing in the data can end its script element.
    return before + data.replace(b"<", rb"\u003c") + after


def _as_json(value: Any) -> bytes:
    if isinstance(value, dict):
        return b"{%b}" % b",".join(b"%b:%b" % (_as_json(k), _as_json(v)) for k, v in value.items())
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


def _data(analysis: Analysis, summary: Json, title: str) -> Json:
    """What the scripts read. It has a list for each field, which is small and quick to parse."""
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
        "asked": [_asked(topic, analysis) for topic in analysis.asked],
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
    for name in PIECES:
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


def _asked(topic: Asked, analysis: Analysis) -> Json:
    return {
        "name": topic.name,
        "answers": [[at, answer.sentiment, answer.quote] for at, answer in topic.answers.items()],
        "members": [at for side in topic.sides.values() for at in side.members],
        "stars": {polarity: stars_of(side, analysis) for polarity, side in topic.sides.items()},
    }


def _periods(analysis: Analysis) -> Json:
    counts = count_periods(analysis.days) if analysis.days else {}
    units = (unit for unit, count in counts.items() if count <= _MOST_CHARTED)
    return {unit: [x.to_json() for x in split_time(analysis.days, unit)] for unit in units}
