"""A question or one of the user's categories, as keys to look for and as vectors."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from .categories import Category
from .encoder import Encode, unit
from .foreign import glossed_name
from .naming import SMALL_WORDS, keys_in, keys_of, stems_of
from .terms import label_levels, label_words
from .thesaurus import ThesaurusEntry, read_thesaurus
from .words import tokens

_LAST_LEVEL = 0.55
_KEY_WORDS = 0.7
_KEY_WORD_SHARPNESS = 8
# "Login problems" is near enough to "login" to take its words, and "delivery driver" is not.
_LEAST_LIKENESS_TO_ENTRY = 0.7
_COMMON_NEIGHBOURS = 40


class Landmarks(NamedTuple):
    """Fixed vectors, against which a cosine is judged high or low."""

    common_topics: np.ndarray
    # What "great" and "never again" share, and what "the" and "it" do.
    verdict: np.ndarray
    filler: np.ndarray


@cache
def landmarks(encode: Encode) -> Landmarks:
    overall, *_ = entries = read_thesaurus()
    return Landmarks(
        encode([entry.names[0] for entry in entries]),
        unit(encode(overall.related).sum(0)),
        encode(SMALL_WORDS).mean(0),
    )


class Profile(NamedTuple):
    name: str
    stems: set[str]
    synonym_keys: set[str]
    # A cue is a thing that belongs to it, by its description or the thesaurus.
    cue_keys: set[str]
    # Of its name, of all that the user gave, and of that with the thesaurus's words.
    name_vector: np.ndarray
    own_vector: np.ndarray
    centre: np.ndarray
    # A row for the name, and for each synonym, cue and example.
    cue_vectors: np.ndarray
    example_vectors: np.ndarray
    # A name such as "room" is near many quads that are not about it. Examples make up for that.
    pull: float


def make_profile(
    category: Category, encode: Encode, thesaurus: Sequence[ThesaurusEntry]
) -> Profile:
    name = label_words(category.name)
    english, last = map(glossed_name, (name, "".join(label_levels(category.name)[-1:])))
    whole, last_level, description = encode([english, last, category.description])
    name_vector = unit(whole + _LAST_LEVEL * last_level)
    synonyms, related = _look_up(english, name_vector, encode, thesaurus)
    listed = [x for x in re.split(r"[,;:.()]|\b(?:and|or)\b", category.description) if tokens(x)]
    given, examples, known = map(encode, (listed, category.examples, synonyms + related))
    own = name_vector + description + unit(given.sum(0)) + examples.sum(0)
    own = own + _KEY_WORDS * sum(
        _key_words(encode(tokens(example) or [example]), unit(own - vector))
        for example, vector in zip(category.examples, examples, strict=True)
    )
    centre = unit(own + unit(known.sum(0)))
    nearest = np.sort(landmarks(encode).common_topics @ centre)[-_COMMON_NEIGHBOURS:]
    return Profile(
        name,
        stems_of(name),
        keys_of([english, *synonyms]),
        keys_of(listed + related),
        name_vector,
        unit(own),
        centre,
        np.vstack([name_vector, given, examples, known]),
        examples,
        nearest.mean() / (1 + len(examples)),
    )


def _look_up(
    name: str, vector: np.ndarray, encode: Encode, thesaurus: Sequence[ThesaurusEntry]
) -> tuple[list[str], list[str]]:
    """Its other names, and what belongs to it."""
    keys, inner_keys = keys_of([name]), keys_in(name)
    if same := [entry for entry in thesaurus if keys & keys_of(entry.names)]:
        return [x for entry in same for x in entry.names], [x for e in same for x in e.related]
    inner = [(x, entry) for entry in thesaurus for x in entry.names if inner_keys & keys_of([x])]
    likeness = encode([x for x, _ in inner]) @ vector
    if likeness.max(initial=0) < _LEAST_LIKENESS_TO_ENTRY:
        return [], []
    _, nearest = inner[likeness.argmax()]
    return [], nearest.names + nearest.related


def _key_words(words: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """An example's aspect is not marked: take its words that are most like the category."""
    return unit(np.exp(_KEY_WORD_SHARPNESS * words @ rest) @ words)
