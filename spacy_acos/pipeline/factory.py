"""The entry point. Every `spacy.blank` loads it, so it imports no transformers and no weights."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import torch
from spacy.language import Language
from spacy.util import registry
from thinc.api import Ops, get_current_ops
from thinc.backends import context_ops

from ..errors import AcosWarning
from ..text.tokenizing import guard_tokenizer
from ..text.windows import create_sentence_spans
from ..training import schedule  # noqa: F401
from .component import AcosGenerator
from .settings import Settings

FACTORY = "acos_generator"

# Thinc makes itself CPU ops at first need, and new ones at each `spacy.require_cpu()`. spaCy loads
# this module before it needs any, so ops that are already there were asked for.
_default_ops: ContextVar[Ops | None] = ContextVar("default_ops")
_default_ops.set(None if context_ops.get() else get_current_ops())

registry.misc("spacy-acos.sentence_spans.v1", func=create_sentence_spans)


@Language.factory(
    FACTORY,
    assigns=[
        "doc._.quads",
        "doc._.acos_domain",
        "doc._.acos_lang",
        "doc._.acos_notes",
        "doc.spans",
    ],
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
    categories: Any,
    get_spans: Callable[..., Any],
    scorer: Callable[..., Any] | None,
) -> AcosGenerator:
    device = _required_device() if device == "auto" else device
    # spaCy checks a config against this signature, so each setting has to be listed.
    settings = Settings.from_config(locals())
    if others := [other for other, factory in nlp.pipe_factories.items() if factory == FACTORY]:
        warnings.warn(
            f"A Doc holds one set of quads, so whichever of {name!r} and {others[0]!r} runs later "
            "replaces the other's. To keep both, use two pipelines.",
            AcosWarning,
            stacklevel=2,
        )
    guard_tokenizer(nlp)
    return AcosGenerator(nlp.vocab, name, settings=settings, get_spans=get_spans, scorer=scorer)


def _required_device() -> str:
    """What `spacy.require_cpu()` or `spacy.require_gpu()` asked for, or else "auto"."""
    ops = get_current_ops()
    if ops.device_type == "gpu" and torch.cuda.is_available():
        return f"cuda:{torch.cuda.current_device()}"
    # Another thread has default ops of its own, which cannot be told from required ones.
    return "auto" if ops is _default_ops.get(ops) else "cpu"
