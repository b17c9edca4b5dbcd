"""The spec that gold data calls for: its domains, their labels and their words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import srsly

from ..doc.char_quad import ELEMENTS, elements_of
from ..errors import AcosError
from ..formats.scheme import Scheme, describe
from ..model.spec import SMALL, ModelSpec
from ..text.domains import count_words
from ..text.language import foreign_language
from .gold import GoldPassage
from .hyperparameters import TrainingSettings

DEFAULT_FORMAT = {"name": "spacy-acos.Nat.v1"}
_LANGUAGE_SAMPLE = 500
_STRAY_FOREIGN_SHARE = 0.05


def extend_spec(
    spec: ModelSpec | None, gold: Sequence[GoldPassage], settings: TrainingSettings
) -> ModelSpec:
    """Add the domains and labels of `gold` to `spec`, if there is one, as `settings` say."""
    spec = spec or ModelSpec([DEFAULT_FORMAT], {})
    given = settings.descriptions or {}
    descriptions = srsly.read_json(given) if isinstance(given, str) else given
    by_domain = defaultdict(list)
    for item in gold:
        by_domain[item.domain].append(item)
    domains, words = dict(spec.domains), dict(spec.domain_words)
    for name, items in by_domain.items():
        domains[name] = _extend_scheme(domains.get(name, Scheme({}, [], ())), items, descriptions)
        # Data sets are weighted by repeating them, which says nothing of their words.
        counts = count_words({tuple(item.passage.words) for item in items})
        before = words.get(name, {})
        words[name] = {w: before.get(w, 0) + counts.get(w, 0) for w in {**before, **counts}}
    # An English model that is taught another language must be allowed to read it.
    language = None if spec.language and has_foreign_text([x.text for x in gold]) else spec.language
    if spec.decoder == SMALL:
        # Training wears the other domains away, and they would share the new sentiments.
        domains = {name: replace(domains[name], listed=True) for name in by_domain}
        words = {name: words[name] for name in by_domain}
        taught = filter(None, map(foreign_language, {item.text for item in gold}))
        languages = sorted({*spec.small_languages, *taught})
        return replace(
            spec, domains=domains, domain_words=words, language=language, small_languages=languages
        )
    # Further views are only worth a vote if training keeps them up, so they must be asked for.
    formats = settings.formats or spec.formats[:1]
    length = settings.max_target_length or spec.max_target_length
    return ModelSpec(formats, domains, length, domain_words=words, language=language)


def has_foreign_text(texts: Sequence[str]) -> bool:
    sample = texts[:: 1 + len(texts) // _LANGUAGE_SAMPLE]
    return sum(map(bool, map(foreign_language, sample))) > _STRAY_FOREIGN_SHARE * len(sample)


def _extend_scheme(
    known: Scheme, gold: Sequence[GoldPassage], descriptions: Mapping[str, str]
) -> Scheme:
    quads = [quad for item in gold for quad in item.quads]
    filled = {*known.elements, *elements_of(quads)}
    if not filled:
        raise AcosError(
            f"The training data for the domain {gold[0].domain!r} holds no quad at all."
        )
    categories = {c: describe(c) for c in sorted({x.category for x in quads if x.category})}
    categories |= known.categories
    return replace(
        known,
        categories={label: descriptions.get(label, text) for label, text in categories.items()},
        sentiments=sorted({*known.sentiments, *(x.sentiment for x in quads if x.sentiment)}),
        elements=tuple(element for element in ELEMENTS if element in filled),
    )
