"""The report as JSON values. The page and the terminal show these same figures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..topics.asking import MIXED
from .analysis import Analysis
from .asked import Asked, is_on_side
from .findings import Finding
from .statistics import LEAST_REVIEWS, Count, Partition, share_interval
from .subjects import POLARITIES, REQUEST, Subject
from .topics import without_points
from .wording import finding_heading, finding_text, place_text

FORMAT_VERSION = 1
_QUOTES = 3
_SUBJECT_ORDER = ("all", "asked", "topic", "point", "category")
# So many reviews must make a complaint for it to be called new in a period.
_LEAST_NEW = 3

Json = dict[str, Any]


def summary_of(analysis: Analysis) -> Json:
    reviews, columns, themes = analysis.reviews, analysis.columns, analysis.topics
    silent = [review for review in reviews if review.is_read and not review.quads]
    whole = {"complaints": analysis.complaints}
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
        "asked": [_asked(topic, analysis) for topic in analysis.asked],
        "themes": None if themes is None else [_topic(theme, analysis) for theme in themes],
        "requests": [_request(request, analysis) for request in analysis.requests],
        "categories": [_subject(category, analysis) for category in analysis.categories],
        "groups": _groups(analysis, whole),
        "trend": _trend(analysis, whole),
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
    quads = ((analysis.opinions.reviews[at], analysis.opinions.quads[at]) for at in subject.members)
    return _distinct(((at, x["sent"], x.get("referent")) for at, x in quads), analysis, most)


def _distinct(
    candidates: Iterable[tuple[int, str, str | None]], analysis: Analysis, most: int = _QUOTES
) -> list[Json]:
    """The first quotes from different reviews and in different words, each with its referent."""
    quotes: list[Json] = []
    seen: set[int | str] = set()
    for place, words, referent in candidates:
        if (text := words.strip()) and seen.isdisjoint((place, text.lower())):
            seen |= {place, text.lower()}
            id = analysis.columns.ids[place] if analysis.columns.ids else None
            quote = {"review": analysis.reviews[place].number, "id": id, "text": text}
            quotes.append(quote | {"referent": referent} if referent else quote)
            if len(quotes) == most:
                break
    return quotes


def _asked(topic: Asked, analysis: Analysis) -> Json:
    def side(polarity: str) -> Json:
        places = (at for at, answer in topic.answers.items() if is_on_side(answer, polarity))
        return {
            **_share(Count(len(topic.sides[polarity].reviews), analysis.read_count)),
            "stars": stars_of(topic.sides[polarity], analysis),
            "quotes": _distinct(((at, topic.quotes[at], None) for at in places), analysis),
        }

    verdicts = Counter(answer.sentiment for answer in topic.answers.values())
    sides = {"complaints": topic.sides["negative"], "praise": topic.sides["positive"]}
    return {
        "name": topic.name,
        "mentions": _share(Count(len(topic.answers), analysis.read_count)),
        "verdicts": {verdict: verdicts[verdict] for verdict in (*POLARITIES, MIXED)},
        "complaints": side("negative"),
        "praise": side("positive"),
        "neutral": side("neutral"),
        "groups": _groups(analysis, sides),
        "trend": _trend(analysis, sides),
    }


def _shares_in(parts: Partition, subjects: Mapping[str, Subject]) -> list[Json]:
    """For each group or period, the share of each subject under its key."""
    tallies = {key: parts.tally(subject.reviews) for key, subject in subjects.items()}
    return [
        {key: _share(Count(tally[at], size)) for key, tally in tallies.items()}
        for at, size in enumerate(parts.sizes)
    ]


def _groups(analysis: Analysis, subjects: Mapping[str, Subject]) -> Json:
    groups = {}
    for column in analysis.columns.groups:
        pairs = zip(column.values, _shares_in(analysis.groups[column.name], subjects), strict=True)
        groups[column.name] = [{"value": value, **shares} for value, shares in pairs]
    return groups


def _trend(analysis: Analysis, subjects: Mapping[str, Subject]) -> Json | None:
    if not analysis.time:
        return None
    pairs = zip(analysis.periods, _shares_in(analysis.time, subjects), strict=True)
    return {"unit": analysis.unit, "periods": [period.to_json() | x for period, x in pairs]}


def _latest(analysis: Analysis, time: Partition) -> Json:
    """The last period, and the complaints that nobody made before it."""

    def is_first_seen(subject: Subject) -> bool:
        *before, now = time.tally(subject.reviews)
        return now >= _LEAST_NEW and not any(before) and 2 * time.sizes[-1] <= time.sizes.sum()

    faults = [t for t in analysis.topics or [] if t.polarity == "negative" and not t.is_vague]
    new = [
        {**_names(subject), "reviews": int(time.tally(subject.reviews)[-1])}
        for topic in faults
        for subject in ([topic] if is_first_seen(topic) else filter(is_first_seen, topic.points))
    ]
    shares = _shares_in(time, {"complaints": analysis.complaints})[-1]
    return analysis.periods[-1].to_json() | shares | {"new": new}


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
        place = finding.verdict, finding.kind, finding.column, finding.difference.place
        places[place].append(finding)
    turns: Counter[tuple[Any, ...]] = Counter()
    ranks = {}
    for place in places:
        turns[place[:3]] += 1
        is_current = _is_current(places[place][0], analysis)
        ranks[place] = place[0] != "worse", not is_current, turns[place[:3]]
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
        "asked": finding.subject.name if finding.subject.kind == "asked" else None,
        "here": _share(here),
        "elsewhere": _share(elsewhere),
        "like_for_like": [round(share, 6) for share in shares] if is_reweighted else None,
        "p_value": float(f"{p_value:.3g}"),
    }
    values["place"] = place_text(values, analysis.unit)
    return {**values, "heading": finding_heading(values), "text": finding_text(values)}
