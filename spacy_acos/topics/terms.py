"""The words of a quad that the encoder reads."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import regex

from .encoder import plain

QuadDict = Mapping[str, Any]
_SENTENCE_WORDS = 24
_OTHER_SCRIPT = regex.compile(r"(?=.*[\p{Lo}\p{Cyrillic}\p{Greek}])\P{Latin}+")


class QuadWords(NamedTuple):
    aspect: str
    opinion: str

    @classmethod
    def of(cls, quad: QuadDict) -> "QuadWords":
        """The start of its sentence speaks for a quad with neither term."""
        aspect, opinion = plain(quad.get("aspect")), plain(quad.get("opinion"))
        if not aspect and not opinion:
            opinion = " ".join(plain(quad.get("sent")).split()[:_SENTENCE_WORDS])
        return cls(aspect, opinion)

    @property
    def subject(self) -> str:
        return self.aspect or self.opinion

    @property
    def phrase(self) -> str:
        return f"{self.aspect} {self.opinion}".strip()


def model_category(quad: QuadDict) -> str | None:
    """The category that the model gave, also after the user's has taken its place."""
    return quad.get("model_category", quad.get("category"))


def is_foreign(quad: QuadDict) -> bool:
    """By its `lang`. Results name only a review's main language, so another script counts too."""
    words = quad.get("opinion") or quad.get("aspect") or ""
    return quad.get("lang") not in (None, "", "en") or has_other_script(words)


def has_other_script(words: str) -> bool:
    return not words.isascii() and bool(_OTHER_SCRIPT.fullmatch(words))


def label_levels(label: str | None) -> list[str]:
    """ "Battery/Power#LifeSpan" has "battery power" and "life span". "General" adds no level."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|/", " ", label or "")
    levels = [level for part in re.split("[#_>]", spaced) if (level := plain(part))]
    return [level for level in levels if level != "general"] or ["overall"] * bool(levels)


def label_words(label: str | None) -> str:
    return " ".join(dict.fromkeys(" ".join(label_levels(label)).split()))
