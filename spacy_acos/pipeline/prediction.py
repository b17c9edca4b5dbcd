"""A batch of Docs on its way through the model, and back as windows."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..doc.notes import Note
from ..doc.storage import Window, text_length
from ..formats.codec import ParsedTarget
from ..model.loaded import LoadedModel
from ..model.t5.verbalizer import Request
from ..text.normalize import Passage
from .domain_choice import choose_doc_domain
from .foreign_text import foreign_languages
from .merging import merge_windows
from .settings import AUTO, Settings


def predict_windows(
    docs: Sequence[Doc], passages: Sequence[list[Passage]], model: LoadedModel, settings: Settings
) -> list[list[Window]]:
    if settings.domain != AUTO:
        model.spec.check_domain(settings.domain)
    plans, requests = [], []
    for doc, divided in zip(docs, passages, strict=True):
        found = [passage for passage in divided if passage.has_content]
        choice = choose_doc_domain(doc, found, model, settings)
        is_english = model.spec.language == "en"
        languages = foreign_languages(doc.text, found) if is_english else [None] * len(found)
        pairs = list(zip(found, languages, strict=True))
        plans.append((choice, pairs))
        requests += [Request(passage, choice.domain) for passage, foreign in pairs if not foreign]
    targets = iter(model.extract(requests, settings.decoding))
    predictions = []
    for doc, ((domain, is_set), pairs) in zip(docs, plans, strict=True):
        results = [(p, _unread(foreign) if foreign else next(targets)) for p, foreign in pairs]
        elements = model.spec.domains[domain].elements
        windows = merge_windows(results, domain, elements)
        windows = windows or [Window(0, text_length(doc), [], domain, elements)]
        langs = [foreign or "en" for _, foreign in pairs] or [None]
        predictions.append(
            [replace(x, domain_is_set=is_set, lang=y) for x, y in zip(windows, langs, strict=True)]
        )
    return predictions


def _unread(language: str) -> ParsedTarget:
    return ParsedTarget(notes=[Note(kind="language", language=language)])
