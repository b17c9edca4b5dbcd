"""Whether a scheme's own sentiment label is praise, complaint or neither."""

import re
from collections.abc import Iterable

_WORDS = {
    "positive": re.compile(
        r"pos|po[sz]itie?[fv]\w*|good|great|praise|like|love|happy|satisfied|gut|bon|bueno|bom|olumlu"
        r"|pozytywn\w+|позитив\w*|положительн\w+|正面|正向|积极|好评|ポジティブ|긍정|إيجابي"
    ),
    "negative": re.compile(
        r"neg|n[eé]gatie?[fv]\w*|bad|poor|complaint|dislike|hate|unhappy|dissatisfied|schlecht"
        r"|mauvais|malo|ruim|olumsuz|negatywn\w+|негатив\w*|отрицательн\w+|负面|负向|消极|差评"
        r"|ネガティブ|부정|سلبي"
    ),
}
# The tone of each sentiment label.
Tones = dict[str | None, str]


def tones(labels: Iterable[str | None]) -> Tones:
    """Numbers are read on a scale of five stars, or of ten if any is above five."""
    stars = {label: _stars(label or "") for label in labels}
    numbers = [number for number in stars.values() if number is not None]
    middle = 0.0 if min(numbers, default=0) < 0 else 3.0 if max(numbers, default=0) <= 5 else 5.5
    found = {}
    for label, number in stars.items():
        words = re.findall(r"[^\W\d_]+", (label or "").lower())
        named = (tone for tone, pattern in _WORDS.items() if any(map(pattern.fullmatch, words)))
        found[label] = next(named, "neutral")
        if number is not None and number != middle:
            found[label] = "positive" if number > middle else "negative"
    return found


def _stars(label: str) -> float | None:
    number = re.match(r"-?\d+(\.\d+)?", label)
    return float(number[0]) if number else label.count("★") or label.count("*") or None
