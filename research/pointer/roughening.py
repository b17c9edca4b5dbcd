"""Labelled text made as careless as real reviews are: run together, clipped or misspelt."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import ne

from spacy_acos.corpus.record import Record, one_sentence
from spacy_acos.doc.char_quad import CharQuad, Range

_MARKS = re.compile(r"[.,!?;:…\n](?!\d)")
_MOST_WORDS, _MOST_JOINED_WORDS = 14, 64
_LONG_WORD = re.compile(r"[a-z]{4,}")
_IS = re.compile(r" (is|are|was|were|feels?) ((very|so|really|quite|a bit|a little) )?")
_POLES = ("positive", "negative")
_PLAIN_LETTERS = str.maketrans("ıłđ", "ild") | {
    code: ord(letter)
    for code in range(0xC0, 0x1F00)
    if (letter := unicodedata.normalize("NFD", chr(code))[0]).isascii()
}
_LEAST_ACCENTED = 0.04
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


def lists(records: Sequence[Record], count: int) -> Iterator[Record]:
    """Things of one domain, each with one word of opinion: "soft bed, slow lift"."""
    chance, by_sentiment = random.Random(0), defaultdict(list)
    for record in records:
        for quad in record.all_quads:
            if terms := _thing_and_adjective(quad, record.text):
                by_sentiment[quad.sentiment].append((*terms, quad))
    for _ in range(count):
        joint, is_adjective_first = chance.choice((", ", ", ", ",", " ")), chance.random() < 0.6
        text, quads = "", []
        for _ in range(chance.randint(2, 7)):
            # Each sentiment is as likely as the other, so that no item can be told from the rest.
            thing, adjective, quad = chance.choice(by_sentiment[chance.choice(_POLES)])
            ranges = list[Range]()
            for term in (adjective, thing) if is_adjective_first else (thing, adjective):
                text += " " if ranges else joint * bool(text)
                ranges.append((len(text), len(text := text + term)))
            opinion, aspect = ranges if is_adjective_first else ranges[::-1]
            quads.append(quad._replace(aspect=aspect, opinion=opinion))
        text += chance.choice((".", ""))
        yield replace(one_sentence("list", text, quads), domain=records[0].domain)


def _thing_and_adjective(quad: CharQuad, text: str) -> tuple[str, str] | None:
    if not (quad.aspect and quad.opinion and _IS.fullmatch(text, quad.aspect[1], quad.opinion[0])):
        return None
    thing, adjective = text[slice(*quad.aspect)], text[slice(*quad.opinion)]
    return (thing, adjective) if thing.count(" ") < 2 and adjective.isalpha() else None


def unaccented(records: Sequence[Record]) -> Iterator[Record]:
    """As they are typed on an English keyboard, where that changes much."""
    for record in records:
        text = record.text.translate(_PLAIN_LETTERS)
        if sum(map(ne, text, record.text)) >= _LEAST_ACCENTED * len(text):
            yield replace(record, text=text)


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
