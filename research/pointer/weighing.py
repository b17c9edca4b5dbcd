"""Fitting, on dev data, how the default model weighs T5, the pointer decoder and the tables."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy
from spacy.language import Language

from spacy_acos.corpus.record import Record
from spacy_acos.model.inference_settings import DecodingSettings
from spacy_acos.model.paired import PairedExtractor, needs_context
from spacy_acos.model.weighing import Features, quad_features, silence_features
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.text.domains import GENERAL
from spacy_acos.training.calibrate import logistic_regression
from spacy_acos.training.cases import requests_of

from ..bundle.calibrate import HEADLINE_DOMAINS
from ..bundle.cases import records_of
from ..bundle.sources import Sources
from .corpus import quads_in
from .reviews import whole_reviews
from .roughening import run_ons

# The opinions of the others are long phrases that rarely match exactly.
_DOMAINS = (*HEADLINE_DOMAINS, "hotel", "clothing", "book")
_RUN_ONS = 80
Row = tuple[Features, bool]


def fit_weighing(nlp: Language, sources: Sources, copies: str) -> dict[str, float]:
    plain = [x for domain in _DOMAINS for x in records_of(sources, domain, "dev")]
    rows = list(_rows(nlp, plain + whole_reviews("english-dev", copies)))
    # Hard kinds would sway the weights for silence, which is mostly that of plain facts.
    hard = [
        *run_ons(records_of(sources, GENERAL, "dev"), _RUN_ONS),
        *whole_reviews("written-dev", copies),
    ]
    quads = [row for _, found in (*rows, *_rows(nlp, hard)) for row in found]
    return _fit([silence for silence, _ in rows]) | _fit(quads)


def _rows(nlp: Language, records: Sequence[Record]) -> Iterator[tuple[Row, list[Row]]]:
    """For each English passage: whether it holds no opinion, and whether each quad is right."""
    divided = zip(records, requests_of(nlp, records), strict=True)
    pairs = [(record, x) for record, requests in divided for x in requests if x.lang == "en"]
    extractor = cast(PairedExtractor, generator_of(nlp).loaded_model.extractor)
    found = extractor.gather([request for _, request in pairs], DecodingSettings())
    for (record, request), (evidence, reading) in zip(pairs, found, strict=True):
        if needs_context(reading.passages):
            continue
        gold = {key_of(quad, record.text) for quad in quads_in(record, request.passage.extent)}
        offered = quad_features(evidence).items() if gold else ()
        rows = [(features, key_of(quad, record.text) in gold) for quad, features in offered]
        yield (silence_features(evidence), not gold), rows


def _fit(rows: Sequence[Row]) -> dict[str, float]:
    names = list(rows[0][0])
    inputs = [[features[name] for name in names] for features, _ in rows]
    weights = logistic_regression(inputs, [label for _, label in rows], numpy.zeros(len(names)))
    return dict(zip(names, weights, strict=True))
