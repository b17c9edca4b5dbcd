"""The entry point. Every `spacy.blank` loads it, so it imports no transformers and no weights."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..text.windows import SpanGetter, sentence_spans
from ..training import schedule  # noqa: F401
from .component import AcosGenerator
from .settings import Settings


@registry.misc("spacy-acos.sentence_spans.v1")
def create_sentence_spans() -> SpanGetter:
    return sentence_spans


@Language.factory(
    "acos_generator",
    assigns=["doc._.quads", "doc._.acos_domain", "doc._.acos_notes", "doc.spans"],
    default_config={
        **Settings().to_config(),
        "get_spans": {"@misc": "spacy-acos.sentence_spans.v1"},
        "scorer": {"@scorers": "spacy-acos.Scorer.v1"},
    },
    default_score_weights={"acos_f": 1.0, "acos_p": 0.0, "acos_r": 0.0},
)
def make_acos_generator(
    nlp: Language,
    name: str,
    *,
    model: str,
    domain: str,
    device: str,
    decoding: str,
    threshold: float | None,
    spans_key: str | None,
    beams: int,
    constrained: bool,
    normalization: str,
    engine: str,
    max_words: int,
    get_spans: Callable[..., Any],
    scorer: Callable[..., Any] | None,
) -> AcosGenerator:
    # spaCy checks a config against this signature, so each setting has to be listed.
    settings = Settings.from_config(locals())
    return AcosGenerator(nlp.vocab, name, settings=settings, get_spans=get_spans, scorer=scorer)
