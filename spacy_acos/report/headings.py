"""What a column's heading says about its values."""

import re

_PERSON = {"author", "reviewer", "user", "customer", "client", "guest", "respondent", "patient"}
_PARTS_OF_A_NAME = {
    *("name", "first", "last", "full", "given", "family", "display", "profile", "screen"),
    *("your", "id", "by", "posted", "review", "handle", "phone", "mobile", "number", "contact"),
}
_PRIVATE = {
    *("email", "mail", "address", "street", "postcode", "zip", "zipcode", "ip", "telephone"),
    *("birth", "birthday", "birthdate", "dob"),
    *("username", "nickname", "surname", "firstname", "lastname", "fullname"),
}
_STARS = re.compile(
    r"(review|customer|user|overall|total)?(stars?|starrating|rating|score)(overall|value)?"
    r"|overall|reviewsrating"
)
_VERDICT_OR_TALLY = re.compile(
    r"rating|\bstars?\b|score|sentiment|recommend|satisf|\blabel\b|\bnps\b|helpful|useful"
    r"|votes?\b|\blikes\b|thumbs|\bcount\b|pictures|photos"
)
_ID = re.compile(r"(review|comment|response|feedback|ticket)?(id|uuid|no|number)")
_DATE = re.compile(r"(?<!up)(?<!candi)date|time|created|published|posted|submitted|\b(at|day)$")


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading.removeprefix("input_"))
    return re.findall(r"[^\W_]+", spaced.lower())


def is_personal(heading: str) -> bool:
    words = set(_words(heading))
    return bool(words & _PRIVATE) or (bool(words) and words <= _PERSON | _PARTS_OF_A_NAME)


def is_stars(heading: str) -> bool:
    return bool(_STARS.fullmatch("".join(_words(heading))))


def is_verdict_or_tally(heading: str) -> bool:
    """Such a column follows from the review, so a difference between its values is no news."""
    return bool(_VERDICT_OR_TALLY.search(" ".join(_words(heading))))


def is_id(heading: str) -> bool:
    return bool(_ID.fullmatch("".join(_words(heading))))


def is_date(heading: str) -> bool:
    return bool(_DATE.search(" ".join(_words(heading))))


def is_version(heading: str) -> bool:
    """1.2.20 would pass for a date."""
    return "version" in heading.lower()
