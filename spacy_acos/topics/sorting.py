"""Gives each quad its topic. That depends on the quad and the list of topics, and on no other quad.

A quad goes by its aspect, then by a topic's word in its opinion, and last by its category.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from .background import KINDS, guess_kinds
from .encoder import encode, plain
from .foreign import encode_as_english, glossed
from .likeness import Phrase
from .nouns import Nouns, head_of
from .people import STAFF, find_people
from .terms import QuadDict, Terms, is_foreign, label_levels, model_category
from .topic_file import Topic
from .vocabulary import CATEGORY_WORDS
from .words import noun_key

# The model's category is often wrong. The chance that the words alone give the same kind, plus the
# quad's score times a weight, must come to this. Words say less through the multilingual encoder.
_LEAST_SUPPORT, _SCORE_WEIGHT, _FOREIGN_SCORE_WEIGHT = 0.95, 0.5, 1.35
# Where the category says nothing, or as little as QUALITY does.
_LEAST_SUPPORT_ALONE = 0.75
# Below this score a name may be a character's or a brand's, so the words must show the service.
_LEAST_PERSON_SCORE = 0.4
# What the bundled schemes call the thing that is reviewed.
_WHOLES = ("restaurant", "laptop", "hotel", "book", "clothing", "course", "amazon", "polarity")
# Their broadest labels, and the kinds of opinion that each holds.
_BROAD = {
    "service": ("SERVICE", "WAITING", "DELIVERY", "BILLING"),
    "ambience": ("COMFORT", "DESIGN", "CLEANLINESS", "LOCATION", "OVERALL"),
    "price": ("PRICE", "BILLING"),
}
# As names, these are too loose to take in a thing that has a name of its own.
_LOOSE = ("QUALITY", "FEATURES", "COMFORT", "SAFETY", "PERFORMANCE", "WAITING")
_MEANINGS = {
    (label, word): topic
    for (label, topic), words in CATEGORY_WORDS.items()
    for word in words.split()
}
_LABELS = tuple(dict.fromkeys(label for label, _ in CATEGORY_WORDS))
_CHUNK = 5000

_levels = cache(label_levels)


def is_service(quad: QuadDict) -> bool:
    return (model_category(quad) or "").startswith("SERVICE")


def is_overall(quad: QuadDict) -> bool:
    entity, _, attribute = (model_category(quad) or "").lower().partition("#")
    return entity == "overall" or (attribute == "general" and entity in _WHOLES)


def aspect_of(quad: QuadDict) -> Phrase:
    aspect = plain(quad.get("aspect") or quad.get("referent"))
    for label in _LABELS:
        if aspect and label in (model_category(quad) or ""):
            head = "".join(noun_key(head_of(Phrase(aspect)).text or aspect)[-1:])
            if word := _MEANINGS.get((label, head)):
                return Phrase(word)
    return Phrase(aspect, bool(aspect) and is_foreign(quad))


def people_among(quads: Sequence[QuadDict]) -> set[Phrase]:
    served = {aspect_of(quad) for quad in quads if is_service(quad)}
    return {
        Phrase(text, side)
        for side, reader in ((False, encode), (True, encode_as_english))
        for text in find_people(sorted(n.text for n in served if n.is_foreign == side), reader)
    }


def sort_quads(quads: Sequence[QuadDict], nouns: Nouns) -> list[Topic | None]:
    aspects = [aspect_of(quad) for quad in quads]
    named = _named(list(dict.fromkeys(aspects)), nouns)
    people = people_among(
        [q for q, aspect in zip(quads, aspects, strict=True) if not named[aspect]]
    )
    is_person = [a in people and is_service(q) for q, a in zip(quads, aspects, strict=True)]
    topics: list[Topic | None] = []
    doubtful = []
    for row, (quad, aspect) in enumerate(zip(quads, aspects, strict=True)):
        is_sure = (quad.get("score") or 1) >= _LEAST_PERSON_SCORE
        topic = nouns.exact(STAFF) if is_person[row] and is_sure else named[aspect]
        if not topic or topic is nouns.overall:
            is_whole = bool(topic) or not head_of(aspect).text
            words = (quad.get("opinion") or "") if is_whole else aspect.text
            topic = nouns.mentioned(glossed(words) if is_foreign(quad) else words)
            if not topic and is_overall(quad):
                topic = nouns.overall if is_whole else None
            elif not topic and (is_whole or model_category(quad) not in _LOOSE):
                doubtful.append(row)
        topics.append(topic)
    for start in range(0, len(doubtful), _CHUNK):
        rows = doubtful[start : start + _CHUNK]
        for row, chances in zip(rows, _kinds([quads[row] for row in rows]), strict=True):
            word = _home(quads[row], dict(zip(KINDS, chances, strict=True)))
            topic = nouns.exact(STAFF if word and is_person[row] else word)
            topics[row] = None if topic is nouns.overall else topic
    return topics


def _named(aspects: list[Phrase], nouns: Nouns) -> dict[Phrase, Topic | None]:
    named = {aspect: nouns.exact(nouns.listed_word(aspect) or "") for aspect in aspects}
    heads = {aspect: head_of(aspect) for aspect, topic in named.items() if not topic}
    distinct = [head for head in dict.fromkeys(heads.values()) if head.text]
    nearest = dict(zip(distinct, nouns.nearest(distinct), strict=True))
    return named | {aspect: nearest.get(head) for aspect, head in heads.items()}


def _kinds(quads: Sequence[QuadDict]) -> np.ndarray:
    foreign = np.array([is_foreign(quad) for quad in quads])
    chances = np.zeros((len(quads), len(KINDS)))
    for side in set(foreign):
        terms = [Terms.of(quad) for quad, at in zip(quads, foreign, strict=True) if at == side]
        texts = [*(term.subject for term in terms), *(term.phrase for term in terms)]
        vectors = (encode_as_english if side else encode)(texts)
        chances[foreign == side] = guess_kinds(*np.split(vectors, 2))
    return chances


def _home(quad: QuadDict, chances: dict[str, float]) -> str:
    """The word whose topic takes an opinion such as "charged twice". Empty where none is sure."""
    label = model_category(quad) or ""
    levels = _levels(label) or [_WHOLES[0]]
    word = "price" if levels[-1].startswith("price") else levels[0]
    if word in _WHOLES:
        kind = max(chances, key=chances.__getitem__)
        return kind if chances[kind] >= _LEAST_SUPPORT_ALONE else ""
    # A narrow label, such as FOOD#QUALITY, is seldom wrong in the thing that it names.
    kinds = (label,) if label in KINDS else _BROAD.get(word, KINDS)
    # A quad with no score was labelled by hand.
    if (score := quad.get("score")) is None:
        return word
    least = _LEAST_SUPPORT - score * (_FOREIGN_SCORE_WEIGHT if is_foreign(quad) else _SCORE_WEIGHT)
    if label == "QUALITY":
        least = max(least, _LEAST_SUPPORT_ALONE)
    return word if sum(map(chances.__getitem__, kinds)) >= least else ""
