"""Choosing a text's domain from its words.

Naive Bayes names the nearest special domain. That costs nothing beside a second pass through T5,
reads the whole review, and takes a new domain without unlearning the old ones. But every text has
a nearest domain, so where there is a general one, the special one must also show good evidence.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy

# The domain for reviews of anything. Its word counts may be kept by field, as "general/banks".
GENERAL = "general"

# How much of a domain's word distribution is borrowed from the mean of all.
_SMOOTHING = 0.1
# The rest were chosen on dev texts and on reviews of fields that were left out of the counts.
# Added to a word's share before two are compared, so that one stray use proves little.
_SHARE_FLOOR = 1e-4
# A word speaks for a domain by as much as its log ratio to every general field exceeds this.
_TYPICAL_WORD = 0.5
_UNSEEN_WORD_COST = 0.4
_BAYES_WEIGHT = 0.1
_GOOD_EVIDENCE = 1.5
# A file is of one special domain if this share of its reviews shows that, and few show otherwise.
_FILE_SUPPORT, _FILE_DISSENT = 0.3, 0.15
# In log likelihood: how much better another field must fit a review, for it to count as dissent.
_CLEAR_LEAD = 6.0


def count_words(sentences: Iterable[Iterable[str]]) -> dict[str, int]:
    counts = Counter(word for words in sentences for word in set(words) if word.isalpha())
    return dict(sorted(counts.items()))


class _Verdict(NamedTuple):
    domain: str
    # For each set of counts.
    log_likelihoods: numpy.ndarray


class DomainClassifier:
    def __init__(self, domains: Sequence[str], counts: Mapping[str, Mapping[str, int]]) -> None:
        self._domains = list(domains)
        fields = [name for name in counts if name.startswith(f"{GENERAL}/") and name not in domains]
        self._names = [*domains, *fields * (GENERAL in domains)]
        self._is_general = numpy.array([name == GENERAL or name in fields for name in self._names])
        columns = [counts.get(name, {}) for name in self._names]
        words = dict.fromkeys(word for seen in columns for word in seen)
        self._rows = {word: row for row, word in enumerate(words)}
        table = numpy.zeros((len(words), len(columns)))
        for column, seen in enumerate(columns):
            table[[self._rows[word] for word in seen], column] = list(seen.values())
        self._shares = table / numpy.maximum(table.sum(axis=0), 1)

    def choose(self, words: Iterable[str]) -> str:
        return self._domains[0] if len(self._domains) == 1 else self._judge(words).domain

    def choose_for_all(self, texts: Iterable[Iterable[str]]) -> str | None:
        """One domain for many texts. None if they mix fields and there is no general domain."""
        if len(self._domains) == 1:
            return self._domains[0]
        verdicts = [self._judge(words) for words in texts]
        votes = Counter(verdict.domain for verdict in verdicts if verdict.domain != GENERAL)
        for domain, support in votes.most_common(1):
            column = self._names.index(domain)
            leads = (v.log_likelihoods.max() - v.log_likelihoods[column] for v in verdicts)
            dissent = sum(lead > _CLEAR_LEAD for lead in leads)
            if (
                support / len(verdicts) >= _FILE_SUPPORT
                and dissent / len(verdicts) <= _FILE_DISSENT
            ):
                return domain
        return GENERAL if GENERAL in self._domains else None

    def _judge(self, words: Iterable[str]) -> _Verdict:
        distinct = set(filter(str.isalpha, words))
        # (known words, sets of counts)
        shares = self._shares[sorted(self._rows[word] for word in distinct if word in self._rows)]
        fits = numpy.log(shares + _SMOOTHING * shares.mean(axis=1, keepdims=True)).sum(axis=0)
        nearest = int(numpy.where(self._is_general, -numpy.inf, fits).argmax())
        if not self._is_general.any():
            return _Verdict(self._names[nearest], fits)
        here, elsewhere = shares[:, nearest], shares[:, self._is_general].max(axis=1)
        ratios = numpy.log((here + _SHARE_FLOOR) / (elsewhere + _SHARE_FLOOR))
        evidence = (
            numpy.maximum(ratios - _TYPICAL_WORD, 0).sum()
            - _UNSEEN_WORD_COST * (len(distinct) - numpy.count_nonzero(here))
            + _BAYES_WEIGHT * (fits[nearest] - fits[self._is_general].max())
        )
        return _Verdict(self._names[nearest] if evidence > _GOOD_EVIDENCE else GENERAL, fits)
