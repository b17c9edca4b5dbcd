"""The few lines that the command prints."""

from itertools import groupby
from operator import itemgetter

from ..errors import counted
from .statistics import LEAST_REVIEWS
from .wording import Json, finding_figures, is_clear, share_text, stars_text

_SUBJECTS, _PLACES, _FINDINGS_IN_A_PLACE, _NEW_TOPICS = 3, 4, 2, 8
_QUOTE_WIDTH = 90


def summary_lines(summary: Json) -> list[str]:
    lines = [
        _totals(summary),
        *(line for topic in summary["asked"] for line in _asked(topic, summary)),
        *_news(summary),
        *_largest(summary, "negative", "Largest complaints:"),
        *_largest(summary, "positive", "Most praised:"),
        *_requests(summary),
        *_findings(summary),
    ]
    # Reviewers' words must not act on the terminal.
    return ["".join(char if char.isprintable() else " " for char in line) for line in lines]


def _totals(summary: Json) -> str:
    counts = summary["counts"]
    line = (
        f"{counted(counts['reviews'], 'review')}: {summary['complaints']['reviews']:,} with a "
        f"complaint, {summary['praise']['reviews']:,} with praise, "
        f"{counts['no_opinion']:,} with no opinion."
    )
    if unread := counts["other_language"]:
        line += f" Not read: {unread:,} more with text in an unknown language."
    return line


def _asked(topic: Json, summary: Json) -> list[str]:
    if not (count := topic["mentions"]["reviews"]):
        return [f"“{topic['name']}”: no review mentions it."]
    verdicts = ", ".join(f"{n:,} {verdict}" for verdict, n in topic["verdicts"].items() if n)
    lines = []
    for key in ("complaints", "praise"):
        if (side := topic[key])["reviews"]:
            lines.append(f"{key.capitalize()}: {share_text(side)}{_stars(side['stars'])}")
            lines += [f"  “{_shortened(x['text'])}”" for x in side["quotes"][:1]]
    found = [finding for finding in summary["findings"] if finding["asked"] == topic["name"]]
    lines += [f"{x['verdict'].capitalize()} {x['place']}: {finding_figures(x)}" for x in found]
    lines += [] if found else _no_findings(topic)
    return [
        f"“{topic['name']}”, in {counted(count, 'review')}: {verdicts}.",
        *(f"  {x}" for x in lines),
    ]


def _shortened(quote: str) -> str:
    return quote if len(quote) <= _QUOTE_WIDTH else f"{quote[:_QUOTE_WIDTH].rstrip()}…"


def _no_findings(summary: Json) -> list[str]:
    if not (summary["groups"] or summary["trend"]):
        return []
    if summary["complaints"]["reviews"] < LEAST_REVIEWS:
        return ["There are too few complaints to compare groups or periods."]
    return ["There is not enough evidence that any group or period differs."]


def _largest(summary: Json, polarity: str, heading: str) -> list[str]:
    for subjects in (summary["themes"] or [], summary["categories"]):
        if found := [s for s in subjects if s["polarity"] == polarity and not s["is_vague"]]:
            lines = [
                f"  {s['name']}: {share_text(s)}{_stars(s['stars'])}{_points(s)}" for s in found
            ]
            return [heading, *lines[:_SUBJECTS]]
    return []


def _counts(subjects: list[Json]) -> str:
    return ", ".join(f"{s['name']} {s['reviews']:,}" for s in subjects[:_SUBJECTS])


def _points(subject: Json) -> str:
    return f"; {_counts(subject['points'])}" if subject.get("points") else ""


def _requests(summary: Json) -> list[str]:
    return [f"Asked for: {_counts(summary['requests'])}"] if summary["requests"] else []


def _news(summary: Json) -> list[str]:
    names = list(
        dict.fromkeys(topic["name"] for topic in summary["themes"] or [] if topic["is_new"])
    )
    more = " and others" if len(names) > _NEW_TOPICS else ""
    return [f"New topics: {', '.join(names[:_NEW_TOPICS])}{more}."] if names else []


def _stars(stars: Json | None) -> str:
    return f", {stars_text(stars)}" if stars and is_clear(stars) else ""


def _findings(summary: Json) -> list[str]:
    if not summary["findings"]:
        return _no_findings(summary)
    findings = [finding for finding in summary["findings"] if not finding["asked"]]
    places = [list(found) for _, found in groupby(findings, itemgetter("verdict", "place"))]
    lines, shown = [], 0
    for found in places[:_PLACES]:
        lines += [
            f"{found[0]['heading']}:",
            *(f"  {f['text']}" for f in found[:_FINDINGS_IN_A_PLACE]),
        ]
        shown += len(found[:_FINDINGS_IN_A_PLACE])
    if shown < len(findings):
        lines.append(f"The page has {counted(len(findings) - shown, 'more finding')}.")
    return lines
