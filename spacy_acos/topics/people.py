"""Aspects that name a member of staff, as in "Ali was helpful"."""

from collections.abc import Iterable

from .encoder import Encode

STAFF = "staff"
_FIRST_NAMES = ("john", "maria", "ahmed", "priya", "emma", "wei")
_SERVICE_TOPICS = ("service", "staff", "support", "company", "advice", "waiter")


def find_people(aspects: Iterable[str], encode: Encode) -> set[str]:
    """Those that are more like a first name than like a topic of the service."""
    distinct = list(dict.fromkeys(filter(None, aspects)))
    if not distinct:
        return set()
    leanings = encode(distinct) @ (encode(_FIRST_NAMES).mean(0) - encode(_SERVICE_TOPICS).mean(0))
    return {aspect for aspect, leaning in zip(distinct, leanings, strict=True) if leaning > 0}
