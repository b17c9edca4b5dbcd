"""A trained pipeline's scores on a test split."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from spacy.language import Language

from spacy_acos.corpus.docs import read_examples
from spacy_acos.formats.codec import NORMALIZATIONS
from spacy_acos.model.generation import Constraint, Engine, Generation, Search
from spacy_acos.model.t5.generating import T5Extractor
from spacy_acos.pipeline.loading import generator_of
from spacy_acos.training.evaluation import evaluate

from .prepare import corpus_path


class _RememberingEngine:
    """Normalisations that search alike share their targets, since beams take minutes on a CPU."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._generated: dict[tuple[Any, ...], list[Generation]] = {}

    def generate(
        self,
        sources: Sequence[Sequence[int]],
        search: Search,
        constraints: Sequence[Constraint] | None = None,
    ) -> list[Generation]:
        key = (search, tuple(constraints or ()), *map(tuple, sources))
        if key not in self._generated:
            self._generated[key] = self._engine.generate(sources, search, constraints)
        return self._generated[key]


def score_on_test(nlp: Language, dataset: str) -> dict[str, Any]:
    """The scores under each normalisation."""
    examples, scores = list(read_examples(corpus_path(dataset, "test"), nlp)), {}
    component = generator_of(nlp)
    extractor = cast(T5Extractor, component.loaded_model.extractor)
    extractor.engine = _RememberingEngine(extractor.engine)
    for mode in NORMALIZATIONS:
        decoding = replace(component.settings.decoding, normalization=mode)
        component.settings = replace(component.settings, decoding=decoding)
        scores[mode] = evaluate(nlp, examples)
    return scores
