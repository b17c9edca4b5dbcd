"""The signs that a statement is about a topic, by its words and by their vectors."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from .encoder import unit
from .foreign import encoder_for, glossed
from .naming import content_words, keys_in, keys_of, misspellings
from .profiles import Profile, landmarks
from .statements import Statement

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# By name. Each has a row for each statement and a column for each topic, or spreads to that shape.
Features = dict[str, np.ndarray]
_LEAST_TRANSLATION = 0.7
# The next batch, or the next question of a review, has mostly the same words. These take 30 MB.
_MOST_REMEMBERED = 20_000
_VECTORS: dict[tuple[str, bool], np.ndarray] = {}


def find_features(
    statements: Sequence[Statement], profiles: Sequence[Profile], is_foreign: bool
) -> Features:
    """The English encoder reads each distinct word, aspect and label once, and no sentence."""
    texts = [content_words(f"{x.clause} {x.aspect} {x.opinion}") for x in statements]
    words = sorted({word for text in texts for word in text})
    scores = _column([x.score for x in statements])
    found = _by_keys(statements, profiles, words)
    found |= _by_vectors(statements, profiles, texts, words, is_foreign)
    return {
        **found,
        **(_translated_cues(found, scores > 0) if is_foreign else {}),
        "has_aspect": _column([bool(x.aspect) for x in statements]),
        "has_opinion": _column([bool(x.opinion) for x in statements]),
        "has_label": _column([bool(x.label) for x in statements]),
        "quad_score": scores,
        "has_cues": np.array([bool(x.cue_keys) for x in profiles]),
        "has_examples": np.array([len(x.example_vectors) > 0 for x in profiles]),
        "pull": np.array([x.pull for x in profiles]),
    }


def _translated_cues(found: Features, is_quad: np.ndarray) -> Features:
    """No key joins two languages, so what is very near to a cue counts as that cue.

    Only in a quad: a language that the model cannot read is one that the encoder hardly knows.
    """
    is_near, cues = np.array(False), {}
    for place, cosine in (("aspect", "aspect"), ("terms", "subject"), ("clause", "word")):
        is_near = is_near | (is_quad & (found[f"{cosine}_to_cue"] > _LEAST_TRANSLATION))
        cues[f"cue_in_{place}"] = found[f"cue_in_{place}"] | is_near
    return cues | {"cue_in_sentence": found["cue_in_sentence"] | is_near}


def _column(values: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.asarray(values)[:, None]


def _by_keys(
    statements: Sequence[Statement], profiles: Sequence[Profile], words: Sequence[str]
) -> Features:
    @cache
    def keys(text: str, is_foreign: bool) -> set[str]:
        return keys_in(text) | keys_in(glossed(text)) if is_foreign else keys_in(text)

    def counter(*fields: str) -> Callable[[list[set[str]]], np.ndarray]:
        found = [
            set().union(*(keys(getattr(x, field), x.is_foreign) for field in fields))
            for x in statements
        ]
        return lambda wanted: np.array([[len(row & x) for x in wanted] for row in found])

    aspect, terms = counter("aspect"), counter("aspect", "opinion")
    clause, label = counter("aspect", "opinion", "clause"), counter("label")
    names = [keys_of([x.name, *misspellings(x.name, words)]) for x in profiles]
    synonyms = [name | x.synonym_keys for name, x in zip(names, profiles, strict=True)]
    cues = [x.cue_keys for x in profiles]
    return {
        "name_in_terms": terms(names) > 0,
        "name_in_clause": clause(names) > 0,
        "synonym_in_aspect": aspect(synonyms) > 0,
        "synonym_in_clause": clause(synonyms) > 0,
        "synonym_in_label": label(synonyms) > 0,
        "cue_in_aspect": aspect(cues) > 0,
        "cue_in_terms": terms(cues) > 0,
        "cue_in_clause": clause(cues) > 0,
        "cue_in_sentence": counter("sentence")(cues) > 0,
        "cue_in_label": label(cues) > 0,
        "share_of_name": clause([x.stems for x in profiles])
        / [len(x.stems) or 1 for x in profiles],
    }


def _by_vectors(
    statements: Sequence[Statement],
    profiles: Sequence[Profile],
    texts: list[list[str]],
    words: Sequence[str],
    is_foreign: bool,
) -> Features:
    encode = encoder_for(is_foreign)
    common_topics, verdict, filler = landmarks(encode)
    names, own, centres = (
        np.stack([getattr(x, field) for x in profiles], axis=1)
        for field in ("name_vector", "own_vector", "centre")
    )

    def nearest(vectors: np.ndarray, field: str = "cue_vectors") -> np.ndarray:
        cosines = [(vectors @ getattr(x, field).T).max(1, initial=0) for x in profiles]
        return np.stack(cosines, axis=1)

    phrases = [*words, *(x.aspect for x in statements), *(x.label for x in statements)]
    word_vectors, aspect, label = np.split(
        _remembered(phrases, is_foreign), [len(words), len(words) + len(statements)]
    )
    in_clause = _counts(texts, words)
    in_terms = _counts([content_words(x.terms) for x in statements], words)
    distinctive = word_vectors - filler
    clause = unit(in_clause @ distinctive)
    # The multilingual encoder is weak on single words.
    terms = encode([x.terms for x in statements]) if is_foreign else unit(in_terms @ distinctive)
    opinion = unit(_counts([content_words(x.opinion) for x in statements], words) @ distinctive)
    subject = unit(terms + aspect / 2)
    return {
        "aspect_to_own": aspect @ own,
        "aspect_to_cue": nearest(aspect),
        "opinion_to_centre": opinion @ centres,
        "terms_to_name": terms @ names,
        "terms_to_own": terms @ own,
        "terms_to_centre": terms @ centres,
        "subject_to_cue": nearest(subject),
        "subject_to_example": nearest(subject, "example_vectors"),
        "clause_to_centre": clause @ centres,
        "word_to_name": _best_word(in_clause, word_vectors @ names),
        "word_to_cue": _best_word(in_clause, nearest(word_vectors)),
        "label_to_centre": label @ centres,
        "label_to_cue": nearest(label),
        # What is nearer to another common topic is less likely to be about this one.
        "subject_to_rival": _column((subject @ common_topics.T).max(1)),
        "label_to_rival": _column((label @ common_topics.T).max(1)),
        # "Great phone" is about no part of the phone, though it is near "phone cases".
        "subject_to_verdict": _column(subject @ verdict),
        "label_to_verdict": _column(label @ verdict),
        "centre_to_verdict": verdict @ centres,
    }


def _remembered(phrases: Sequence[str], is_foreign: bool) -> np.ndarray:
    known = {x: vector for x in phrases if (vector := _VECTORS.get((x, is_foreign))) is not None}
    new = sorted(set(phrases) - known.keys())
    known.update(zip(new, encoder_for(is_foreign)(new), strict=True))
    if len(_VECTORS) + len(new) > _MOST_REMEMBERED:
        _VECTORS.clear()
    _VECTORS.update(((x, is_foreign), known[x].copy()) for x in new[:_MOST_REMEMBERED])
    return np.stack([known[x] for x in phrases])


def _counts(texts: list[list[str]], words: Sequence[str]) -> "csr_array":
    """A row for each text, and a column for each of the words."""
    # Every `spacy.blank` imports this module, and must not wait for scipy.
    from scipy.sparse import csr_array

    columns = {word: column for column, word in enumerate(words)}
    found = [columns[word] for text in texts for word in text]
    starts = np.cumsum([0, *map(len, texts)])
    return csr_array((np.ones(len(found), np.float32), found, starts), (len(texts), len(words)))


def _best_word(counts: "csr_array", cosines: np.ndarray) -> np.ndarray:
    rows = np.split(cosines[counts.indices], counts.indptr[1:-1])
    return np.stack([row.max(0, initial=0) for row in rows])
