"""A batch of Docs on its way through the models, and back as windows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from spacy.tokens import Doc

from ..doc.notes import Note
from ..doc.storage import Window, text_length
from ..errors import AcosError
from ..model.extractor import Request
from ..model.loaded import LoadedModel
from ..text.language import ENGLISH, identify
from ..text.normalize import Passage
from .domain_choice import choose_doc_domain
from .settings import AUTO, Settings


def predict_windows(
    docs: Sequence[Doc], passages: Sequence[list[Passage]], model: LoadedModel, settings: Settings
) -> list[list[Window]]:
    if settings.domain != AUTO:
        model.spec.check_domain(settings.domain)
    predictions = []
    # Each model's requests, with the windows that wait for their quads.
    work: dict[LoadedModel, list[tuple[Request, Window]]] = defaultdict(list)
    for doc, divided in zip(docs, passages, strict=True):
        text, found = doc.text, [passage for passage in divided if passage.has_content]
        ranges = [passage.extent for passage in found]
        usual = doc.lang_ if model.reader_of(doc.lang_) else ENGLISH
        languages = identify([text[slice(*chars)] for chars in ranges], usual)
        sizes = ((x.code, len(passage.key)) for x, passage in zip(languages, found, strict=True))
        is_english = sum(size if code in (ENGLISH, None) else -size for code, size in sizes) >= 0
        domain, is_set = choose_doc_domain(doc, found, is_english, model, settings)
        elements = model.spec.domains[domain].elements
        new_window = partial(Window, domain=domain, elements=elements, domain_is_set=is_set)
        windows = []
        for passage, chars, (code, has_english) in zip(found, ranges, languages, strict=True):
            windows.append(window := new_window(*chars, lang=code))
            if not (reader := model.reader_of(code or ENGLISH)):
                window.notes.append(Note(kind="language", language=str(code)))
            if reader := reader or (model if has_english else None):
                work[reader].append((Request(passage, domain, text, code or ENGLISH), window))
        predictions.append(windows or [new_window(0, text_length(doc))])
    for reader in work.keys() - {model}:
        _fetch(reader, {request.lang for request, _ in work[reader]})
    for reader, pairs in work.items():
        targets = reader.extract([request for request, _ in pairs], settings.decoding)
        for (_, window), target in zip(pairs, targets, strict=True):
            window.quads, window.notes = target.quads, window.notes + target.notes
    for windows in predictions:
        _drop_repeats(windows)
    return predictions


def _fetch(reader: LoadedModel, languages: Iterable[str]) -> None:
    try:
        if not reader.is_ready:
            reader.fetch()
    except AcosError as error:
        raise AcosError(
            f"Text in another language than English ({', '.join(sorted(languages))}) needs the "
            f"small model's encoder, which `spacy-acos download` fetches. {error}"
        ) from error


def _drop_repeats(windows: list[Window]) -> None:
    """Strided spans overlap, and may both hold one quad. The first keeps it."""
    overlapping: list[Window] = []
    for window in windows:
        overlapping = [other for other in overlapping if other.end > window.start]
        seen = [quad for other in overlapping for quad in other.quads]
        window.quads = [quad for quad in window.quads if not any(map(quad.repeats, seen))]
        overlapping.append(window)
