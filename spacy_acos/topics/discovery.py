"""Topics for the things that several reviews name, and that no topic has a word for yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from .likeness import Phrase
from .nouns import Key, Nouns, core_of, head_of
from .points import is_judgement
from .sorting import aspect_of, is_overall, is_service, people_among, sort_quads
from .terms import QuadDict, is_foreign
from .topic_file import Topic
from .vocabulary import FIELD_WORDS, FILLERS
from .words import noun_key, tokens, without_accents

# The share of overall verdicts that shows a noun to be the product itself.
_PRODUCT_SHARE = 0.25
# With a share below this, in so many uses, it is plainly not.
_PART_SHARE, _PLAIN_USES = 0.12, 15
# The share of a noun's uses at which a phrase, such as "dance floor", takes its place.
_PHRASE_SHARE = 0.6
# Comparing takes memory by the square. Rarer nouns can still join a topic.
_MOST_COMPARED = 3000
# A field shows in a word that is this many times as common as the usual one, and in this share.
_FAR_MORE, _FIELD_SHARE = 3, 0.005


class Sorted(NamedTuple):
    nouns: Nouns
    # For each quad.
    topics: list[Topic | None]
    # What the user's list lacks.
    entries: list[Topic]


def find_topics(
    quads: Sequence[QuadDict], reviews: Sequence[int], listed: Sequence[Topic] = ()
) -> Sorted:
    """`reviews` says which review each quad is from. A new topic needs several."""
    nouns = Nouns(listed)
    aspects = [aspect_of(quad) for quad in quads]
    known = {entry.name.casefold() for entry in listed}
    added: dict[Topic, list[str]] = defaultdict(list)
    for word, topic in chain(
        _merge(aspects, nouns, known), _discover(quads, aspects, reviews, nouns)
    ):
        added[topic].append(word)
    topics = sort_quads(quads, nouns)
    sizes = Counter(topic for topic, _ in dict.fromkeys(zip(topics, reviews, strict=True)) if topic)
    kept = {t for t, size in sizes.items() if size > 1 or t.name.casefold() in known or t in added}
    words = {topic: [*topic.words] for topic in kept if topic.name.casefold() not in known}
    for word in filter(None, map(nouns.listed_word, dict.fromkeys(aspects))):
        if (owner := nouns.exact(word)) and owner in words:
            words[owner].append(word)
    for topic, found in added.items():
        if topic in kept:
            words.setdefault(topic, []).extend(found)
    ranked = sorted(words, key=lambda topic: (-sizes[topic], topic.name))
    entries = [Topic(topic.name, list(dict.fromkeys(words[topic]))) for topic in ranked]
    return Sorted(nouns, [topic if topic in kept else None for topic in topics], entries)


def _merge(aspects: list[Phrase], nouns: Nouns, known: set[str]) -> Iterator[tuple[str, Topic]]:
    """Common topics that are one in this field. Those that the user has seen stay as they are."""
    named: Counter[Topic | None] = Counter()
    for aspect, count in Counter(aspects).items():
        named[nouns.exact(nouns.listed_word(aspect) or "")] += count
    for (sign, usual), merges in FIELD_WORDS.items():
        least = max(_FAR_MORE * (1 + named[nouns.exact(usual)]), _FIELD_SHARE * len(aspects))
        if named[nouns.exact(sign)] < least:
            continue
        for word, other in merges.items():
            source, target = nouns.exact(word), nouns.exact(other)
            if target and not (source and source.name.casefold() in known):
                nouns.merge(word, target)
                yield word, target


def _discover(
    quads: Sequence[QuadDict], aspects: list[Phrase], reviews: Sequence[int], nouns: Nouns
) -> Iterator[tuple[str, Topic]]:
    """The words that are added to `nouns`, with their topics."""
    candidates = _candidates(quads, aspects, nouns)
    nearest = nouns.nearest([noun for noun, _ in candidates])
    candidates = [pair for pair, topic in zip(candidates, nearest, strict=True) if not topic]
    # A listed word is not marked as foreign, so an English word finds it only through the reviews.
    listed = [a for a in dict.fromkeys(aspects) if a.is_foreign and nouns.exact(a.text)]
    candidates = [*((noun, []) for noun in listed), *candidates]
    least = min(2 + len(set(reviews)) // 500, 10)
    names = [noun for noun, _ in candidates]
    if not names:
        return
    verdicts = np.array([sum(is_overall(quads[row]) for row in rows) for _, rows in candidates])
    uses = np.array([len(rows) for _, rows in candidates])
    # However near their names are, the product does not take in what is plainly a part of it.
    is_part = (uses >= _PLAIN_USES) & (verdicts < _PART_SHARE * uses)
    apart = np.outer(is_part, _is_product(verdicts, uses))
    for group in _groups(np.where(apart | apart.T, 0, nouns.alike(names, names))):
        rows = [row for at in group for row in candidates[at][1]]
        members = _best_name_first([names[at] for at in group])
        # Another language's phrase, whose noun is not known, goes by any topic's word in it.
        free = [noun for noun in members if not (noun.is_foreign and nouns.mentioned(noun.text))]
        words = [noun.text for noun in free if not nouns.exact(noun.text)]
        topic = nouns.exact(candidates[group[0]][0].text)
        if not words or not (topic or len({reviews[row] for row in rows}) >= least):
            continue
        if _is_product(verdicts[group].sum(), uses[group].sum()):
            topic = topic or nouns.overall
        topic = topic or Topic(_as_name(words[0], [quads[row] for row in rows]))
        nouns.add(words, topic)
        yield from ((word, topic) for word in words)


def _is_product(verdicts: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Half a verdict is held back, since the share of a rare noun is mostly chance."""
    return verdicts >= np.maximum(2, _PRODUCT_SHARE * uses + 0.5)


