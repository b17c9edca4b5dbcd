"""Who decides a Doc's domain: the component's setting, then the user, then the Doc's words."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..doc.storage import read_windows
from ..model.loaded import LoadedModel
from ..text.domains import GENERAL
from ..text.normalize import Passage
from .settings import AUTO, Settings


class DomainChoice(NamedTuple):
    domain: str
    # Whether the user set it on the Doc, so that it also holds for a later run.
    is_set: bool = False


def choose_doc_domain(
    doc: Doc, passages: list[Passage], model: LoadedModel, settings: Settings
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
    if settings.categories is not None and GENERAL in model.spec.domains:
        return DomainChoice(GENERAL)
    words = (word for passage in passages for word in passage.words)
    return DomainChoice(model.domain_classifier.choose(words))
