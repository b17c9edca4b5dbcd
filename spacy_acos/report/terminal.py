"""The few lines that the command prints."""

from itertools import groupby
from operator import itemgetter

from ..errors import counted
from .counts import LEAST_REVIEWS
from .wording import Json, share_text

_SUBJECTS, _PLACES, _FINDINGS_IN_A_PLACE = 3, 4, 2


def summary_lines(summary: Json) -> list[str]:
    lines = [
        _totals(summary),
        *_largest(summary, "negative", "Largest complaints:"),
        *_largest(summary, "positive", "Most praised:"),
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
        line += f" Not read: {unread:,} more in another language."
    return line


def _largest(summary: Json, polarity: str, heading: str) -> list[str]:
    for subjects in (summary["themes"] or [], summary["categories"]):
        if found := [s for s in subjects if s["polarity"] == polarity and not s["is_vague"]]:
            lines = [f"  {s['name']}: {share_text(s)}{_stars(s['stars'])}" for s in found]
            return [heading, *lines[:_SUBJECTS]]
    return []


def _stars(stars: Json | None) -> str:
    if not stars or stars["interval"][0] <= 0 <= stars["interval"][1]:
        return ""
    low, high = sorted(map(abs, stars["interval"]))
    verb = "costs" if stars["effect"] < 0 else "adds"
    return f", {verb} {abs(stars['effect']):.1f} stars ({low:.1f}–{high:.1f})"


def _findings(summary: Json) -> list[str]:
    findings = summary["findings"]
    if not findings:
        if not (summary["groups"] or summary["trend"]):
            return []
        if summary["complaints"]["reviews"] < LEAST_REVIEWS:
            return ["There are too few complaints to compare groups or periods."]
        return ["No group or period differs by more than chance would explain."]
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
