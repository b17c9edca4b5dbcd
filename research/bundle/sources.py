"""The sentences that the bundled model may learn from, and those that it is scored on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from spacy_acos.corpus.record import Record
from spacy_acos.text.domains import GENERAL
from spacy_acos.text.normalize import sentence_key

from ..datasets import DATASETS, sentences
from .general import ByField, all_fields, general_sentences, written_sentences

# The public data set of each special domain.
BENCHMARKS = {
    "restaurant": "restaurant",
    "laptop": "laptop",
    "hotel": "memd-hotel",
    "clothing": "memd-clothing",
    "book": "memd-books",
    "food": "oats-food",
    "course": "oats-course",
}
# The fields of the `general` labels that each special domain covers.
FIELDS = {
    "restaurant": ("restaurants",),
    "laptop": ("laptops",),
    "hotel": ("hotels",),
    "clothing": ("fashion",),
    "book": ("books",),
    "food": ("groceries",),
    "course": ("courses",),
}
_SCORED = (*BENCHMARKS.values(), "memd-restaurant", "oats-hotels")


@dataclass
class Sources:
    # (data set, split) -> its sentences.
    public: Callable[[str, str], list[Record]]
    general: Callable[[str], ByField]
    written: Callable[[str], list[Record]]

    @classmethod
    def of(cls, copies: str) -> "Sources":
        public = partial(sentences, copies=copies)
        general = partial(general_sentences, copies=copies)
        return cls(cache(public), cache(general), cache(written_sentences))

    def scored(self, domain: str, split: str) -> list[Record]:
        if domain == GENERAL:
            return list(all_fields(self.general(split)))
        return self.public(BENCHMARKS[domain], split)

    def trainable(self, records: Iterable[Record]) -> list[Record]:
        """Without any sentence of a dev or test split, however it is spelled there."""
        return [record for record in records if sentence_key(record.text) not in self.held_out]

    def training(self, name: str) -> list[Record]:
        return self.trainable(self.public(name, "train"))

    @cached_property
    def held_out(self) -> set[str]:
        records = [r for n in _SCORED for s in DATASETS[n].splits[1:] for r in self.public(n, s)]
        for split in ("dev", "test"):
            records += [*all_fields(self.general(split)), *self.written(split)]
        return {sentence_key(record.text) for record in records} - {""}


def opinion_free(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if not record.all_quads]


def opinionated(records: Iterable[Record]) -> list[Record]:
    """In OATS, a sentence with no quad often holds an opinion that nobody labelled."""
    return [record for record in records if record.all_quads]
