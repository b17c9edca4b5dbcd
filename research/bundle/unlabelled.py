"""Sentences for a model to label, from reviews that hold no sentence of a dev or test split."""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property

from spacy.language import Language

from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import extent
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.text.language import foreign_language
from spacy_acos.text.normalize import Passage, sentence_key

from ..datasets import DATASETS, load
from .domain_words import read_reviews
from .general import all_fields
from .sources import Sources

# Each source's domain and share: a file of reviews with its column, or a data set's training split.
Shares = dict[tuple[str, str | None], tuple[str, float]]

# A longer sentence costs as much as several others.
MOST_WORDS = 60
_MOST_SENTENCES = 8
# Scored sets that `DATASETS` does not list.
_OTHER_SCORED = ("fsqp/dev.txt", "fsqp/test.txt", "dmaste/pet/dev.txt", "dmaste/toy/dev.txt")


class Unlabelled:
    def __init__(self, nlp: Language, copies: str, also_scored: Iterable[str] = ()) -> None:
        self._nlp, self._copies, self._sources = nlp, copies, Sources.of(copies)
        self._also_scored = also_scored

    def is_free(self, review: str) -> bool:
        return self._held_out.isdisjoint(self._keys(review)) and not foreign_language(review)

    def reviews(self, shares: Shares, sentences: int) -> list[Record]:
        """Whole ones, until each source has given its share of the sentences."""
        records = []
        for source, (domain, share) in shares.items():
            texts, wanted = sorted(set(read_reviews(*source, self._copies))), share * sentences
            for text in filter(self.is_free, random.Random(0).sample(texts, len(texts))):
                if wanted <= 0:
                    break
                lengths = [len(passage.words) for passage in self._passages(text)]
                if 0 < len(lengths) <= _MOST_SENTENCES and max(lengths) <= MOST_WORDS:
                    records.append(Record(source[0], text, domain=domain))
                    wanted -= len(lengths)
        return records

    def sentences(self, shares: Shares, count: int, known: Iterable[Record]) -> list[Record]:
        seen, records = {sentence_key(record.text) for record in known}, list[Record]()
        for source, (domain, share) in shares.items():
            wanted = len(records) + round(share * count)
            for text in self._sentences(read_reviews(*source, self._copies)):
                if len(records) == wanted:
                    break
                if (key := sentence_key(text)) not in seen:
                    seen.add(key)
                    records.append(Record(f"{source[0]}:{len(records)}", text, domain=domain))
        return records

    @cached_property
    def _held_out(self) -> set[str]:
        texts = (*self._scored(), *self._also_scored)
        return {key for text in texts for key in self._keys(text)} - {""}

    def _sentences(self, reviews: list[str]) -> Iterator[str]:
        for review in random.Random(0).sample(reviews, len(reviews)):
            if self.is_free(review):
                for passage in self._passages(review):
                    if passage.has_content and len(passage.words) <= MOST_WORDS:
                        yield review[slice(*extent(passage.offsets))]

    def _passages(self, text: str) -> list[Passage]:
        return generator_of(self._nlp).passages([self._nlp.make_doc(text)])[0]

    def _keys(self, text: str) -> set[str]:
        return {sentence_key(text), *(sentence_key(x.text) for x in self._passages(text))}

    def _scored(self) -> set[str]:
        sources = self._sources
        records = [r for n, d in DATASETS.items() for s in d.splits[1:] for r in self._read(n, s)]
        for split in ("dev", "test"):
            records += [*all_fields(sources.general(split)), *sources.written(split)]
        others = (text for file in _OTHER_SCORED for text in read_reviews(file, None, self._copies))
        return {*(record.text for record in records), *others}

    def _read(self, name: str, split: str) -> list[Record]:
        """Its sentences, or its reviews where it does not divide them."""
        return self._sources.public(name, split) or load(name, split, self._copies)[0]
