"""Words in a picture: their signs, and text that runs from right to left."""

from unicodedata import bidirectional

_RIGHT_TO_LEFT = ("R", "AL")
_SIGNS = {"positive": "+", "neutral": "○", "negative": "−"}


def signed(sentiment: str | None, tone: str) -> str:
    """The label with a sign, so that colour is not all that tells tones apart."""
    return f"{_SIGNS[tone]} {sentiment}" if sentiment else ""


def direction_of(text: str) -> str:
    """By most of its letters. HTML's dir="auto" asks only the first, which may start a brand."""
    kinds = [bidirectional(character) for character in text]
    return "rtl" if sum(map(kinds.count, _RIGHT_TO_LEFT)) > kinds.count("L") else "ltr"


def isolated(text: str) -> str:
    """Such words must not draw the signs and numbers around them into their own order."""
    is_mixed = any(bidirectional(character) in _RIGHT_TO_LEFT for character in text)
    return f"\u2068{text}\u2069" if is_mixed else text
