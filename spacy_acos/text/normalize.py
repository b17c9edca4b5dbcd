"""The one spelling of text that the model meets, with a way back to the user's characters."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, starmap
from operator import itemgetter

import regex

from ..doc.char_quad import Range
from .markup import shown
from .noise import has_words
from .symbols import symbol_edits

# The scripts with no spaces between words. In the first, each character is read as a word.
HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}"
SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_QUOTES = str.maketrans("‘’‚‛´ʼ“”„‟", "''''''\"\"\"\"")
_WORD = regex.compile(rf"``|''|[\w--[{HAN_AND_KANA}]]+|\S", regex.V1)
_ASCII_WORD = re.compile(r"``|''|\w+|[!-~]")
# \X counts back through a whole run of flags for each, and NFKC is quadratic in piled-up accents.
_CLUSTER = regex.compile(r"\p{Regional_Indicator}{1,2}|\X")
_LONGEST_CLUSTER = 32
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}]")
_CONTROL = regex.compile(r"\p{Cc}")


@dataclass(frozen=True)
class Passage:
    """Normalised words, each with the range of characters that it came from."""

    words: list[str]
    offsets: list[Range]

    @cached_property
    def text(self) -> str:
        # The "n" of a split "do n't" stays a word here, so that a term can start with it.
        return re.sub(r"(?<=\w) n ' t\b", "n ' t", " ".join(self.words))

    @cached_property
    def key(self) -> str:
        """The words with no spaces, so that terms match however they are spaced."""
        return "".join(self.words)

    @cached_property
    def key_starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.words))]

    @property
    def extent(self) -> Range:
        return self.offsets[0][0], self.offsets[-1][1]

    def chars(self, words: Range) -> Range:
        return self.offsets[words[0]][0], self.offsets[words[1] - 1][1]

    def covering(self, chars: Range) -> Range | None:
        """The range of the words that a range of characters touches."""
        start = bisect_right(self.offsets, chars[0], key=itemgetter(1))
        end = bisect_left(self.offsets, chars[1], key=itemgetter(0))
        return (start, end) if start < end else None

    def is_inside_symbol(self, at: int) -> bool:
        """Whether this word and the one before it are from one emoji, or one such character."""
        return 0 < at < len(self.words) and self.offsets[at - 1] == self.offsets[at]

    def part(self, start: int, end: int) -> "Passage":
        return Passage(self.words[start:end], self.offsets[start:end])

    def respell(self, spell: Callable[[str], str]) -> "Passage":
        return Passage(list(map(spell, self.words)), self.offsets)

    @property
    def has_content(self) -> bool:
        """Whether there is a word or an emoji to read."""
        return has_words(self.words, self.offsets)


def normalize(text: str, offset: int = 0) -> Passage:
    """The words that the model reads. `offset` is where the text starts in a longer one."""
    page = shown(text)
    worded = page.apply(symbol_edits(page.text))
    words, ranges = _cut(worded.text)
    origins = starmap(worded.origin, ranges) if worded.origins else ranges
    return Passage(words, [(start + offset, end + offset) for start, end in origins])


def _cut(text: str) -> tuple[list[str], list[Range]]:
    """Lower-case, straighten quotes, and cut into runs of word characters and single others."""
    if text.isascii():
        matches = list(_ASCII_WORD.finditer(text.lower()))
        ranges = [match.span() for match in matches]
    else:
        folded, origins = [], []
        for cluster in _CLUSTER.finditer(text):
            folded.append(_fold(cluster[0][:_LONGEST_CLUSTER]))
            origins += [cluster.span()] * len(folded[-1])
        matches = list(_WORD.finditer("".join(folded)))
        ranges = [(origins[match.start()][0], origins[match.end() - 1][1]) for match in matches]
    return ['"' if match[0] in ("``", "''") else match[0] for match in matches], ranges


@lru_cache(maxsize=4096)
def _fold(cluster: str) -> str:
    visible = _CONTROL.sub(" ", _INVISIBLE.sub("", cluster)).translate(_QUOTES)
    lowered = unicodedata.normalize("NFKC", visible).lower()
    folded = unicodedata.normalize("NFKC", lowered).translate(_QUOTES)
    # "™" becomes "tm", which must not join the word before it.
    return f" {folded} " if folded[:1].isalnum() and not cluster[0].isalnum() else folded


def sentence_key(text: str) -> str:
    """Letters and digits alone, which one sentence keeps however a data set has tokenised it."""
    return "".join(filter(str.isalnum, normalize(text).key))
