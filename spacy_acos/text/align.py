"""Finding generated terms in their passage. Ranges here count words."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import product

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..char_quad import Range
from .normalize import Passage

# Past this share of edited characters, the nearest match is another word, not a misspelling.
MAX_EDIT_SHARE = 0.4

_CLAUSE_BREAKS = {",", ";", ".", "!", "?", "but", "and", "while", "though", "although"}

TermRanges = tuple[Range | None, Range | None]
_IMPLICIT: list[Range | None] = [None]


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
    return found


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
    certain = [ranges[0] for pair in options for ranges in pair if len(ranges) == 1]
    placed: list[TermRanges] = []
    for aspects, opinions in options:
        pairs: list[TermRanges] = list(product([*aspects] or _IMPLICIT, [*opinions] or _IMPLICIT))
        if len(pairs) > 1:
            pairs.sort(key=lambda pair: _cost(pair, words, certain, placed))
        placed.append(pairs[0])
    return placed


def _cost(
    pair: TermRanges, words: Sequence[str], certain: list[Range], placed: list[TermRanges]
) -> float:
    terms = sorted(term for term in pair if term)
    # "wine" is rarely meant as the first word of another quad's "wine list".
    cost = 6.0 * sum(
        other != term and other[0] <= term[0] and term[1] <= other[1]
        for term in terms
        for other in certain
    )
    if len(terms) == 2:
        between = words[terms[0][1] : terms[1][0]]
        cost += len(between) + 3 * sum(word in _CLAUSE_BREAKS for word in between)
        cost += 100 * (terms[0][1] > terms[1][0])
    # Quads come in scan order, which breaks ties.
    reached = max((term[1] for earlier in placed for term in earlier if term), default=0)
    return cost + 1.5 * (terms[-1][1] < reached)
