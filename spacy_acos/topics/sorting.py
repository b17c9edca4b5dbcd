"""Gives each quad its topic. That depends on the quad and the list of topics, and on no other quad.

A quad goes by its aspect, then by a topic's word in its opinion, and last by its category.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import compress

from .encoder import encode, plain
from .foreign import encode_foreign, glossed
from .kinds import KINDS, guess_kinds
from .likeness import Phrase
from .nouns import Nouns, head_of
from .terms import QuadDict, QuadWords, is_foreign, label_levels, model_category
from .topic_file import Topic
from .vocabulary import CATEGORY_WORDS
from .words import noun_key

# The model's category is often wrong. The chance that the words alone give the same kind, plus the
# quad's score times a weight, must come to this.
_LEAST_SUPPORT, _SCORE_WEIGHT = 0.95, 0.5
# Where the category says nothing, or as little as QUALITY does.
_LEAST_SUPPORT_ALONE = 0.75
# Only English words give a kind, so in other languages the score alone must come to this.
_LEAST_FOREIGN_SCORE = 0.6
# Below this score a quad counts only for a topic that its aspect names, and makes no new one.
_SURE = 0.4
# What the bundled schemes call the thing that is reviewed.
_WHOLES = ("restaurant", "laptop", "hotel", "book", "clothing", "course", "amazon", "polarity")
# Their broadest labels, and the kinds of opinion that each holds.
_BROAD = {
    "service": ("SERVICE", "WAITING", "DELIVERY", "BILLING"),
    "ambience": ("COMFORT", "DESIGN", "CLEANLINESS", "LOCATION", "OVERALL"),
    "price": ("PRICE", "BILLING"),
}
# As names, these are too loose to take in a thing that has a name of its own.
_LOOSE = ("QUALITY", "FEATURES", "DESIGN", "COMFORT", "SAFETY", "PERFORMANCE", "SERVICE", "WAITING")
# A person's name is more like the first of these than like the second.
_FIRST_NAMES = ("john", "maria", "ahmed", "priya", "emma", "wei")
_SERVICE_WORDS = ("service", "staff", "support", "company", "advice", "waiter")
_SENSES = {word: sense for sense, words in CATEGORY_WORDS.items() for word in noun_key(words)}
_CHUNK = 5000

_levels = cache(label_levels)


def is_sure(quad: QuadDict) -> bool:
    """A quad with no score was labelled by hand."""
    return quad.get("score") is None or quad["score"] >= _SURE


def is_service(quad: QuadDict) -> bool:
    return (model_category(quad) or "").startswith("SERVICE")


def is_overall(quad: QuadDict) -> bool:
    entity, _, attribute = (model_category(quad) or "").lower().partition("#")
    return entity == "overall" or (attribute == "general" and entity in _WHOLES)


def written_aspect(quad: QuadDict) -> str:
    """Where it is implicit, what it refers to."""
    return quad.get("aspect") or quad.get("referent") or ""


def aspect_of(quad: QuadDict) -> Phrase:
    text = plain(written_aspect(quad))
    aspect = Phrase(text, bool(text) and is_foreign(quad))
    labels, word = sense_of(aspect)
    is_meant = set(labels.split()) & set((model_category(quad) or "").split("#"))
    return Phrase(word) if is_meant else aspect


@lru_cache(maxsize=2**16)
def sense_of(aspect: Phrase) -> tuple[str, str]:
    """The categories in which its noun means a topic, and that topic's word."""
    words = (
        noun_key(aspect.text)
        if aspect.is_foreign
        else noun_key(head_of(aspect).text or aspect.text)[-1:]
    )
    return next((_SENSES[word] for word in words if word in _SENSES), ("", ""))


def name_staff(quads: Sequence[QuadDict]) -> list[bool]:
    """Whether each is about the service, and has a person's name as its aspect."""
    served = [aspect_of(quad) if is_service(quad) else None for quad in quads]
    people: set[Phrase] = set()
    for side, reader in ((False, encode), (True, encode_foreign)):
        if distinct := [a for a in dict.fromkeys(served) if a and a.text and a.is_foreign == side]:
            leaning = reader(_FIRST_NAMES).mean(0) - reader(_SERVICE_WORDS).mean(0)
            people |= set(compress(distinct, reader([a.text for a in distinct]) @ leaning > 0))
    return [aspect in people for aspect in served]


