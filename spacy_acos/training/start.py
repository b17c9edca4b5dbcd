"""What the first model knows of the new data's labels, and how it scores on them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from spacy.language import Language

from ..corpus.docs import to_docs, to_example
from ..corpus.record import Record, quads_of
from ..doc.char_quad import ELEMENTS, CharQuad, elements_of
from ..doc.storage import read_windows, write_windows
from ..model.checkpoint import BUNDLED, SMALL
from ..model.loaded import LoadedModel
from ..model.spec import ModelSpec
from ..pipeline.loading import generator_of, load_pipeline
from ..text.domains import GENERAL
from .evaluation import predict
from .schemes import has_foreign_text
from .split import Split


class Baseline(NamedTuple):
    description: str
    scores: dict[str, Any]


def usual_start(labelled: Sequence[Record]) -> str:
    """The model to train on `labelled`. T5 is the more accurate, but only in English."""
    return SMALL if has_foreign_text([record.text for record in labelled]) else BUNDLED


def is_small(model: LoadedModel) -> bool:
    return model.stored_spec is not None and model.stored_spec.decoder == SMALL


def knows_scheme(spec: ModelSpec, domain: str, quads: Sequence[CharQuad]) -> bool:
    scheme = spec.domains.get(domain)
    if not scheme or scheme.elements != elements_of(quads):
        return False
    known = {None, *scheme.categories, *scheme.sentiments}
    return all({quad.category, quad.sentiment} <= known for quad in quads)


def for_one_domain(spec: ModelSpec, domain: str, quads: Sequence[CharQuad]) -> ModelSpec:
    """`spec` with only `domain` on offer, since training wears the others away.

    Where `quads` have labels of the user's own, they replace the model's for that domain.
    """
    keeps_scheme = knows_scheme(spec, domain, quads)
    domains = {
        name: replace(scheme, listed=name == domain)
        for name, scheme in spec.domains.items()
        if name != domain or keeps_scheme
    }
    return replace(spec, domains=domains, domain_words={})


def score_untrained(
    model: str, spec: ModelSpec | None, device: str, split: Split
) -> Baseline | None:
    """The best that `model` does untrained on `split.dev`, on `device`, if its `spec` fits."""
    train, dev, domain = split
    quads = quads_of(train)
    categories = sorted({quad.category for quad in quads if quad.category})
    settings: dict[str, Any] = {"domain": domain}
    description = f"the domain {domain}"
    if spec and not knows_scheme(spec, domain, quads) and GENERAL in spec.listed_domains:
        settings, description = {"domain": GENERAL}, f"the domain {GENERAL}"
        if len({name.casefold() for name in categories}) > 1:
            settings["categories"] = categories
            description += ", with your categories' names as --categories"
    if not spec or settings["domain"] not in spec.domains:
        return None
    return Baseline(description, score(load_pipeline(model, device=device, **settings), dev, quads))


def score(nlp: Language, dev: Sequence[Record], trained: Sequence[CharQuad]) -> dict[str, Any]:
    """The scores of `nlp` on `dev`, on those elements alone that the `trained` quads have."""
    unlabelled: dict[str, Any] = dict.fromkeys(set(ELEMENTS) - set(elements_of(trained)))
    examples = predict(nlp, map(to_example, to_docs(dev, nlp)))
    for doc in (example.predicted for example in examples):
        windows = read_windows(doc)
        cut = [replace(w, quads=[x._replace(**unlabelled) for x in w.quads]) for w in windows]
        write_windows(doc, cut)
    return generator_of(nlp).score(examples)
