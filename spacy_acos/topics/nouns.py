"""Which topic an aspect's own words name."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile, groupby

import numpy as np
from rapidfuzz import fuzz, process

from .foreign import IN_ENGLISH
from .likeness import Likeness, Phrase
from .topic_file import Topic
from .vocabulary import (
    COMMON_TOPICS,
    EMPTY_NOUNS,
    EVERYDAY_WORDS,
    FILLERS,
    LIGHT_NOUNS,
    PREPOSITIONS,
)
from .words import is_chinese, noun_key, tokens, without_accents

Key = tuple[str, ...]
_ALIKE_IN_SPELLING = 90
_LONGEST_MENTION = 3
# Shorter words end others by chance, as "trato" does "contrato".
_SHORTEST_HEAD = 6
_CHUNK = 2000
_ENGLISH = {"".join(noun_key(word)): english for word, english in IN_ENGLISH.items()}


def core_of(aspect: str) -> list[str]:
    """The words that name the thing: "fried rice" in "the quality of fried rice in here"."""
    for is_link, run in groupby(tokens(aspect), PREPOSITIONS.__contains__):
        words = [] if is_link else list(dropwhile(FILLERS.__contains__, run))
        while words and _is_minor(words[-1]):
            words.pop()
        if words:
            return words
    return []


def _is_minor(word: str) -> bool:
    [key] = noun_key(word)
    return key in LIGHT_NOUNS or key in EMPTY_NOUNS or not key.isalpha() or len(key) < 2


def _endings(key: Key, least: int = 1) -> list[Key]:
    return [key[start:] for start in range(len(key) - least + 1)]


def _compound_heads(word: str) -> list[str]:
    """What a word that is written as one may end in, as "Stromrechnung" does in "rechnung"."""
    before, least = (1, 1) if is_chinese(word) else (3, _SHORTEST_HEAD)
    return [word[start:] for start in range(before, len(word) - least + 1) if word.isalpha()]


def in_english(phrase: str) -> str:
    """The noun of another language's phrase, where the glossary has it."""
    keys = noun_key(" ".join([phrase, *_compound_heads(phrase)]))
    return next((_ENGLISH[key] for key in keys if key in _ENGLISH), "")


class Nouns:
    """The user's topics by their words, and after them the topics that any field has."""

    def __init__(self, listed: Sequence[Topic]) -> None:
        self._topics: dict[Key, Topic] = {}
        self._spellings: dict[Key, str] = {}
        self.likeness = Likeness()
        # Entries with one name are one topic.
        named: dict[str, Topic] = {}
        for entry in listed:
            topic = named.setdefault(entry.name.casefold(), Topic(entry.name, new_in=entry.new_in))
            topic.hidden |= entry.hidden
            self.add(entry.words, topic)
        for name, line in COMMON_TOPICS.items():
            words = line.split(", ")
            common = named.setdefault(name.casefold(), Topic(name, words[:1]))
            self.add(words, self.exact(words[0]) or common)
        # It holds the nouns for the product itself, which say nothing of an opinion's topic.
        self.overall = self._topics["overall",]

    def add(self, words: Iterable[str], topic: Topic) -> None:
        for word in words:
            if (key := noun_key(word)) and key not in self._topics:
                self._topics[key], self._spellings[key] = topic, word

    def merge(self, word: str, into: Topic) -> None:
        """With the other words of its topic."""
        merged = self.exact(word)
        self._topics = {key: into if t is merged else t for key, t in self._topics.items()}
        self.add([word], into)

    def exact(self, word: str) -> Topic | None:
        return self._topics.get(noun_key(word))

    def listed_word(self, noun: Phrase) -> str | None:
        """An English phrase goes by its end, so that "chicken curry" is a curry."""
        keys = [noun_key(noun.text)]
        if noun.is_foreign:
            keys += map(noun_key, [in_english(noun.text), *_compound_heads(noun.text)])
        else:
            core = noun_key(" ".join(core_of(noun.text)))
            # "Delivery service" is about delivery.
            before = core[:-1] if core[-1:] == ("service",) else ()
            named = [key for key in _endings(before) if self._topics.get(key) is not self.overall]
            # A "rate of interest" is an interest rate.
            turned = noun_key(" ".join(reversed(noun.text.split(" of "))))
            keys += [*_endings(keys[0], 2), turned, *_endings(core, 2), *named, core[-1:]]
        return next((self._spellings[key] for key in keys if key in self._topics), None)

    def alike(self, nouns: Sequence[Phrase], others: Sequence[Phrase]) -> np.ndarray:
        """As `Likeness`, but a slip in a long word's spelling does no harm."""
        texts = [[without_accents(noun.text) for noun in side] for side in (nouns, others)]
        is_long = np.logical_and.outer(*([len(text) > 5 for text in side] for side in texts))
        is_slip = process.cdist(*texts, scorer=fuzz.ratio, dtype=np.uint8) >= _ALIKE_IN_SPELLING
        margins = self.likeness(nouns, others)
        return np.maximum(margins, 0.01, out=margins, where=is_long & is_slip)

    def nearest(self, nouns: Sequence[Phrase]) -> list[Topic | None]:
        words, topics = list(map(Phrase, self._spellings.values())), list(self._topics.values())
        found: list[Topic | None] = []
        for start in range(0, len(nouns), _CHUNK):
            rows = self.alike(nouns[start : start + _CHUNK], words)
            found += [topics[row.argmax()] if row.max() > 0 else None for row in rows]
        return found

    def mentioned(self, phrase: str) -> Topic | None:
        """The first topic with a word in the phrase, as "ads" is in "too many ads"."""
        key = noun_key(phrase)
        for start in range(len(key)):
            for end in range(min(start + _LONGEST_MENTION, len(key)), start, -1):
                topic = self._topics.get(key[start:end])
                is_everyday = end - start == 1 and key[start] in EVERYDAY_WORDS
                if topic and topic is not self.overall and not is_everyday:
                    return topic
        return None


def head_of(noun: Phrase) -> Phrase:
    """Only English is known to end with the noun."""
    return noun if noun.is_foreign else Phrase("".join(core_of(noun.text)[-1:]))
