"""Labelled text made as careless as real reviews are: run together, or misspelt."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy_acos.corpus.record import Record, one_sentence

_MARKS = re.compile(r"[.,!?;:…\n](?!\d)")
_MOST_WORDS, _MOST_JOINED_WORDS = 14, 64
_LONG_WORD = re.compile(r"[a-z]{4,}")
_MISSPELT_SHARE = 0.35


def run_ons(records: Sequence[Record], count: int) -> Iterator[Record]:
    """Short sentences of one domain, joined with no punctuation."""
    chance = random.Random(0)
    short = [x for x in records if len(x.text.split()) <= _MOST_WORDS]
    for _ in range(count):
        # Neighbours are about the same kind of thing.
        first = chance.randrange(len(short))
        near = short[max(0, first - 20) : first + 20]
        text, quads = "", []
        for record in chance.sample(near, chance.choice((2, 2, 3, 3, 4, 5, 6, 8, 10))):
            if len((text + record.text).split()) <= _MOST_JOINED_WORDS:
                quads += [quad.shift(len(text)) for quad in record.all_quads]
                text += _MARKS.sub(" ", record.text) + chance.choice((" ",) * 6 + (" and ", " , "))
        yield replace(one_sentence("run-on", text.rstrip(" ,"), quads), domain=short[first].domain)


def misspelt(records: Sequence[Record], count: int) -> Iterator[Record]:
    """Every word keeps its place, so the labels still hold."""
    chance = random.Random(0)

    def slip(match: re.Match[str]) -> str:
        word, at = match[0], chance.randrange(1, len(match[0]) - 1)
        if chance.random() > _MISSPELT_SHARE:
            return word
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        vowel = re.sub("(?<=.)[aeiou]", chance.choice("aeiou"), word, count=1)
        return chance.choice((swapped, vowel, f"{word[:at]}{word[at + 1 :]} "))

    short = [x for x in records if len(x.text.split()) <= _MOST_WORDS]
    for record in chance.sample(short, count):
        yield replace(record, text=_LONG_WORD.sub(slip, record.text))
