"""The `acos_generator` component."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, noop

from ..errors import AcosError, AcosWarning
from ..formats.codec import NORMALIZATIONS, Reading
from ..label import ELEMENTS, TERMS
from ..model.checkpoint import BUNDLED
from ..model.extractor import DECODINGS, Decoding, Request
from ..model.language import check_domain
from ..quad import covering_span
from ..storage import Window, text_length, write_windows
from ..text.normalize import Passage
from ..text.windows import SpanGetter, passages
from .runtime import ENGINES, Runtime
from .teaching import Teacher, TrainingOptions

# A GPU is only kept busy by thousands of sentences, so it reads this many batches at a time.
_GPU_BATCHES = 4


class AcosGenerator(TrainablePipe):
    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        runtime: Runtime,
        decoding: Decoding,
        domain: str,
        spans_key: str | None,
        max_words: int,
        get_spans: SpanGetter,
        scorer: Callable[..., Any] | None,
    ) -> None:
        _check_settings(decoding, runtime.engine, max_words)
        # spaCy only calls finish_update on a pipe with a model. The weights are torch's.
        super().__init__(vocab, noop(), name)
        self._runtime, self._decoding, self._domain = runtime, decoding, domain
        self._spans_key, self._max_words, self._get_spans = spans_key, max_words, get_spans
        self._teacher: Teacher | None = None
        self.scorer = scorer
        self.counts: Counter[str] = Counter()

    @property
    def domains(self) -> tuple[str, ...]:
        return tuple(self._runtime.card.listed_domains)

    @property
    def elements(self) -> tuple[str, ...]:
        """The elements that the model predicts."""
        schemes = self._schemes()
        return tuple(name for name in ELEMENTS if any(name in s.elements for s in schemes))

    @property
    def labels(self) -> tuple[str, ...]:
        """The categories. spaCy asks at every `nlp.meta`, which is no reason for a download."""
        if self._runtime.model != BUNDLED and not self._runtime.is_loaded:
            return ()
        return tuple(sorted({label for scheme in self._schemes() for label in scheme.categories}))

    def _schemes(self) -> list[Any]:
        schemes = self._runtime.card.domains
        names = [self._domain] if self._domain in schemes else self.domains
        return [schemes[name] for name in names]

    @contextmanager
    def _assume_domain(self, domain: str | None) -> Iterator[None]:
        """For scoring gold of a known domain, where the setting is "auto"."""
        setting = self._domain
        if setting == "auto" and domain in self._runtime.card.domains:
            self._domain = str(domain)
        try:
            yield
        finally:
            self._domain = setting

    def _passages(self, docs: list[Doc]) -> list[list[Passage]]:
        return [passages(spans, self._max_words) for spans in self._get_spans(docs)]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        on_gpu = self._runtime.device_type == "cuda"
        return super().pipe(stream, batch_size=batch_size * (_GPU_BATCHES if on_gpu else 1))

    def predict(self, docs: Iterable[Doc]) -> list[list[Window]]:
        docs, card = list(docs), self._runtime.card
        if self._domain != "auto":
            check_domain(card, self._domain)
        requests = []
        for found in self._passages(docs):
            domain = self._domain
            if domain == "auto":
                domain = self._runtime.language.choose_domain(found)
            requests.append((domain, [passage for passage in found if passage.has_content]))
        flat = [Request(passage, domain) for domain, found in requests for passage in found]
        readings = iter(self._runtime.extract(flat, self._decoding))
        predictions = []
        for doc, (domain, found) in zip(docs, requests, strict=True):
            elements = card.domains[domain].elements
            windows = _windows(zip(found, readings, strict=False), domain, elements)
            predictions.append(windows or [Window(0, text_length(doc), [], domain, elements)])
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Window]]) -> None:
        kinds: Counter[str] = Counter()
        for doc, windows in zip(docs, predictions, strict=True):
            write_windows(doc, windows)
            kinds.update(note["kind"] for window in windows for note in window.notes)
            if self._spans_key is not None:
                terms = {
                    (chars, name.upper())
                    for window in windows
                    for label in window.labels
                    for name in TERMS
                    if (chars := getattr(label, name))
                }
                doc.spans[self._spans_key] = [covering_span(doc, *term) for term in sorted(terms)]
        self.counts.update(kinds)
        if kinds["truncated"]:
            warnings.warn(
                "The model reached its length limit in some sentences. Their complete quads are "
                "kept, and doc._.acos_notes says which they are.",
                AcosWarning,
                stacklevel=2,
            )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        format: dict[str, Any] | None = None,
        extra_formats: Sequence[dict[str, Any]] = (),
        lora_rank: int = 16,
        sentiment_weight: float = 0.05,
        aspect_weight: float = 0.05,
        opinion_weight: float = 0.05,
        temperature: float = 0.25,
        descriptions: str | dict[str, str] | None = None,
        max_target_length: int | None = None,
        skip_bad: bool = False,
    ) -> None:
        """Check the gold data and learn its labels. With no data, a model stays as it is."""
        options = TrainingOptions(
            [format, *extra_formats] if format else [],
            lora_rank,
            (sentiment_weight, aspect_weight, opinion_weight),
            temperature,
            descriptions,
            max_target_length,
            skip_bad,
        )
        self._teacher = Teacher(self._runtime, self._passages, self._domain, options)
        self._teacher.prepare(get_examples(), nlp)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "AcosGenerator.update")
        if self._teacher is None:
            self._teacher = Teacher(self._runtime, self._passages, self._domain, TrainingOptions())
        losses = {} if losses is None else losses
        for part, loss in self._teacher.learn(examples, drop).items():
            key = self.name if part == "total" else f"{self.name}_{part}"
            losses[key] = losses.get(key, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._teacher:
            self._teacher.step(sgd)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if "model" not in exclude:
            self._runtime.save(Path(path) / "model")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "AcosGenerator":
        if "model" not in exclude:
            self._runtime.load(Path(path) / "model")
            self._teacher = None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(
            {} if "model" in exclude else {"model": self._runtime.to_files()}
        )

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "AcosGenerator":
        stored = srsly.msgpack_loads(bytes_data)
        if "model" in stored and "model" not in exclude:
            self._runtime.from_files(stored["model"])
            self._teacher = None
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # What training has cached, and the optimizer's state, stay behind.
        state = {**self.__dict__, "_teacher": None}
        return _restore, (self.vocab, self.name, self.scorer, state)


def _windows(
    read: Iterable[tuple[Passage, Reading]], domain: str, elements: tuple[str, ...]
) -> list[Window]:
    windows: list[Window] = []
    overlapping: list[Window] = []
    for passage, reading in read:
        start, end = passage.chars((0, len(passage.words)))
        # Strided spans overlap, and may both hold one quad.
        overlapping = [window for window in overlapping if window.end > start]
        seen = [label for window in overlapping for label in window.labels]
        labels = [label for label in reading.labels if not any(map(label.repeats, seen))]
        windows.append(Window(start, end, labels, domain, elements, reading.notes))
        overlapping.append(windows[-1])
    return windows


def _restore(vocab: Vocab, name: str, scorer: Any, state: dict[str, Any]) -> AcosGenerator:
    component = AcosGenerator.__new__(AcosGenerator)
    TrainablePipe.__init__(component, vocab, noop(), name)
    component.__dict__.update(state)
    component.scorer = scorer
    return component


def _check_settings(decoding: Decoding, engine: str, max_words: int) -> None:
    for name, value, choices in (
        ("decoding", decoding.method, DECODINGS),
        ("normalization", decoding.normalization, NORMALIZATIONS),
        ("engine", engine, ENGINES),
    ):
        if value not in choices:
            raise AcosError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    if decoding.threshold is not None and not 0 <= decoding.threshold <= 1:
        raise AcosError(f"threshold must be from 0 to 1, not {decoding.threshold}.")
    if decoding.beams < 1 or max_words < 1:
        raise AcosError("beams and max_words must be at least 1.")
