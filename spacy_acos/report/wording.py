"""Figures, findings and a scheme's category labels, in words that need no manual."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from ..errors import counted

Json = Mapping[str, Any]

_ELSEWHERE = {"group": "elsewhere", "period": "at other times", "trend": "before"}
_DURING: dict[str | None, str] = {"day": "on", "week": "in the week of"}
_WHOLE_LABELS = {
    "OVERALL": "Overall impression",
    "EASE": "Ease of use",
    "WAITING": "Waiting times",
    "NONE": "Other",
}
_ENTITIES = {
    "BOTTOM": "trousers and skirts",
    "TOP": "tops",
    "DERIVATIVES": "adaptations",
    "FACULTY": "teachers",
    "FANS&COOLING": "fans and cooling",
    "FOOD_DRINKS": "food and drinks",
    "CPU": "processor",
    "OS": "operating system",
    "OUT_OF_SCOPE": "other things",
}
_ATTRIBUTES = {
    "GENERAL": "{} in general",
    "STYLE_OPTIONS": "choice and portions of {}",
    "OPTIONS": "choice of {}",
    "DESIGN_FEATURES": "design and features of {}",
    "OPERATION_PERFORMANCE": "{} performance",
    "USABILITY": "ease of use of {}",
    "RELATABILITY": "relevance of {}",
    "COMPREHENSIVENESS": "thoroughness of {}",
    "LOOKING": "look of {}",
    "PAIR": "matching {} with other clothes",
    "MISCELLANEOUS": "other remarks on {}",
    "MISC": "other remarks on {}",
}
# Names that tell nobody what to act on.
VAGUE_CATEGORIES = {"Overall impression", "Other", "Other remarks"}


def category_name(label: str) -> str:
    """The user's own names, and abbreviations such as "UX", stay as they were written."""
    label = unicodedata.normalize("NFC", label)
    entity, is_pair, attribute = label.upper().partition("#")
    if entity == "POLARITY":
        return "Other remarks"
    if is_pair and entity and attribute and " " not in label:
        pattern = _ATTRIBUTES.get(attribute)
        subject = _ENTITIES.get(entity, _spaced(entity))
        name = pattern.format(subject) if pattern else f"{subject} {_spaced(attribute)}"
        return name.capitalize()
    if label.isupper() and len(label) > 3:
        return _WHOLE_LABELS.get(label, _spaced(label).capitalize())
    return label


def _spaced(label: str) -> str:
    return label.lower().replace("_", " ")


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


def is_clear(stars: Json) -> bool:
    low, high = stars["interval"]
    return not low <= 0 <= high and abs(stars["effect"]) >= 0.05


def stars_text(stars: Json | None) -> str | None:
    if not stars:
        return None
    if not is_clear(stars):
        ends = ("0.0" if abs(x) < 0.05 else f"{x:+.1f}" for x in stars["interval"])
        return f"no clear effect on stars ({' to '.join(ends).replace('-', '−')})"
    low, high = sorted(map(abs, stars["interval"]))
    verb = "costs" if stars["effect"] < 0 else "adds"
    return f"{verb} {abs(stars['effect']):.1f} stars ({low:.1f}–{high:.1f})"


def place_text(finding: Json, unit: str | None) -> str:
    if finding["kind"] == "group":
        return f"where {finding['column']} is {finding['value']}"
    if finding["kind"] == "trend":
        return f"since {finding['value']}"
    return f"{_DURING.get(unit, 'in')} {finding['value']}"


def _subject_text(finding: Json) -> str | None:
    if finding["asked"]:
        return f"“{finding['asked']}” (asked)"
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
    return f"{subject[0].upper()}{subject[1:]}: {finding_figures(finding)}"


def finding_figures(finding: Json) -> str:
    elsewhere = f"{percent(finding['elsewhere']['share'])} {_ELSEWHERE[finding['kind']]}"
    text = f"{share_text(finding['here'])}, against {elsewhere}."
    if shares := finding["like_for_like"]:
        text += " With the same mix of groups, {} against {}.".format(*map(percent, shares))
    return text
