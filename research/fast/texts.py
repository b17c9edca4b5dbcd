"""The fast model's training sentences: labelled ones, and others for T5 to label."""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property

from spacy.language import Language

from spacy_acos.corpus.record import Record
from spacy_acos.loading import generator_of
from spacy_acos.model.verbalizer import Request
from spacy_acos.text.domains import GENERAL
from spacy_acos.text.language import foreign_language
from spacy_acos.text.normalize import Passage, sentence_key

from ..bundle.corpus import parts
from ..bundle.domain_words import read_reviews
from ..bundle.general import all_fields
from ..bundle.sources import Sources
from ..datasets import DATASETS, load

# A longer sentence costs as much as several others.
MOST_WORDS = 60
# The domains that are least used get a sample.
_MOST_LABELLED = dict.fromkeys(
    ("memd-hotel", "memd-clothing", "memd-books", "oats-food", "oats-course"), 900
) | {"hotel complaints": 300}
# Each source's domain and share: a file of reviews with its column, or a data set's training split.
_UNLABELLED = {
    ("reviews/restaurants.csv", "Review"): ("restaurant", 0.12),
    ("memd-restaurant", None): ("restaurant", 0.14),
    ("uabsa-rest14", None): ("restaurant", 0.14),
    ("uabsa-laptop14", None): ("laptop", 0.20),
    ("semeval-laptop", None): ("laptop", 0.20),
    ("reviews/apps.csv", "review_text"): (GENERAL, 0.06),
    ("reviews/telecom.csv", "Review"): (GENERAL, 0.06),
    ("reviews/games.csv", "review"): (GENERAL, 0.04),
    ("reviews/cosmetics.csv", "Review_Text"): (GENERAL, 0.04),
}
# Scored sets that `DATASETS` does not list.
_OTHER_SCORED = ("fsqp/dev.txt", "fsqp/test.txt", "dmaste/pet/dev.txt", "dmaste/toy/dev.txt")


class Texts:
    def __init__(self, nlp: Language, copies: str) -> None:
        self._nlp, self._copies, self._sources = nlp, copies, Sources.of(copies)

    def labelled(self) -> list[Record]:
        """Those that the encoder was trained on, and so none that it is scored on."""
        chosen = []
        for name, records in parts(self._sources).items():
            count = min(len(records), _MOST_LABELLED.get(name, len(records)))
            chosen += random.Random(0).sample(records, count)
        return chosen

    def unlabelled(self, count: int, known: Iterable[Record]) -> list[Request]:
        """No review is read that holds a dev or test sentence of any set."""
        seen, requests = {sentence_key(record.text) for record in known}, []
        for source, (domain, share) in _UNLABELLED.items():
            wanted = len(requests) + round(share * count)
            for passage in self._sentences(self._reviews(*source)):
                if len(requests) == wanted:
                    break
                if (key := sentence_key(passage.text)) not in seen:
                    seen.add(key)
                    requests.append(Request(passage, domain))
        return requests

    @cached_property
    def _held_out(self) -> set[str]:
        return {key for text in self._scored() for key in self._keys(text)} - {""}

    def _sentences(self, reviews: list[str]) -> Iterator[Passage]:
        for review in random.Random(0).sample(reviews, len(reviews)):
            if self._held_out.isdisjoint(self._keys(review)) and not foreign_language(review):
                found = self._passages(review)
                yield from (x for x in found if x.has_content and len(x.words) <= MOST_WORDS)

    def _passages(self, text: str) -> list[Passage]:
        return generator_of(self._nlp).passages([self._nlp.make_doc(text)])[0]

    def _keys(self, text: str) -> set[str]:
        return {sentence_key(text), *(sentence_key(x.text) for x in self._passages(text))}

    def _reviews(self, name: str, column: str | None) -> list[str]:
        if column is None:
            return [record.text for record in load(name, "train", self._copies)[0]]
        return read_reviews(name, column, self._copies)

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
