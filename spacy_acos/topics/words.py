"""English phrases reduced to what they share with others: "Prices" and "the price" are one."""

import unicodedata
from functools import cache

import regex

from .vocabulary import FILLERS, NEGATIONS, SHORT_FORMS

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_NOT = regex.compile(
    r"\b(?:ca|wo|(do|does|did|is|are|was|were|could|would|should|has|have|had))n\P{L}{0,3}t\b"
)
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")
_HAN = regex.compile(r"\p{Han}")
_ENDING = regex.compile(r"(?<=\p{L}{3})(?:ing|ed)$")


def tokens(phrase: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", phrase).lower())


def singular(word: str) -> str:
    """Not always a real word, but the same for "movie" and "movies"."""
    if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "oes")) else word[:-1]
    # "Bonuses" is the plural of "bonus", and "houses" of "house".
    if len(word) > 4 and word.endswith("use"):
        return word[:-1]
    return word[:-2] + "y" if len(word) > 3 and word.endswith("ie") else word


def noun_key(phrase: str) -> tuple[str, ...]:
    return tuple(SHORT_FORMS.get(word, word) for word in map(singular, tokens(phrase)))


def without_accents(phrase: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", phrase))


def is_chinese(phrase: str) -> bool:
    return bool(_HAN.search(phrase))


@cache
def _stem(word: str) -> str:
    if word in NEGATIONS:
        return "not"
    stem = _ENDING.sub("", singular(word)).removesuffix("e").replace("y", "i")
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


def claim_key(phrase: str) -> frozenset[str]:
    """ "Doesn't work" and "is not working" have one key."""
    words = tokens(_NOT.sub(" not ", phrase.lower()))
    return frozenset(_stem(word) for word in words if word not in FILLERS and not word.isdigit())
