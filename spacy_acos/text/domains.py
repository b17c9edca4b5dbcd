"""Choosing a text's domain from its words, by naive Bayes.

This costs nothing beside a second pass through T5, reads the whole review, and takes a new domain
without unlearning the old ones.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy

# The domain for reviews of anything.
GENERAL = "general"

# How much of a domain's word distribution is borrowed from the mean of all domains.
_SMOOTHING = 0.1


def count_words(sentences: Iterable[Iterable[str]]) -> dict[str, int]:
    counts = Counter(word for words in sentences for word in set(words) if word.isalpha())
    return dict(sorted(counts.items()))


class DomainClassifier:
    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        self._domains = list(counts)
        words = dict.fromkeys(word for seen in counts.values() for word in seen)
        self._rows = {word: row for row, word in enumerate(words)}
        table = numpy.zeros((len(words), len(counts)))
        for column, seen in enumerate(counts.values()):
            table[[self._rows[word] for word in seen], column] = list(seen.values())
        shares = table / numpy.maximum(table.sum(axis=0), 1)
        self._weights = numpy.log(shares + _SMOOTHING * shares.mean(axis=1, keepdims=True))

    def choose(self, words: Iterable[str]) -> str:
        if len(self._domains) == 1:
            return self._domains[0]
        rows = sorted({self._rows[word] for word in words if word in self._rows})
        return self._domains[int(self._weights[rows].sum(axis=0).argmax())]
