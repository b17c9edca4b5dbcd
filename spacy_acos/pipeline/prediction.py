"""A batch of Docs on its way through the models, and back as windows."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from spacy.tokens import Doc, Span

from ..doc.char_quad import ELEMENTS, CharQuad
from ..doc.notes import Note
from ..doc.storage import Window, text_length
from ..errors import AcosError, AcosWarning, check_choice
from ..formats.codec import ParsedTarget
from ..model.extractor import Request
from ..model.loaded import LoadedModel
from ..model.spec import SMALL
from ..text.language import ENGLISH, identify
from ..text.layout import Layout, Side, find_layout, without_skipped
from ..text.layout.marks import NEGATIVE, NEUTRAL, POSITIVE
from ..text.normalize import Passage
from ..text.sentences import sentence_ranges
from .domain_choice import choose_doc_domain
from .settings import AUTO, Settings
from .settling import Settler

# The span group in which a Doc's parts are labelled "positive" or "negative", as by their columns.
SIDES = "acos_sides"
# Each model's requests, with what waits for their quads.
_Work = dict[LoadedModel, list[tuple[Request, Callable[[ParsedTarget], None]]]]


def predict_windows(
    docs: Sequence[Doc],
    passages: Sequence[list[Passage]],
    model: LoadedModel,
    settings: Settings,
    has_usual_spans: bool,
) -> list[list[Window]]:
    if settings.domain != AUTO:
        model.spec.check_domain(settings.domain)
    predictions, reviews = [], []
    work: _Work = defaultdict(list)
    for doc, divided in zip(docs, passages, strict=True):
        text = doc.text
        layout = _layout(doc, text, model, settings, has_usual_spans)
        kept = without_skipped(divided, layout) if layout.skipped else divided
        rated = {point.opinion[0] for point in layout.points if point.opinion}
        # A row of stars has nothing else to read.
        found = [x for x in kept if x.has_content or x.extent[0] in rated]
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
                request = Request(passage, domain, text, code or ENGLISH)
                work[reader].append((request, partial(_fill, window)))
        predictions.append(windows or [new_window(0, text_length(doc))])
        if layout.sides or layout.points:
            reviews.append(Settler(text, layout, windows))
    _read(work, model, settings)
    for windows in predictions:
        _drop_repeats(windows)
    _settle(reviews, model, settings)
    for window in (window for windows in predictions for window in windows):
        window.quads = [_referring_back(quad, window) for quad in window.quads]
    return predictions


def _referring_back(quad: CharQuad, window: Window) -> CharQuad:
    """The layout may have given the quad an aspect, or joined its window to its referent's."""
    if not quad.referent or (not quad.aspect and quad.referent[1] <= window.start):
        return quad
    is_inside = not quad.aspect and quad.referent[0] >= window.start
    return quad.resolved() if is_inside else quad._replace(referent=None)


def _fill(window: Window, target: ParsedTarget) -> None:
    window.quads, window.notes = target.quads, window.notes + target.notes


def _read(work: _Work, model: LoadedModel, settings: Settings) -> None:
    for reader in work.keys() - {model}:
        _fetch(reader, {request.lang for request, _ in work[reader]})
    for reader, pairs in work.items():
        targets = reader.extract([request for request, _ in pairs], settings.decoding)
        for (_, take), target in zip(pairs, targets, strict=True):
            take(target)


def _settle(reviews: list[Settler], model: LoadedModel, settings: Settings) -> None:
    work: _Work = defaultdict(list)
    for review in reviews:
        for probe, window in review.probes():
            if reader := model.reader_of(lang := window.lang or ENGLISH):
                request = probe.request(str(window.domain), lang)
                work[reader].append((request, partial(review.settle, probe, window)))
    _read(work, model, settings)
    for review in reviews:
        review.finish()


def _layout(
    doc: Doc, text: str, model: LoadedModel, settings: Settings, has_usual_spans: bool
) -> Layout:
    """The rules are those that the bundled models' labels follow, so other models do without."""
    spec = model.spec
    names = spec.listed_domains if settings.domain == AUTO else [settings.domain]
    if not all(
        {*scheme.elements, *scheme.sentiments} == {*ELEMENTS, POSITIVE, NEUTRAL, NEGATIVE}
        for scheme in map(spec.domains.__getitem__, names)
    ):
        if SIDES in doc.spans:
            warnings.warn(
                "This model has other elements or sentiments than the bundled ones, so text in "
                "liked and disliked columns is read as any other.",
                AcosWarning,
                stacklevel=2,
            )
        return Layout()
    if columns := sides_of(doc):
        return find_layout(text, columns)
    is_from_bundled = spec.language or spec.decoder == SMALL
    # spaCy takes a Doc of one token to have its sentence.
    has_sentences = len(doc) > 1 and doc.has_annotation("SENT_START")
    is_ours = is_from_bundled and has_usual_spans and not has_sentences
    return find_layout(text) if is_ours else Layout()


def sides_of(doc: Doc) -> list[Side]:
    return sorted(map(_side, doc.spans.get(SIDES, ())))


def _side(span: Span) -> Side:
    check_choice(f"A label in doc.spans[{SIDES!r}]", span.label_, (POSITIVE, NEGATIVE))
    return Side((span.start_char, span.end_char), span.label_)


def fetch_for(texts: Iterable[str], model: LoadedModel) -> None:
    """Fetch the small model's encoder now, if one of the texts will need it."""
    if small := model.multilingual:
        cut = ([text[start:end] for start, end in sentence_ranges(text)] for text in texts)
        codes = (language.code for sentences in cut for language in identify(sentences))
        if code := next((x for x in codes if x and model.reader_of(x) is small), None):
            _fetch(small, [code])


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
