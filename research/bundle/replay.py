"""A teacher's answers on new restaurant and laptop sentences, for the bundled model to keep up.

The gold sentences of these two have been read so often that reading them again teaches little.
"""

from collections.abc import Iterable
from dataclasses import replace

from spacy.language import Language

from spacy_acos.corpus.record import Record, one_sentence
from spacy_acos.model.extractor import Request
from spacy_acos.model.inference_settings import DecodingSettings
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.text.normalize import normalize

from .unlabelled import Shares, Unlabelled

_SHARES: Shares = {
    ("uabsa-rest14", None): ("restaurant", 0.34),
    ("memd-restaurant", None): ("restaurant", 0.26),
    ("uabsa-laptop14", None): ("laptop", 0.16),
    ("semeval-laptop", None): ("laptop", 0.24),
}
_LEAST_SCORE = 0.25


def replayed(teacher: Language, count: int, known: Iterable[Record], copies: str) -> list[Record]:
    """Of `count` sentences, those in which the teacher finds quads and doubts none."""
    records = Unlabelled(teacher, copies).sentences(_SHARES, count, known)
    requests = [Request(normalize(record.text), str(record.domain)) for record in records]
    answers = generator_of(teacher).loaded_model.extract(requests, DecodingSettings(threshold=0))
    return [
        replace(one_sentence(record.origin, record.text, quads), domain=record.domain)
        for record, quads in zip(records, (answer.quads for answer in answers), strict=True)
        if quads and min(quad.score for quad in quads) >= _LEAST_SCORE
    ]
