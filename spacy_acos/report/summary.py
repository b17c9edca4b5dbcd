"""The report as JSON values. The page and the terminal show these same figures."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from .analysis import Analysis
from .counts import LEAST_REVIEWS, Count, Partition
from .findings import Finding
from .statistics import share_interval
from .subjects import REQUEST, Subject
from .topics import without_points
from .wording import finding_heading, finding_text, place_text

FORMAT_VERSION = 1
_QUOTES = 3
_SUBJECT_ORDER = ("all", "topic", "point", "category")
# So many reviews must make a complaint for it to be called new in a period.
_LEAST_NEW = 3

Json = dict[str, Any]


def summary_of(analysis: Analysis) -> Json:
    reviews, columns, themes = analysis.reviews, analysis.columns, analysis.topics
    silent = [review for review in reviews if review.is_read and not review.quads]
    return {
        "format_version": FORMAT_VERSION,
        "counts": {
            "reviews": analysis.read_count,
            "opinions": sum(polarity != REQUEST for polarity in analysis.opinions.polarities),
            "no_opinion": len(silent),
            "no_text": sum(not review.text.strip() for review in silent),
            "other_language": len(reviews) - analysis.read_count,
            "bad_rows": analysis.bad_rows,
        },
        "columns": {"id": columns.id_name, "stars": columns.stars_name, "date": columns.date.name},
        "where": [{"column": name, "value": value} for name, value in analysis.options.where],
        "complaints": _share(Count(len(analysis.complaints.reviews), analysis.read_count)),
        "praise": _share(Count(len(analysis.praise.reviews), analysis.read_count)),
        "themes": None if themes is None else [_topic(theme, analysis) for theme in themes],
        "requests": [_request(request, analysis) for request in analysis.requests],
        "categories": [_subject(category, analysis) for category in analysis.categories],
        "groups": _groups(analysis),
        "trend": _trend(analysis, analysis.time) if analysis.time else None,
        "latest": _latest(analysis, analysis.time) if analysis.time else None,
        "findings": _findings(analysis),
        "notices": analysis.notices,
    }


def _share(count: Count) -> Json:
    is_shown = count.out_of >= LEAST_REVIEWS
    return {
        "reviews": int(count.reviews),
        "out_of": int(count.out_of),
        "share": round(float(count.share), 6) if is_shown else None,
        "interval": [round(end, 6) for end in share_interval(count)] if is_shown else None,
    }


def stars_of(subject: Subject, analysis: Analysis) -> Json | None:
    if not (estimate := analysis.star_effects.get(subject)):
        return None
    value, low, high = (round(number, 3) for number in estimate)
    return {"effect": value, "interval": [low, high]}


def _subject(subject: Subject, analysis: Analysis) -> Json:
    return {
        "name": subject.name,
        "polarity": subject.polarity,
        "is_vague": bool(subject.is_vague),
        **_share(Count(len(subject.reviews), analysis.read_count)),
        "opinions": len(subject.members),
        "stars": stars_of(subject, analysis),
        "quotes": _quotes(subject, analysis),
    }


def _topic(topic: Subject, analysis: Analysis) -> Json:
    other = len(analysis.opinions.reviews_of(without_points(topic)))
    points = [_point(point, analysis) for point in topic.points]
    return _subject(topic, analysis) | {"is_new": topic.is_new, "points": points, "other": other}


def _point(point: Subject, analysis: Analysis, most: int = _QUOTES) -> Json:
    quotes = _quotes(point, analysis, most)
    return {"name": point.name, "reviews": len(point.reviews), "quotes": quotes}


def _request(request: Subject, analysis: Analysis) -> Json:
    points = [_point(point, analysis) for point in request.points]
    return _point(request, analysis, len(request.members)) | {"points": points}


def _quotes(subject: Subject, analysis: Analysis, most: int = _QUOTES) -> list[Json]:
    quotes: list[Json] = []
    seen: set[int | str] = set()
    for at in subject.members:
        place, text = analysis.opinions.reviews[at], analysis.opinions.quads[at]["sent"].strip()
        if text and seen.isdisjoint((place, text.lower())):
            seen |= {place, text.lower()}
            id = analysis.columns.ids[place] if analysis.columns.ids else None
            quotes.append({"review": analysis.reviews[place].number, "id": id, "text": text})
            if len(quotes) == most:
                break
    return quotes


def _complaints_in(parts: Partition, analysis: Analysis) -> list[Json]:
    counts = zip(parts.tally(analysis.complaints), parts.sizes, strict=True)
    return [_share(Count(*count)) for count in counts]


def _groups(analysis: Analysis) -> Json:
    groups = {}
    for column in analysis.columns.groups:
        shares = _complaints_in(analysis.groups[column.name], analysis)
        groups[column.name] = [
            {"value": value, "complaints": share}
            for value, share in zip(column.values, shares, strict=True)
        ]
    return groups


def _trend(analysis: Analysis, time: Partition) -> Json:
    periods = [
        {
            "name": period.name,
            "first": period.first.isoformat(),
            "last": period.last.isoformat(),
            "is_complete": period.is_complete,
            "complaints": share,
        }
        for period, share in zip(analysis.periods, _complaints_in(time, analysis), strict=True)
    ]
    return {"unit": analysis.unit, "periods": periods}


def _latest(analysis: Analysis, time: Partition) -> Json:
    """The last period, and the complaints that nobody made before it."""

    def is_first_seen(subject: Subject) -> bool:
        *before, now = time.tally(subject)
        return now >= _LEAST_NEW and not any(before) and 2 * time.sizes[-1] <= time.sizes.sum()

    faults = [t for t in analysis.topics or [] if t.polarity == "negative" and not t.is_vague]
    new = [
        {**_names(subject), "reviews": int(time.tally(subject)[-1])}
        for topic in faults
        for subject in ([topic] if is_first_seen(topic) else filter(is_first_seen, topic.points))
    ]
    return _trend(analysis, time)["periods"][-1] | {"new": new}


def _names(subject: Subject) -> Json:
    names = {subject.kind: subject.name}
    theme = subject.topic or names.get("topic")
    return {"theme": theme, "point": names.get("point"), "category": names.get("category")}


def _is_current(finding: Finding, analysis: Analysis) -> bool:
    is_last = finding.difference.place == len(analysis.periods) - 1
    return finding.kind == "trend" or (finding.kind == "period" and is_last)


def _findings(analysis: Analysis) -> list[Json]:
    """Those about one place are together. What is worse now leads, and then kinds take turns."""
    places: dict[tuple[Any, ...], list[Finding]] = defaultdict(list)
    for finding in sorted(analysis.findings, key=lambda finding: finding.difference.p_value):
        places[finding.verdict, finding.kind, finding.column, finding.difference.place].append(
            finding
        )
    turns: Counter[tuple[Any, ...]] = Counter()
    ranks = {}
    for place in places:
        turns[place[:3]] += 1
        ranks[place] = (
            place[0] != "worse",
            not _is_current(places[place][0], analysis),
            turns[place[:3]],
        )
    return [
        _finding(finding, analysis)
        for place in sorted(places, key=ranks.__getitem__)
        for finding in sorted(places[place], key=lambda f: _SUBJECT_ORDER.index(f.subject.kind))
    ]


def _finding(finding: Finding, analysis: Analysis) -> Json:
    first = last = None
    place, here, elsewhere, shares, p_value = finding.difference
    if finding.kind == "group":
        column = next(c for c in analysis.columns.groups if c.name == finding.column)
        value = column.values[place]
    else:
        period = analysis.periods[place]
        value, first = period.name, period.first.isoformat()
        last = period.last.isoformat() if finding.kind == "period" else None
    is_reweighted = not np.allclose(shares, (here.share, elsewhere.share), atol=0.005)
    values: Json = {
        "kind": finding.kind,
        "verdict": finding.verdict,
        "column": finding.column or analysis.columns.date.name,
        "value": value,
        "first": first,
        "last": last,
        "is_current": _is_current(finding, analysis),
        **_names(finding.subject),
        "here": _share(here),
        "elsewhere": _share(elsewhere),
        "like_for_like": [round(share, 6) for share in shares] if is_reweighted else None,
        "p_value": float(f"{p_value:.3g}"),
    }
    values["place"] = place_text(values, analysis.unit)
    return {**values, "heading": finding_heading(values), "text": finding_text(values)}
