"""How well a statement fits a topic. Questions and the user's categories both go through this."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .categories import Category
from .encoder import read_arrays
from .features import Features, find_features
from .foreign import encoder_for
from .profiles import Profile, make_profile
from .statements import Statement
from .thesaurus import ThesaurusEntry, read_thesaurus

# `python -m research.matching` fits them.
WEIGHTS_FILE = Path(__file__).with_name("matching.npz")
# In log odds. A name in the clause says more than one in the model's category.
_LEAST_IF_NAMED, _LEAST_IF_LABELLED = 2.0, -0.25
# In another language the words say less, so the model's category is enough.
_LEAST_IF_FOREIGN_AND_LABELLED = 0.25
# How plainly a statement names a topic. An aspect such as "waiter" is known to belong to "staff".
UNNAMED, IN_CLAUSE, BY_ASPECT, IN_TERMS = range(4)
# Bounds the memory.
_CHUNK = 20_000


class Fits(NamedTuple):
    """Each has a row for each statement and a column for each topic."""

    log_odds: np.ndarray
    naming: np.ndarray
    # Of the words in the topic's name, the share that the clause has.
    share_of_name: np.ndarray


class Matcher:
    """A fit depends on its statement and its topic alone."""

    def __init__(
        self, topics: Sequence[Category], thesaurus: Sequence[ThesaurusEntry] | None = None
    ) -> None:
        self._topics = topics
        self._thesaurus = read_thesaurus() if thesaurus is None else thesaurus
        self._profiles: dict[bool, list[Profile]] = {}

    def features(self, statements: Sequence[Statement], is_foreign: bool = False) -> Features:
        if is_foreign not in self._profiles:
            encode = encoder_for(is_foreign)
            profiles = [make_profile(topic, encode, self._thesaurus) for topic in self._topics]
            self._profiles[is_foreign] = profiles
        return find_features(statements, self._profiles[is_foreign], is_foreign)

    def match(self, statements: Sequence[Statement], is_foreign: bool = False) -> Fits:
        """`is_foreign` says that the topics are not English."""
        fits = np.zeros((len(Fits._fields), len(statements), len(self._topics)))
        for side in (False, True):
            rows = [row for row, x in enumerate(statements) if (is_foreign or x.is_foreign) == side]
            for start in range(0, len(rows), _CHUNK):
                chunk = rows[start : start + _CHUNK]
                fits[:, chunk] = weigh(
                    self.features([statements[row] for row in chunk], side), side
                )
        return Fits(*fits)


def chance_of(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2


def as_inputs(features: Features, names: Sequence[str]) -> np.ndarray:
    arrays = np.broadcast_arrays(*(features[name] for name in names))
    return np.stack(arrays, axis=-1, dtype=np.float32)


def weigh(features: Features, is_foreign: bool = False) -> Fits:
    """A network with one small hidden layer guesses, and a name that is there overrules it."""
    fitted = read_arrays(WEIGHTS_FILE)
    inputs = as_inputs(features, fitted["features"].tolist())
    hidden = np.tanh(inputs @ fitted["hidden"] + fitted["hidden_bias"])
    guess = inputs @ fitted["direct"] + hidden @ fitted["output"] + fitted["bias"]
    least = _LEAST_IF_FOREIGN_AND_LABELLED if is_foreign else _LEAST_IF_LABELLED
    guess = np.where(features["synonym_in_label"], guess.clip(least), guess)
    log_odds = np.where(features["synonym_in_clause"], guess.clip(_LEAST_IF_NAMED), guess)
    is_known = features["synonym_in_aspect"] | (
        features["cue_in_aspect"] & (guess > _LEAST_IF_NAMED)
    )
    signs = [features["name_in_terms"], is_known, features["name_in_clause"]]
    naming = np.select(signs, [IN_TERMS, BY_ASPECT, IN_CLAUSE], UNNAMED)
    return Fits(log_odds, naming, features["share_of_name"])
