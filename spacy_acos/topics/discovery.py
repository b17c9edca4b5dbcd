"""Topics for the things that several reviews name, and that no topic has a word for yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from .candidates import PHRASE_SHARE, count_words, find_candidates, is_product
from .likeness import Phrase
from .nouns import Nouns
from .sorting import aspect_of, is_sure, sense_of, sort_quads, written_aspect
from .terms import QuadDict, is_foreign
from .thesaurus import read_thesaurus
from .topic_file import Topic
from .vocabulary import FIELD_WORDS
from .words import noun_key, tokens, without_accents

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
    """The topics of `quads`: those that are `listed`, and new ones that several reviews name.

    `reviews` says which review each quad is from.
    """
    nouns = Nouns(listed)
    aspects = [aspect_of(quad) for quad in quads]
    known = {entry.name.casefold() for entry in listed}
    least = min(2 + len(set(reviews)) // 250, 10)
    added: dict[Topic, list[str]] = defaultdict(list)
    for word, topic in chain(
        _merge(aspects, nouns, known), _discover(quads, aspects, reviews, least, nouns)
    ):
        added[topic].append(word)
    topics = sort_quads(quads, nouns)
    sizes = Counter(topic for topic, _ in dict.fromkeys(zip(topics, reviews, strict=True)) if topic)
    kept = {t for t, size in sizes.items() if size >= least or t in added}
    kept |= {topic for topic in sizes if topic.name.casefold() in known}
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
    quads: Sequence[QuadDict],
    aspects: list[Phrase],
    reviews: Sequence[int],
    least: int,
    nouns: Nouns,
) -> Iterator[tuple[str, Topic]]:
    """The words that are added to `nouns`, with their topics. A new one needs `least` reviews."""
    uses = count_words(quads)
    candidates = find_candidates(quads, aspects, uses, nouns)
    nearest = nouns.nearest([noun for noun, _ in candidates])
    candidates = [pair for pair, topic in zip(candidates, nearest, strict=True) if not topic]
    # A noun can join a topic that the reviews name too. A listed word is not marked as foreign, so
    # an English word finds it only in this way.
    listed = [(a, count) for a, count in Counter(aspects).most_common() if nouns.exact(a.text)]
    candidates[:0] = [(a, []) for a, count in listed if a.is_foreign or count >= least]
    names = [noun for noun, _ in candidates]
    # Speakers stand for the sound unless they are the product, and a boss may be a monster.
    plain = [not (is_product(pair, quads, uses) or any(sense_of(pair[0]))) for pair in candidates]
    for group in _groups(_margins(names, plain, nouns)) if names else ():
        rows = [row for at in group for row in candidates[at][1]]
        members = _best_name_first([names[at] for at in group])
        # A phrase with a topic's word in it, such as "ATM withdrawals", goes by that word.
        words = [n.text for n in members if not (nouns.mentioned(n.text) or nouns.exact(n.text))]
        topic = nouns.exact(names[group[0]].text)
        if not topic and is_product((names[group[0]], rows), quads, uses):
            topic = nouns.overall
        if words and (topic or len({reviews[row] for row in rows if is_sure(quads[row])}) >= least):
            topic = topic or Topic(_as_name(words[0], [quads[row] for row in rows]))
            nouns.add(words, topic)
            yield from ((word, topic) for word in words)


def _best_name_first(group: list[Phrase]) -> list[Phrase]:
    """The commonest English one, or else one that others hold, as "Eingabe der Daten" does."""
    texts = {noun: without_accents(noun.text) for noun in group if noun.is_foreign}
    held = {noun: sum(text in other for other in texts.values()) for noun, text in texts.items()}
    return sorted(group, key=lambda noun: (noun.is_foreign, -held.get(noun, 0)))


def _margins(names: list[Phrase], plain: list[bool], nouns: Nouns) -> np.ndarray:
    """Above 0 where two nouns name one thing. The thesaurus is asked only of the `plain` ones."""
    margins = nouns.alike(names, names)
    places = {noun_key(names[at].text): at for at in np.flatnonzero(plain)[::-1]}
    for entry in read_thesaurus():
        same = [places[key] for key in map(noun_key, entry.names) if key in places]
        margins[np.ix_(same, same)] = 1
    return margins


def _groups(margins: np.ndarray) -> list[list[int]]:
    """Each noun joins the nearest commoner one that leads a group, so that groups do not drift."""
    groups: dict[int, list[int]] = {}
    for at, row in enumerate(margins):
        leaders = [other for other in (row[:at] > 0).nonzero()[0] if other in groups]
        groups.setdefault(max(leaders, key=row.__getitem__, default=at), []).append(at)
    return list(groups.values())


def _as_name(word: str, quads: list[QuadDict]) -> str:
    """Abbreviations such as "DJ", and German nouns, keep their capitals."""
    aspects = list(map(written_aspect, quads))
    capitals = sum(word.upper() in aspect.split() for aspect in aspects)
    if len(tokens(word)) == 1 and len(word) <= 4 and 3 * capitals > len(quads):
        return word.upper()
    # In "operating system", the last word is needed after all.
    usual, count = Counter(map(str.lower, aspects)).most_common(1)[0]
    if is_foreign(quads[0]):
        word = next((a for a in aspects if a.lower() == word and not a.isupper()), word)
    elif count >= PHRASE_SHARE * len(quads) and tokens(usual)[:-1] == [word]:
        word = usual
    return word[0].upper() + word[1:]
