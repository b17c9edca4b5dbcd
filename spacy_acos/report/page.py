"""The page: its data, styles and scripts in one file that works offline."""

import json
from html import escape
from pathlib import Path
from typing import Any

from ..topics.kinds import KINDS
from .analysis import Analysis
from .asked import Asked
from .periods import MOST_PERIODS, count_periods, split_time
from .reviews import PIECES
from .statistics import LEAST_REVIEWS
from .subjects import Opinions, Subject
from .summary import Json, stars_of
from .wording import category_name, stars_text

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


def render_page(analysis: Analysis, summary: Json, title: str) -> bytes:
    fields = {
        "title": escape(title),
        "style": "\n".join(_template(f"{name}.css") for name in _STYLES),
        "script": "\n".join(_template(f"{name}.js") for name in _SCRIPTS),
    }
    halves = _template("page.html").split("{data}")
    before, after = (half.format(**fields).encode(errors="replace") for half in halves)
    # Encoded piece by piece, since text with one emoji takes four bytes a character.
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
    data = bytearray()
    for piece in encoder.iterencode(_data(analysis, summary, title)):
        data += piece.encode(errors="replace")
    # With no "<", nothing in the data can end its script element.
    return before + data.replace(b"<", rb"\u003c") + after


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


def _data(analysis: Analysis, summary: Json, title: str) -> Json:
    """What the scripts read. It has a list for each field, which is small and quick to parse."""
    columns, reviews = analysis.columns, analysis.reviews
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
            "domain": _coded([review.cells.get("domain", "") for review in reviews]),
            "id": columns.ids,
            "stars": columns.stars,
            "date": [day and day.isoformat() for day in columns.date.days],
        },
        "groups": [
            {"name": c.name, "values": c.values, "places": c.places, "isCompared": c.is_compared}
            for c in columns.groups
        ],
        "kept": [{"name": name, "cells": cells} for name, cells in columns.kept.items()],
        "schemes": _schemes(analysis),
        "quads": _quads(analysis.opinions),
        "asked": [_asked(topic, analysis) for topic in analysis.asked],
        "topics": [_subject(topic, analysis) for topic in topics],
        "categories": [_subject(category, analysis) for category in analysis.categories],
        "unit": analysis.unit,
        "periods": _periods(analysis),
        "findings": summary["findings"],
        "latest": summary["latest"],
    }


def _schemes(analysis: Analysis) -> Json:
    """By domain, the labels to which an opinion can be moved, each with its name."""
    domains = [review.cells.get("domain", "") for review in analysis.reviews]
    schemes: dict[str, set[str]] = {domain: set() for domain in domains}
    for review, label in zip(analysis.opinions.reviews, analysis.opinions.labels, strict=True):
        schemes[domains[review]].update([label] if label else [])
    for domain, used in schemes.items():
        for known in (analysis.known_labels, KINDS if domain == "general" else ()):
            used.update(known if used <= set(known) else ())
    ordered = {domain: sorted(used, key=category_name) for domain, used in schemes.items()}
    return {domain: [(x, category_name(x)) for x in labels] for domain, labels in ordered.items()}


def _coded(values: list[str]) -> Json:
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return {"values": list(places), "places": [places[value] for value in values]}


def _quads(opinions: Opinions) -> Json:
    fields: Json = {
        "review": opinions.reviews,
        "polarity": _coded(opinions.polarities),
        "sentiment": _coded(opinions.sentiments),
        "category": _coded(opinions.categories),
        "label": _coded(opinions.labels),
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
        "stars": stars_text(stars_of(subject, analysis)),
    }


def _asked(topic: Asked, analysis: Analysis) -> Json:
    return {
        "name": topic.name,
        "answers": [[at, answer.sentiment, answer.quote] for at, answer in topic.answers.items()],
        "members": [at for side in topic.sides.values() for at in side.members],
        "stars": {key: stars_text(stars_of(x, analysis)) for key, x in topic.sides.items()},
    }


def _periods(analysis: Analysis) -> Json:
    counts = count_periods(analysis.days) if analysis.days else {}
    units = (unit for unit, count in counts.items() if count <= _MOST_CHARTED)
    return {unit: [x.to_json() for x in split_time(analysis.days, unit)] for unit in units}