def sort_quads(quads: Sequence[QuadDict], nouns: Nouns) -> list[Topic | None]:
    """For each of `quads`, one of the topics in `nouns`, or None where it is in doubt."""
    aspects = [aspect_of(quad) for quad in quads]
    named = _named(list(dict.fromkeys(aspects)), nouns)
    topics = [named[aspect] for aspect in aspects]
    unnamed = [row for row, topic in enumerate(topics) if not topic and is_sure(quads[row])]
    for row in compress(unnamed, name_staff([quads[row] for row in unnamed])):
        topics[row] = nouns.exact("staff")
    doubtful = []
    for row, (quad, aspect, topic) in enumerate(zip(quads, aspects, topics, strict=True)):
        if topic and topic is not nouns.overall:
            continue
        is_whole = bool(topic) or not head_of(aspect).text
        topics[row] = nouns.overall if is_whole and is_overall(quad) else None
        if is_sure(quad):
            words = (quad.get("opinion") or "") if is_whole else aspect.text
            if mentioned := nouns.mentioned(glossed(words) if is_foreign(quad) else words):
                topics[row] = mentioned
            elif not is_overall(quad) and (is_whole or model_category(quad) not in _LOOSE):
                doubtful.append(row)
    for start in range(0, len(doubtful), _CHUNK):
        rows = doubtful[start : start + _CHUNK]
        for row, chances in zip(rows, _kinds([quads[row] for row in rows]), strict=True):
            topic = nouns.exact(_home(quads[row], chances))
            topics[row] = None if topic is nouns.overall else topic
    return topics


def _named(aspects: list[Phrase], nouns: Nouns) -> dict[Phrase, Topic | None]:
    named = {aspect: nouns.exact(nouns.listed_word(aspect) or "") for aspect in aspects}
    heads = {aspect: head_of(aspect) for aspect, topic in named.items() if not topic}
    distinct = [
        head for head in dict.fromkeys(heads.values()) if head.text and not sense_of(head)[0]
    ]
    nearest = dict(zip(distinct, nouns.nearest(distinct), strict=True))
    return named | {aspect: nearest.get(head) for aspect, head in heads.items()}


def _kinds(quads: Sequence[QuadDict]) -> list[dict[str, float]]:
    """The chance of each kind of opinion, by the words alone."""
    terms = [QuadWords.of(quad) for quad in quads]
    vectors = encode([*(term.subject for term in terms), *(term.phrase for term in terms)])
    chances = guess_kinds(vectors[: len(terms)], vectors[len(terms) :])
    return [dict(zip(KINDS, row, strict=True)) for row in chances]


def _home(quad: QuadDict, chances: dict[str, float]) -> str:
    """The word whose topic takes an opinion such as "charged twice". Empty where none is sure."""
    label = model_category(quad) or ""
    levels = _levels(label) or [_WHOLES[0]]
    word = "price" if levels[-1].startswith("price") else levels[0]
    score = quad.get("score")
    if is_foreign(quad):
        is_plain = word not in _WHOLES and label != "QUALITY"
        return word if is_plain and (score is None or score >= _LEAST_FOREIGN_SCORE) else ""
    if word in _WHOLES:
        kind = max(chances, key=chances.__getitem__)
        return kind if chances[kind] >= _LEAST_SUPPORT_ALONE else ""
    if score is None:
        return word
    # A narrow label, such as FOOD#QUALITY, is seldom wrong in the thing that it names.
    kinds = (label,) if label in KINDS else _BROAD.get(word, KINDS)
    least = _LEAST_SUPPORT_ALONE if label == "QUALITY" else _LEAST_SUPPORT - score * _SCORE_WEIGHT
    return word if sum(map(chances.__getitem__, kinds)) >= least else ""
