"""The summary's figures in words."""

from collections.abc import Mapping
from typing import Any

from ..errors import counted

Json = Mapping[str, Any]

_ELSEWHERE = {"group": "elsewhere", "period": "at other times", "trend": "before"}
_DURING: dict[str | None, str] = {"day": "on", "week": "in the week of"}


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.00995 or 0.99 < share < 1:
        return "<0.1%" if share < 0.0005 else f"{min(100 * share, 99.9):.1f}%"
    return f"{int(100 * share + 0.5)}%"


def share_text(share: Json) -> str:
    if share["share"] is None:
        return f"{share['reviews']:,} of {counted(share['out_of'], 'review')}"
    low, high = map(percent, share["interval"])
    return f"{percent(share['share'])} of reviews ({low.removesuffix('%')}–{high})"


def place_text(finding: Json, unit: str | None) -> str:
    if finding["kind"] == "group":
        return f"where {finding['column']} is {finding['value']}"
    if finding["kind"] == "trend":
        return f"since {finding['value']}"
    return f"{_DURING.get(unit, 'in')} {finding['value']}"


def _subject_text(finding: Json) -> str | None:
    if finding["theme"]:
        return f"“{': '.join(filter(None, (finding['theme'], finding['point'])))}”"
    return finding["category"] and f"the category “{finding['category']}”"


def finding_heading(finding: Json) -> str:
    """It says "more complaints" alone only where that holds for all complaints together."""
    amount = "More" if finding["verdict"] == "worse" else "Fewer"
    about = f" about {subject}" if (subject := _subject_text(finding)) else ""
    return f"{amount} complaints{about} {finding['place']}"


def finding_text(finding: Json) -> str:
    subject = _subject_text(finding) or "any complaint"
    elsewhere = f"{percent(finding['elsewhere']['share'])} {_ELSEWHERE[finding['kind']]}"
    text = f"{subject[0].upper()}{subject[1:]}: {share_text(finding['here'])}, against {elsewhere}."
    if shares := finding["like_for_like"]:
        text += " With the same mix of groups, {} against {}.".format(*map(percent, shares))
    return text