def _best_name_first(group: list[Phrase]) -> list[Phrase]:
    """The commonest English one, or else one that others hold, as "Eingabe der Daten" does."""
    texts = {noun: without_accents(noun.text) for noun in group if noun.is_foreign}
    held = {noun: sum(text in other for other in texts.values()) for noun, text in texts.items()}
    return sorted(group, key=lambda noun: (noun.is_foreign, -held.get(noun, 0)))


def _candidates(
    quads: Sequence[QuadDict], aspects: list[Phrase], nouns: Nouns
) -> list[tuple[Phrase, list[int]]]:
    """Nouns that are not listed, with their quads, the commonest first."""
    heads = {a: head_of(a) for a in dict.fromkeys(aspects) if not nouns.listed_word(a)}
    uses: dict[Key, list[int]] = defaultdict(list)
    for row, aspect in enumerate(aspects):
        if aspect in heads and (key := noun_key(heads[aspect].text)):
            uses[key].append(row)
    people = people_among([quads[row] for rows in uses.values() for row in rows])
    as_opinion = Counter(noun_key(quad.get("opinion") or "") for quad in quads)

    def is_person(row: int) -> bool:
        # German gives every noun a capital.
        is_name = not aspects[row].is_foreign and (quads[row].get("aspect") or "").istitle()
        return is_service(quads[row]) and (is_name or aspects[row] in people)

    found = []
    for _, rows in sorted(uses.items(), key=lambda item: (-len(item[1]), len(item[0]), item[0])):
        noun = _usual_phrase([aspects[row] for row in rows])
        is_opinion = as_opinion[noun_key(noun.text)] > len(rows) or is_judgement(noun.text)
        if not is_opinion and 3 * sum(map(is_person, rows)) < 2 * len(rows):
            found.append((noun, rows))
    return found[:_MOST_COMPARED]


def _usual_phrase(aspects: list[Phrase]) -> Phrase:
    usual = Counter(map(head_of, aspects)).most_common(1)[0][0]
    texts = [aspect.text for aspect in aspects if not aspect.is_foreign]
    # In "developer options", the last word is needed after all.
    cores = [tokens(text) if len(tokens(text)) == 2 else core_of(text) for text in texts]
    for length in (2, 3):
        endings = [" ".join(core[-length:]) for core in cores if len(core) >= length]
        for key, count in Counter(map(noun_key, endings)).most_common(1):
            phrase, first = next(x for x in endings if noun_key(x) == key), key[0]
            # A judgement that no use goes without, as in "dark mode", is a part of the name.
            is_judged = is_judgement(first) and count < len(aspects)
            is_noun_phrase = first not in FILLERS and not is_judged
            if is_noun_phrase and count >= max(2, _PHRASE_SHARE * len(aspects)):
                usual = Phrase(phrase)
    return usual


def _groups(margins: np.ndarray) -> list[list[int]]:
    """Each noun joins the nearest commoner one that leads a group, so that groups do not drift."""
    groups: dict[int, list[int]] = {}
    for at, row in enumerate(margins):
        leaders = [other for other in (row[:at] > 0).nonzero()[0] if other in groups]
        groups.setdefault(max(leaders, key=row.__getitem__, default=at), []).append(at)
    return list(groups.values())


def _as_name(word: str, quads: list[QuadDict]) -> str:
    """Abbreviations such as "DJ", and German nouns, keep their capitals."""
    aspects = [quad.get("aspect") or "" for quad in quads]
    capitals = sum(word.upper() in aspect.split() for aspect in aspects)
    is_abbreviation = len(tokens(word)) == 1 and len(word) <= 4 and 3 * capitals > len(quads)
    if is_foreign(quads[0]):
        word = next((a for a in aspects if a.lower() == word and not a.isupper()), word)
    return word.upper() if is_abbreviation else word[0].upper() + word[1:]
