"""Where a term is in its passage, and where it starts and ends. Ranges here count words."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, product

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..doc.char_quad import Range
from .normalize import Passage

# Past this share of edited characters, the nearest match is another word, not a misspelling.
MAX_EDIT_SHARE = 0.4

_CLAUSE_BREAKS = {",", ";", ".", "!", "?", "but", "and", "while", "though", "although"}

TermRanges = tuple[Range | None, Range | None]
_IMPLICIT: list[Range | None] = [None]
# How many occurrences of an opinion are tried on each side of an aspect.
_NEIGHBOURS = 4

_CLITICS = {"t", "s", "d", "m", "ll", "re", "ve"}
_AUXILIARY = "(?:ai|are|ca|could|did|do|does|had|has|have|is|must|should|was|were|wo|would)"
_CONTRACTION = rf"{_AUXILIARY}(?: ?n ' t|n ?t)"
_NEGATOR = (
    rf"{_CONTRACTION}|not|cannot|never|no|no longer|neither|nor|nothing|without|hardly|barely"
    "|far from|anything but|less than|nowhere near|by no means"
)
# What may stand between a negator and its opinion: "not all that good", "can't say that I liked".
_DEGREE = (
    "a|an|the|all|at all|any|as|especially|even|ever|exactly|overly|particularly"
    "|quite|really|so|terribly|that|too|very"
)
_HEDGE = "(?:say|think|believe)(?: that)? (?:i|we|it)(?: would| will| was| is| ' [ds])?"
_NEGATION = re.compile(rf"(?:^| )((?:{_NEGATOR})(?: {_HEDGE})?(?: (?:{_DEGREE})){{0,3}})$")
_LONGEST_NEGATION = 14


def occurrences(term: str, passage: Passage) -> list[Range]:
    """Every place where the term stands as whole words."""
    key, starts = term.replace(" ", ""), passage.key_starts
    found = []
    at = passage.key.find(key) if key else -1
    while at >= 0:
        first, stop = bisect_right(starts, at) - 1, bisect_right(starts, at + len(key)) - 1
        # Tokenised training data starts terms at "n't". In "wasn't", take the whole word.
        if (starts[first] == at or key.startswith("n't")) and starts[stop] == at + len(key):
            found.append((first, stop))
        at = passage.key.find(key, at + 1)
    # "wine" is the word, sooner than a part of 🍷's name.
    return [words for words in found if not any(map(passage.is_inside_symbol, words))] or found


def nearest(value: str, choices: Collection[str], limit: float = MAX_EDIT_SHARE) -> str | None:
    """The choice at the least Levenshtein distance, or None if that one is too far."""
    match = process.extractOne(value, list(choices), scorer=Levenshtein.distance)
    if match is None or Levenshtein.normalized_distance(value, match[0]) > limit:
        return None
    return match[0]


def nearest_span(term: str, passage: Passage) -> str | None:
    words, size = passage.words, len(term.split())
    spans = [
        " ".join(words[start : start + length])
        for length in sorted(range(max(1, size - 3), size + 4), key=lambda n: abs(n - size))
        for start in range(len(words) - length + 1)
    ]
    return nearest(term, spans)


def nearest_words(term: str, passage: Passage) -> str:
    """GAS's normalisation, word by word. The result need not be a span."""
    return " ".join(nearest(word, passage.words, limit=1.0) or word for word in term.split())


def place(
    options: Sequence[tuple[list[Range], list[Range]]], words: Sequence[str]
) -> list[TermRanges]:
    """Choose an occurrence of each quad's aspect and opinion. No options means implicit."""
    costs = _Costs(words, [ranges[0] for pair in options for ranges in pair if len(ranges) == 1])
    placed: list[TermRanges] = []
    for aspects, opinions in options:
        placed.append(min(_pairs(aspects, opinions), key=costs.of))
        costs.reached = max([costs.reached, *(term[1] for term in placed[-1] if term)])
    return placed


def _pairs(aspects: list[Range], opinions: list[Range]) -> Iterator[TermRanges]:
    if not (aspects and opinions):
        yield from product([*aspects] or _IMPLICIT, [*opinions] or _IMPLICIT)
        return
    for aspect in aspects:
        at = bisect_left(opinions, aspect)
        yield from product([aspect], opinions[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS])


class _Costs:
    def __init__(self, words: Sequence[str], certain: list[Range]) -> None:
        """`certain` are the terms that occur only once."""
        # The end of the last term that has been placed.
        self.reached = 0
        self._distances = [0, *accumulate(1 + 3 * (word in _CLAUSE_BREAKS) for word in words)]
        self._certain_at: defaultdict[int, dict[Range, int]] = defaultdict(dict)
        for term, count in Counter(certain).items():
            for at in range(*term):
                self._certain_at[at][term] = count

    def of(self, pair: TermRanges) -> float:
        terms = sorted(term for term in pair if term)
        # "wine" is rarely meant as the first word of another quad's "wine list".
        cost = 6.0 * sum(
            count
            for term in terms
            for other, count in self._certain_at.get(term[0], {}).items()
            if other != term and term[1] <= other[1]
        )
        if len(terms) == 2:
            end, start = terms[0][1], terms[1][0]
            cost += 100 if end > start else self._distances[start] - self._distances[end]
        # Quads come in scan order, which breaks ties.
        return cost + 1.5 * any(term[1] < self.reached for term in terms[-1:])


def complete(aspect: Range | None, opinion: Range | None, passage: Passage) -> TermRanges:
    """Both terms as whole words, and the opinion with its negator."""
    aspect = aspect and _whole_words(aspect, passage)
    return aspect, opinion and _with_negator(_whole_words(opinion, passage), aspect, passage)


def _whole_words(term: Range, passage: Passage) -> Range:
    """Mend a term that starts or ends inside a contraction. "chef" may leave out its "'s"."""
    (start, end), words = term, passage.words
    for at in (start, start - 1):
        if _joins_clitic(passage, at):
            # "'t bright" needs its "isn", and "'s bright" does not need its "it".
            start = at - 1 if words[at + 1] == "t" or at + 2 >= end else at + 2
    if _joins_clitic(passage, end - 1):
        end += 1
    elif _joins_clitic(passage, end) and words[end + 1] == "t":
        end += 2
    return start, end


def _joins_clitic(passage: Passage, at: int) -> bool:
    words, offsets = passage.words, passage.offsets
    if not 0 < at < len(words) - 1 or words[at] != "'" or words[at + 1] not in _CLITICS:
        return False
    # Where a data set has spaces in "isn ' t", each part is a word, and its labels cut there.
    if offsets[at - 1][1] != offsets[at][0] or offsets[at][1] != offsets[at + 1][0]:
        return False
    return words[at - 1].endswith("n") if words[at + 1] == "t" else words[at - 1].isalpha()


def _with_negator(opinion: Range, aspect: Range | None, passage: Passage) -> Range:
    """The opinion, from the negator before it where there is one. It stays clear of its aspect."""
    start, end = opinion
    first = max(start - _LONGEST_NEGATION, aspect[1] if aspect and aspect[0] < start else 0)
    negation = _NEGATION.search(" ".join(passage.words[first:start]))
    return (start - len(negation[1].split()), end) if negation else opinion
