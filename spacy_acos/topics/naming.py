"""A theme's name, in the words of one of its reviewers."""

from collections import Counter
from collections.abc import Iterable

from .encoder import plain
from .terms import QuadDict, Terms

# Words that may stand between the terms, as "was very" does in "staff was very rude".
_MOST_BETWEEN = 2


def name_of(quads: Iterable[QuadDict], terms: Terms) -> str:
    """The commonest way in which these quads put their terms."""
    counts = Counter(filter(None, (_as_written(quad, terms) for quad in quads)))
    return max(counts, key=counts.__getitem__, default=": ".join(filter(None, terms)))


def _as_written(quad: QuadDict, terms: Terms) -> str | None:
    aspect, opinion = Terms.of(quad)
    # The product may be named in a word, as in "app crashes". People go unnamed.
    is_product = not terms.aspect and " " not in aspect
    if not (aspect and opinion and (is_product or aspect == terms.aspect)):
        return None
    sentence = plain(quad.get("sent"))
    for first, second in ((aspect, opinion), (opinion, aspect)):
        if second in first:
            return first
        between, found, _ = sentence.partition(first)[2].partition(second)
        if found and len(between.split()) <= _MOST_BETWEEN and _is_one_clause(between):
            return first + between + second
    return None


def _is_one_clause(between: str) -> bool:
    return not {"and", "but", "or"} & set(between.split()) and not set(between) & set(",.;:!?()&")
