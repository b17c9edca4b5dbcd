"""Telling words from URLs, base64 and keyboard mashing."""

import re
from collections.abc import Iterator, Sequence

from ..doc.char_quad import Range

_URL = re.compile(r"\W*(?:https?://|www\.)")
_QUERY = re.compile(r"[=%]")
_REPEAT = re.compile(r"(.)\1+")
# No word is longer, and no unspaced run that is shorter needs a closer look.
_LONGEST_WORD = 40
# Two in five of English letters are vowels, and fewer than one in four of random ones.
_LEAST_VOWELS = 0.28
_ENOUGH_LETTERS = 200
# Abbreviations have few vowels too, but these stand among them.
_COMMON_WORDS = {"the", "and", "but", "for", "not", "was", "with", "this", "very", "good"}


def has_words(words: Sequence[str], offsets: Sequence[Range]) -> bool:
    return any(map(_is_readable, _unspaced_runs(words, offsets))) and not _lacks_vowels(words)


def _unspaced_runs(words: Sequence[str], offsets: Sequence[Range]) -> Iterator[Sequence[str]]:
    start = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or offsets[end - 1][1] != offsets[end][0]:
            yield words[start:end]
            start = end


def _is_readable(run: Sequence[str]) -> bool:
    text = "".join(run)
    if _URL.match(text) or not any(map(str.isalnum, text)):
        return False
    # Thai and Chinese have no spaces.
    if len(text) <= _LONGEST_WORD or not text.isascii():
        return True
    # The later parts of a URL that is too long for one window.
    if len(_QUERY.findall(text)) > 2:
        return False
    return 2 * sum(len(word) for word in run if _is_word(word)) > sum(map(str.isalnum, text))


def _is_word(word: str) -> bool:
    """ "goooood" is one, at any length that a person would type."""
    return word.isalpha() and len(word) < 200 and len(_REPEAT.sub(r"\1", word)) <= _LONGEST_WORD


def _lacks_vowels(words: Sequence[str]) -> bool:
    # A very long word says nothing of its neighbours.
    letters = "".join(word for word in words if word.isalpha() and len(word) <= _LONGEST_WORD)
    if len(letters) < _ENOUGH_LETTERS or not letters.isascii() or _COMMON_WORDS & {*words}:
        return False
    return sum(map(letters.count, "aeiouy")) < _LEAST_VOWELS * len(letters)
