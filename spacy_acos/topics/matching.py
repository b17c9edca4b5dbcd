"""Which category is nearest to a quad, and how well it fits. No weight is from a test split."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .background import KINDS, OVERALL, guess_kinds, nearness_to_aspects
from .categories import Category
from .encoder import Encode, unit
from .people import STAFF, find_people
from .profiles import Profile, make_profiles
from .terms import QuadDict, Terms, label_words, model_category

_FIT_SLOPE = 4


class _Evidence(NamedTuple):
    """Each has a row for each quad and a column for each category."""

    # Cosines of the category's centre with both terms, each term, and the model's category.
    phrase: np.ndarray
    subject: np.ndarray
    opinion: np.ndarray
    label: np.ndarray
    nearest_cue: np.ndarray
    same_kind: np.ndarray
    # "Great phone" is about no part of the phone, though it is near "phone cases".
    both_overall: np.ndarray
    pull: np.ndarray


class _Weights(NamedTuple):
    # In the order of `_Evidence`.
    evidence: tuple[float, ...]
    # Added to the fit: always, and for each factor of e by which the list is longer than ten.
    bias: float
    length: float


# A name, a description and an example are near a quad in different ways.
_FOR_NAMES = _Weights((1, 0.5, 0.8, 0.2, 0.8, 0.25, 0.9, -0.7), bias=-0.048, length=-0.01)
_FOR_DESCRIPTIONS = _Weights((1, 0.1, 0.4, 0.1, 0.6, 0.3, 0.6, -0.4), bias=0.08, length=0.11)
_FOR_EXAMPLES = _Weights((1, 0.7, 0.6, 0.1, 1.5, 0.1, 1.7, -0.3), bias=-0.35, length=-0.01)
# For names or descriptions, where the model has given the quad's kind.
_WITH_KIND = (1, 0.15, 0.3, 0.2, 0.75, 0.7, 0.45, -0.25)


class Matcher:
    def __init__(self, categories: Sequence[Category], encode: Encode) -> None:
        self._encode = encode
        self._profiles = make_profiles(categories, encode)
        self._weights = _weights_for(categories)
        self._length = np.log(len(categories) / 10)
        centres = np.stack([profile.centre for profile in self._profiles])
        # Each category's mean cosine with the others.
        self._crowding = (centres @ centres.sum(0) - 1) / max(len(centres) - 1, 1)

    def match(self, quads: Sequence[QuadDict]) -> tuple[np.ndarray, np.ndarray]:
        """For each quad, the index of the nearest category and its fit from 0 to 1."""
        terms, labels = [Terms.of(q) for q in quads], [model_category(q) for q in quads]
        served = [row for row, label in enumerate(labels) if label == "SERVICE"]
        people = find_people((terms[row].aspect for row in served), self._encode)
        for row in served:
            if terms[row].aspect in people:
                terms[row] = terms[row]._replace(aspect=STAFF)
        texts = [
            *(term.phrase for term in terms),
            *(term.subject for term in terms),
            *(term.opinion or term.aspect for term in terms),
            *map(label_words, labels),
        ]
        phrase, subject, opinion, label = np.split(self._encode(texts), 4)
        kinds = _kinds(subject, phrase, labels)
        evidence = _evidence(self._profiles, kinds, phrase, subject, opinion, label)
        has_kind = np.array([name in KINDS for name in labels])
        nearest, log_odds = np.where(
            has_kind, self._by_kind(evidence, kinds), self._by_terms(evidence, phrase)
        )
        return nearest.astype(int), 1 / (1 + np.exp(-log_odds))

    def _by_kind(self, evidence: _Evidence, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For quads of the `general` domain. A logistic regression gave the weights of the fit."""
        weights = self._weights.evidence if self._weights is _FOR_EXAMPLES else _WITH_KIND
        nearest = np.tensordot(weights, evidence, 1).argmax(1)
        chosen = _of_choice(evidence, nearest)
        return nearest, (
            0.7 * chosen.phrase
            + 1.8 * chosen.label
            + 5.2 * chosen.nearest_cue
            + 5.8 * chosen.same_kind
            + 4.0 * chosen.both_overall
            - 4.1 * chosen.pull
            - 2.2 * kinds[:, OVERALL]
            # A longer list leaves less out.
            + 0.7 * self._length
            - 3.6
        )

    def _by_terms(self, evidence: _Evidence, phrase: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For other quads, whose kind is only a guess."""
        scores = np.tensordot(self._weights.evidence, evidence, 1)
        nearest, best = scores.argmax(1), scores.max(1)
        chosen = _of_choice(evidence, nearest)
        # A quad of a missing category is about as near to several that are there.
        runner_up = np.sort(scores)[:, -2] if len(self._profiles) > 1 else best / 2
        return nearest, _FIT_SLOPE * (
            best
            - 0.55 * runner_up
            + 0.62 * self._crowding[nearest]
            # Everyday words are near to any category.
            - 0.98 * nearness_to_aspects(phrase)
            + 0.24 * chosen.label
            - 0.22 * chosen.same_kind
            + 0.10 * chosen.both_overall
            - 0.04 * chosen.pull
            + self._weights.length * self._length
            + self._weights.bias
        )


def _of_choice(evidence: _Evidence, columns: np.ndarray) -> _Evidence:
    return _Evidence(*(array[np.arange(len(columns)), columns] for array in evidence))


def _weights_for(categories: Sequence[Category]) -> _Weights:
    half = len(categories) / 2
    if sum(bool(category.examples) for category in categories) > half:
        return _FOR_EXAMPLES
    explained = sum(bool(category.description or category.examples) for category in categories)
    return _FOR_DESCRIPTIONS if explained > half else _FOR_NAMES


def _kinds(subject: np.ndarray, phrase: np.ndarray, labels: Sequence[str | None]) -> np.ndarray:
    """The model read the whole sentence, so its word counts as much as a guess from the terms."""
    kinds = guess_kinds(subject, phrase)
    for row, label in enumerate(labels):
        if label in KINDS:
            kinds[row] /= 2
            kinds[row, KINDS.index(label)] += 0.5
    return kinds


def _evidence(
    profiles: Sequence[Profile],
    kinds: np.ndarray,
    phrase: np.ndarray,
    subject: np.ndarray,
    opinion: np.ndarray,
    label: np.ndarray,
) -> _Evidence:
    centres = np.stack([profile.centre for profile in profiles], axis=1)
    usual_kinds = np.stack([profile.kinds for profile in profiles], axis=1)
    whole = unit(phrase + subject / 2)
    return _Evidence(
        phrase=phrase @ centres,
        subject=subject @ centres,
        opinion=opinion @ centres,
        label=label @ centres,
        nearest_cue=np.stack([(whole @ profile.cues.T).max(1) for profile in profiles], axis=1),
        same_kind=np.sqrt(kinds) @ np.sqrt(usual_kinds),
        both_overall=np.outer(kinds[:, OVERALL], usual_kinds[OVERALL]),
        pull=np.tile([profile.pull for profile in profiles], (len(kinds), 1)),
    )
