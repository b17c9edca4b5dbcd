"""A model's candidates on the dev and test splits, kept for a run that is started again."""

import hashlib
import pickle
from collections.abc import Iterable
from pathlib import Path

import numpy
from spacy.language import Language

from spacy_acos.atomic import replacing
from spacy_acos.corpus.record import Record
from spacy_acos.model.calibration import Calibration
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.text.domains import GENERAL
from spacy_acos.training.cases import Case, collect

from .calibrate import HEADLINE_DOMAINS
from .sources import Sources, opinionated

CACHE = Path("training/bundle-candidates")
# Of a lesser domain's sentences, and of any domain's in a vote.
_SAMPLE_SIZES = {"greedy": 150, "vote": 30}


def records_of(sources: Sources, domain: str, split: str, decoding: str = "greedy") -> list[Record]:
    records = sources.scored(domain, split)
    records = records if domain == GENERAL else opinionated(records)
    is_whole = decoding == "greedy" and domain in HEADLINE_DOMAINS
    return evenly_spaced(records, None if is_whole else _SAMPLE_SIZES[decoding])


def decode(
    nlp: Language, sources: Sources, domain: str, split: str, decoding: str = "greedy"
) -> list[Case]:
    records, model = records_of(sources, domain, split, decoding), generator_of(nlp).loaded_model
    identity = repr(
        (
            model.weights_fingerprint,
            model.spec.decoder,
            model.spec.weighing,
            model.spec.mends_spelling,
            decoding,
            records,
        )
    )
    path = CACHE / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.pickle"
    if not path.exists():
        with replacing(path) as unfinished:
            unfinished.write_bytes(pickle.dumps(collect(nlp, records, decoding)))
    return list(pickle.loads(path.read_bytes()))


def evenly_spaced(records: list[Record], most: int | None) -> list[Record]:
    """Neighbouring sentences are from one review."""
    if not most or most >= len(records):
        return records
    return [records[i * len(records) // most] for i in range(most)]


def calibration_error(cases: Iterable[Case], calibration: Calibration) -> float:
    """Expected calibration error of the quads that are kept, over ten bins of equal width."""
    pairs = [(score, key in c.gold) for c in cases for key, score in c.kept(calibration).items()]
    if not pairs:
        return 0.0
    scores, right = numpy.array(pairs).T
    gaps = numpy.bincount(numpy.minimum(scores * 10, 9).astype(int), scores - right)
    return float(numpy.abs(gaps).sum() / len(pairs))
