"""The nouns that reviews have as aspects, and that may become topics."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

from .likeness import Phrase
from .nouns import Key, Nouns, core_of, in_english
from .points import is_judgement
from .sorting import is_overall, is_service, name_staff, written_aspect
from .terms import QuadDict, is_foreign
from .words import noun_key, tokens

# The product itself shows in this share of overall verdicts, or of uses with "this" before it.
_VERDICT_SHARE, _THIS_SHARE = 0.25, 0.15
# A word that is an aspect in fewer of its uses, as "get" and "play" are, names no thing.
_ASPECT_SHARE = 0.15
# A noun needs the word before it if it is alone in fewer of its uses, as "mode" is,
_ALONE_SHARE = 0.2
# or if one phrase has this share of them, as "dance floor" has.
PHRASE_SHARE = 0.6
# Comparing takes memory by the square. Rarer nouns can still join a topic.
_MOST_COMPARED = 3000

# A noun, and the places of the quads that have it as their aspect.
Candidate = tuple[Phrase, list[int]]


def find_candidates(
    quads: Sequence[QuadDict], aspects: list[Phrase], uses: Counter[Key], nouns: Nouns
) -> list[Candidate]:
    """Those of the quads' `aspects` that `nouns` lacks, the commonest first.

    `uses` is what `count_words` gives for `quads`.
    """
    unlisted = {aspect for aspect in set(aspects) if not nouns.listed_word(aspect)}
    rows = [row for row, aspect in enumerate(aspects) if aspect in unlisted]
    is_name = name_staff([quads[row] for row in rows])
    staff = set(compress(rows, is_name)) | {row for row in rows if _may_be_name(quads[row])}
    foreign: dict[Phrase, list[int]] = defaultdict(list)
    cores = {}
    for row in rows:
        text, is_other = aspects[row]
        # A noun that the glossary knows has one topic in all languages, with an English name.
        if english := in_english(text) if is_other else text:
            cores[row] = core_of(english)
        elif is_other:
            foreign[aspects[row]].append(row)
    found = [
        (noun, rows)
        for noun, rows in [*_nouns_at_ends(cores), *foreign.items()]
        if len(rows) >= _ASPECT_SHARE * uses[noun_key(noun.text)]
        and 2 * len(staff.intersection(rows)) < len(rows)
        and not is_judgement(noun.text)
    ]
    found.sort(key=lambda pair: (-len(pair[1]), len(tokens(pair[0].text)), pair[0]))
    return found[:_MOST_COMPARED]


def _may_be_name(quad: QuadDict) -> bool:
    """Some first names, such as Mark, are words too. German gives every noun a capital."""
    return is_service(quad) and written_aspect(quad).istitle() and not is_foreign(quad)


def count_words(quads: Sequence[QuadDict]) -> Counter[Key]:
    """In the quads' sentences: of each word, and of each word with "this" before it."""
    written: Counter[str] = Counter()
    for words in map(tokens, {quad.get("sent") or "" for quad in quads}):
        written.update(words + [f"this {word}" for last, word in pairwise(words) if last == "this"])
    uses: Counter[Key] = Counter()
    for phrase, count in written.items():
        uses[noun_key(phrase)] += count
    return uses


def _nouns_at_ends(cores: dict[int, list[str]], length: int = 1) -> Iterator[Candidate]:
    """The fewest words at the end of English aspects with which people name a thing."""
    endings: dict[Key, list[int]] = defaultdict(list)
    for row, core in cores.items():
        if core:
            endings[noun_key(" ".join(core[-length:]))].append(row)
    for rows in endings.values():
        longer = {row: cores[row] for row in rows if len(cores[row]) > length}
        usual = max(Counter(core[-length - 1] for core in longer.values()).values(), default=0)
        is_alone = len(rows) - len(longer) >= _ALONE_SHARE * len(rows)
        if is_alone and usual < max(2, PHRASE_SHARE * len(rows)):
            spellings = Counter(" ".join(cores[row][-length:]) for row in rows)
            yield Phrase(spellings.most_common(1)[0][0]), rows
        else:
            yield from _nouns_at_ends(longer, length + 1)


def is_product(candidate: Candidate, quads: Sequence[QuadDict], uses: Counter[Key]) -> bool:
    """People say "this car", but "the engine". The shares of a rare noun are mostly chance."""
    noun, rows = candidate
    key, verdicts = noun_key(noun.text), sum(is_overall(quads[row]) for row in rows)
    is_this = uses["this", *key] >= max(3, _THIS_SHARE * uses[key])
    return is_this or verdicts >= max(2, _VERDICT_SHARE * len(rows) + 0.5)
