"""Each of the user's categories as vectors."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .background import KINDS, guess_kinds, nearness_to_quads
from .categories import Category
from .encoder import Encode, unit
from .terms import label_levels, label_words

_LAST_LEVEL = 0.55
_KEY_WORDS = 0.7
_KEY_WORD_SHARPNESS = 8
_KIND_SHARPNESS = 15


class Profile(NamedTuple):
    centre: np.ndarray
    # A row for the name, each thing that the description lists, and each example.
    cues: np.ndarray
    # The chance of each kind of opinion in this category.
    kinds: np.ndarray
    # A name such as "room" is near many quads that are not about it. Examples make up for that.
    pull: float


def make_profiles(categories: Sequence[Category], encode: Encode) -> list[Profile]:
    texts = [_texts(category) for category in categories]
    distinct = list({text: None for groups in texts for group in groups for text in group})
    vectors, rows = encode(distinct), {text: row for row, text in enumerate(distinct)}
    kind_names = encode(KINDS)
    return [
        _profile(kind_names, *(vectors[[rows[text] for text in group]] for group in groups))
        for groups in texts
    ]


def _texts(category: Category) -> list[list[str]]:
    """In the order of `_profile`'s arguments."""
    last_level = "".join(label_levels(category.name)[-1:])
    listed = re.split(r"[,;:.()]|\b(?:and|or)\b", category.description)
    return [
        [label_words(category.name), last_level, category.description],
        [part for part in listed if part.strip()],
        list(category.examples),
        *(re.findall(r"\w[\w']+", example) or [example] for example in category.examples),
    ]


def _profile(
    kind_names: np.ndarray,
    heading: np.ndarray,
    listed: np.ndarray,
    examples: np.ndarray,
    *example_words: np.ndarray,
) -> Profile:
    whole_name, last_level, description = heading
    name = unit(whole_name + _LAST_LEVEL * last_level)
    total = name + description + unit(listed.sum(0)) + examples.sum(0)
    key_words = [
        _key_words(words, unit(total - example))
        for example, words in zip(examples, example_words, strict=True)
    ]
    centre = unit(total + _KEY_WORDS * sum(key_words))[None]
    cues = np.vstack([name, listed, examples])
    # "Usability" is not what a reviewer would write, but it is much like the name of a kind.
    alike = np.exp(_KIND_SHARPNESS * kind_names @ centre[0])
    guesses = [guess_kinds(cues, cues).mean(0), guess_kinds(centre, centre)[0], alike / alike.sum()]
    kinds = np.mean(guesses, axis=0)
    return Profile(centre[0], cues, kinds, nearness_to_quads(centre)[0] / (1 + len(examples)))


def _key_words(words: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """An example's aspect is not marked: take its words that are most like the category."""
    return unit(np.exp(_KEY_WORD_SHARPNESS * words @ rest) @ words)
