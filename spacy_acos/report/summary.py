"""The report as JSON values. The page and the terminal show these same figures."""

from collections import Counter, defaultdict
from typing import Any

from .analysis import Analysis
from .counts import LEAST_REVIEWS, Count, Partition
from .findings import Finding
from .statistics import share_interval
from .subjects import Subject
from .wording import finding_heading, finding_text, place_text

FORMAT_VERSION = 1
_QUOTES = 3
_SUBJECT_ORDER = ("all", "theme", "category")

Json = dict[str, Any]


def summary_of(analysis: Analysis) -> Json:
    reviews, columns, themes = analysis.reviews, analysis.columns, analysis.themes
    silent = [review for review in reviews if review.is_read and not review.quads]
    return {
        "format_version": FORMAT_VERSION,
        "counts": {
            "reviews": analysis.read_count,
            "opinions": len(analysis.opinions.quads),
            "no_opinion": len(silent),
            "no_text": sum(not review.text.strip() for review in silent),
            "other_language": len(reviews) - analysis.read_count,
            "bad_rows": analysis.bad_rows,
        },
        "columns": {"id": columns.id_name, "stars": columns.stars_name, "date": columns.date.name},
        "complaints": _share(Count(len(analysis.complaints.reviews), analysis.read_count)),
        "praise": _share(Count(len(analysis.praise.reviews), analysis.read_count)),
        "themes": None if themes is None else [_subject(theme, analysis) for theme in themes],
        "categories": [_subject(category, analysis) for category in analysis.categories],
        "groups": _groups(analysis),
        "trend": _trend(analysis, analysis.time) if analysis.time else None,
        "findings": findings_of(analysis),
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


def _quotes(subject: Subject, analysis: Analysis) -> list[Json]:
    quotes: list[Json] = []
    seen: set[int | str] = set()
    for at in subject.members:
        place, text = analysis.opinions.reviews[at], analysis.opinions.quads[at]["sent"].strip()
        if seen.isdisjoint((place, text.lower())):
            seen |= {place, text.lower()}
            id = analysis.columns.ids[place] if analysis.columns.ids else None
            quotes.append({"review": analysis.reviews[place].number, "id": id, "text": text})
            if len(quotes) == _QUOTES:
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


def findings_of(analysis: Analysis) -> list[Json]:
    """Those about one place are together. Worse places lead, with groups and times by turns."""
    places: dict[tuple[Any, ...], list[Finding]] = defaultdict(list)
    for finding in sorted(analysis.findings, key=lambda finding: finding.p_value):
        places[finding.verdict, finding.kind, finding.column, finding.place].append(finding)
    turns: Counter[tuple[Any, ...]] = Counter()
    ranks = {}
    for place in places:
        turns[place[:3]] += 1
        ranks[place] = (place[0] != "worse", turns[place[:3]])
    return [
        _finding(finding, analysis)
        for place in sorted(places, key=ranks.__getitem__)
        for finding in sorted(places[place], key=lambda f: _SUBJECT_ORDER.index(f.subject.kind))
    ]


def _finding(finding: Finding, analysis: Analysis) -> Json:
    first = last = None
    if finding.kind == "group":
        column = next(c for c in analysis.columns.groups if c.name == finding.column)
        value = column.values[finding.place]
    else:
        period = analysis.periods[finding.place]
        value, first = period.name, period.first.isoformat()
        last = period.last.isoformat() if finding.kind == "period" else None
    subject = finding.subject
    values: Json = {
        "kind": finding.kind,
        "verdict": finding.verdict,
        "column": finding.column or analysis.columns.date.name,
        "value": value,
        "first": first,
        "last": last,
        "theme": subject.name if subject.kind == "theme" else None,
        "category": subject.name if subject.kind == "category" else None,
        "here": _share(finding.here),
        "elsewhere": _share(finding.elsewhere),
        "p_value": float(f"{finding.p_value:.3g}"),
    }
    values["place"] = place_text(values, analysis.unit)
    return {**values, "heading": finding_heading(values), "text": finding_text(values)}
