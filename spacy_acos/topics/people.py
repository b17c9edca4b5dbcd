"""Aspects that name a member of staff, as in "Ali was helpful"."""

from collections.abc import Sequence

from .encoder import encode
from .terms import Terms

STAFF = "staff"
_FIRST_NAMES = ("john", "maria", "ahmed", "priya", "emma", "wei")
_SERVICE_TOPICS = ("service", "staff", "support", "company", "advice", "waiter")


def find_people(terms: Sequence[Terms], kinds: Sequence[str | None]) -> set[int]:
    """The opinions of the service whose aspect is more like a first name than like a topic."""
    rows = [row for row, kind in enumerate(kinds) if kind == "SERVICE" and terms[row].aspect]
    if not rows:
        return set()
    aspects = list({terms[row].aspect: None for row in rows})
    leanings = encode(aspects) @ (encode(_FIRST_NAMES).mean(0) - encode(_SERVICE_TOPICS).mean(0))
    names = {aspect for aspect, leaning in zip(aspects, leanings, strict=True) if leaning > 0}
    return {row for row in rows if terms[row].aspect in names}
