"""Who decides a Doc's domain: the component's setting, then the user, then the Doc's words."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc

from ..doc.storage import read_windows
from ..model.loaded import LoadedModel
from ..text.domains import GENERAL
from ..text.language import ENGLISH, identify
from ..text.normalize import Passage, normalize
from .settings import AUTO, Settings

# The start of a review is enough to tell its field.
_SAMPLE_CHARACTERS = 2000


class DomainChoice(NamedTuple):
    domain: str
    # Whether the user set it on the Doc, so that it also holds for a later run.
    is_set: bool = False


def choose_doc_domain(
    doc: Doc, passages: list[Passage], is_english: bool, model: LoadedModel, settings: Settings
) -> DomainChoice:
    if settings.domain != AUTO:
        return DomainChoice(settings.domain)
    windows = read_windows(doc)
    wanted = {window.domain if window.domain_is_set else None for window in windows}
    domain = wanted.pop() if len(wanted) == 1 else None
    # On labelled data, the domain may name a scheme that this model has yet to learn.
    is_gold_only = domain not in model.spec.domains and any(w.annotated for w in windows)
    if domain and domain != AUTO and not is_gold_only:
        model.spec.check_domain(domain)
        return DomainChoice(domain, is_set=True)
    is_unplaced = not is_english and _places_only_english(model)
    if is_unplaced or (settings.categories is not None and GENERAL in model.spec.domains):
        return DomainChoice(GENERAL)
    words = (word for passage in passages for word in passage.words)
    return DomainChoice(model.domain_classifier.choose(words))


def choose_shared_domain(texts: Iterable[str], model: LoadedModel) -> str:
    starts = [text[:_SAMPLE_CHARACTERS] for text in texts]
    if _places_only_english(model):
        english = [text for text in starts if identify([text])[0].code == ENGLISH]
        if 2 * len(english) < len(starts):
            return GENERAL
        starts = english
    words = (normalize(text).words for text in starts)
    return model.domain_classifier.choose_for_all(filter(None, words)) or AUTO


def _places_only_english(model: LoadedModel) -> bool:
    """Whether the words that tell its domains are English ones. Other text is then general."""
    return model.spec.language == ENGLISH and GENERAL in model.spec.listed_domains
