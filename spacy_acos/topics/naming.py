"""Keys by which a term is found in a text: in any of its forms, split or joined, or misspelt."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract
from snowballstemmer.english_stemmer import EnglishStemmer

from ..text.normalize import HAN_AND_KANA
from .words import tokens, without_accents

SMALL_WORDS = (
    "a", "an", "and", "as", "at", "be", "for", "he", "i", "is", "it", "me", "my", "of", "or", "so",
    "that", "the", "this", "to", "us", "was", "we",
)  # fmt: skip
# The stemmer would take each for a form of another word: "customization" for one of "customer".
_OWN_STEMS = (
    "accessibility", "animation", "appearance", "application", "authentication", "availability",
    "customization", "effectiveness", "hospitality", "managed", "personalization", "productivity",
    "responsiveness",
)  # fmt: skip
# A term may be written as this many words, or as this many Chinese characters.
_LONGEST_RUN = 4
# A shorter word is one slip away from too many others.
_SHORTEST_MISSPELT = 5
_UNSPACED = regex.compile(f"[{HAN_AND_KANA}]")


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """A small word keeps a space after it, so that "me at" does not join to "meat"."""
    if (singular := word.removesuffix("s")) in _OWN_STEMS or word in _OWN_STEMS:
        return singular
    # A stemmer holds the word that it works on, so threads cannot share one.
    return f"{word} " if word in SMALL_WORDS else EnglishStemmer().stemWord(word)


def _words(text: str) -> list[str]:
    return tokens(text if text.isascii() else _UNSPACED.sub(r" \g<0> ", without_accents(text)))


def content_words(text: str) -> list[str]:
    return [word for word in tokens(text) if word not in SMALL_WORDS]


def stems_of(term: str) -> set[str]:
    return {_stem(word) for word in _words(term) if word not in SMALL_WORDS}


def keys_of(terms: Iterable[str]) -> set[str]:
    """ "Logging in", "log-in" and "logins" share a key."""
    return {
        key
        for words in filter(None, map(_words, terms))
        for key in ("".join(map(_stem, words)), _stem("".join(words)))
        if key.strip() not in SMALL_WORDS
    }


def keys_in(text: str) -> set[str]:
    """The key of each word, and of each short run of words."""
    stems = list(map(_stem, _words(text)))
    return {key for at in range(len(stems)) for key in accumulate(stems[at : at + _LONGEST_RUN])}


def is_english_word(word: str) -> bool:
    from wordninja import split

    return split(word) == [word]


def misspellings(name: str, words: Sequence[str]) -> list[str]:
    """Those of the `words` that are one slip from `name`, and are no words of their own."""
    if len(name) < _SHORTEST_MISSPELT:
        return []
    near = extract(name, words, scorer=OSA.distance, score_cutoff=1, limit=None)
    return [word for word, slips, _ in near if slips and not is_english_word(word)]
