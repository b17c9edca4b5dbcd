"""Slips of the finger, mended before T5 reads them. Its pieces for "terible" say nothing bad."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from string import ascii_lowercase

# Only a word that reviews use this often is taken to be meant.
_LEAST_USES = 10
# A shorter word is one slip away from too many others.
_WORD = re.compile(r"[a-z]{5,20}")
_STRETCHED = re.compile(r"(.)\1{2,}")
_ENDING = re.compile(r"(?:s|e[dsr]|ing)$")
# In a word of five letters, such a change too often gives a real word.
_SOUND_ALIKE = ("aeiou", "cst", "sz", "ck")


class Speller:
    def __init__(
        self, counts: Mapping[str, Mapping[str, int]], is_piece: Callable[[str], bool]
    ) -> None:
        """`counts` has each domain's words, and `is_piece` says whether T5 knows one whole."""
        self._uses, self._is_piece = sum(map(Counter, counts.values()), Counter[str]()), is_piece
        self.mend = lru_cache(maxsize=20_000)(self._mend)

    def _mend(self, word: str) -> str:
        if word in self._uses or not _WORD.fullmatch(word):
            return word
        stem = _ENDING.sub("", word)
        forms = (word, stem, f"{stem}e") if stem != word else (word,)
        if any(form in self._uses or self._is_piece(form) for form in forms):
            return word
        meant = max(_unslipped(word), key=self._uses.__getitem__)
        return meant if self._uses[meant] >= _LEAST_USES else word


def _unslipped(word: str) -> Iterator[str]:
    """The usual slips undone. Any change of one letter would make "score" of "scorn"."""
    yield from (_STRETCHED.sub(letters, word) for letters in (r"\1\1", r"\1"))
    for at, letter in enumerate(word[1:], 1):
        before, after = word[:at], word[at + 1 :]
        yield before + after[:1] + letter + after[1:]
        yield from (before + left_out + letter + after for left_out in ascii_lowercase)
        alike = (x for group in _SOUND_ALIKE if letter in group and len(word) > 5 for x in group)
        yield from (before + x + after for x in alike)
        if letter == before[-1]:
            yield before + after
    if word.endswith("in"):
        yield f"{word}g"
