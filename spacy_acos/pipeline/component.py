"""The `acos_generator` component."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer, noop

from ..doc.char_quad import ELEMENTS
from ..doc.span_group import write_span_group
from ..doc.storage import Window, write_windows
from ..errors import AcosError, AcosWarning
from ..formats.scheme import Scheme
from ..model.checkpoint import BUNDLED_NAMES
from ..model.loaded import LoadedModel
from ..model.saving import load_model, model_from_files, model_to_files, save_model
from ..text.normalize import Passage
from ..text.windows import SpanGetter, passages, sentence_spans
from ..topics.categorizer import Categorizer
from ..training.hyperparameters import TrainingSettings, takes_training_settings
from ..training.session import TrainingSession
from .asking import Question, ask_docs
from .categories import apply_categories, check_config_can_hold, with_category
from .domain_choice import choose_shared_domain
from .mentions import Answer, answer_mentions
from .prediction import predict_windows
from .settings import AUTO, Settings

# A GPU is only kept busy by thousands of sentences, so it reads this many batches at a time.
_GPU_BATCHES = 4


class AcosGenerator(TrainablePipe):
    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        settings: Settings,
        get_spans: SpanGetter,
        scorer: Callable[..., Any] | None,
    ) -> None:
        # spaCy only calls finish_update on a pipe with a model. The weights are torch's.
        super().__init__(vocab, noop(), name)
        self.settings, self.scorer, self._get_spans = settings, scorer, get_spans
        self.counts: Counter[str] = Counter()
        self._categorizer = (
            None if settings.categories is None else Categorizer(settings.categories)
        )
        self.loaded_model = LoadedModel(settings.model)

    @property
    def loaded_model(self) -> LoadedModel:
        """With the weights as they are now, if it is being trained. Setting it ends training."""
        return self._session.current_model() if self._session else self._start_model

    @loaded_model.setter
    def loaded_model(self, model: LoadedModel) -> None:
        self._start_model = model
        self._session: TrainingSession | None = None

    @property
    def domains(self) -> tuple[str, ...]:
        return tuple(self.loaded_model.spec.listed_domains)

    @property
    def elements(self) -> tuple[str, ...]:
        """The elements that the model predicts."""
        schemes = self._schemes()
        elements = tuple(name for name in ELEMENTS if any(name in s.elements for s in schemes))
        return with_category(elements) if self._categorizer else elements

    @property
    def labels(self) -> tuple[str, ...]:
        """The categories. spaCy asks at every `nlp.meta`, which is no reason for a download."""
        if self._categorizer:
            return tuple(self._categorizer.labels)
        if self.settings.model.model not in BUNDLED_NAMES and not self.loaded_model.is_located:
            return ()
        return tuple(sorted({label for scheme in self._schemes() for label in scheme.categories}))

    def _schemes(self) -> list[Scheme]:
        schemes, domain = self.loaded_model.spec.domains, self.settings.domain
        return [schemes[name] for name in ([domain] if domain in schemes else self.domains)]

    def choose_domain(self, texts: Iterable[str]) -> str:
        """One domain for all the texts. "auto" if they mix fields and there is no `general`."""
        return choose_shared_domain(texts, self.loaded_model)

    def passages(self, docs: list[Doc]) -> list[list[Passage]]:
        return [passages(spans, self.settings.max_words) for spans in self._get_spans(docs)]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        on_gpu = self.loaded_model.device_type == "cuda"
        return super().pipe(stream, batch_size=batch_size * (_GPU_BATCHES if on_gpu else 1))

    def predict(self, docs: Iterable[Doc]) -> list[list[Window]]:
        docs = list(docs)
        predictions = predict_windows(
            docs,
            self.passages(docs),
            self.loaded_model,
            self.settings,
            self._get_spans is sentence_spans,
        )
        if self._categorizer:
            apply_categories(self._categorizer, docs, predictions)
        return predictions

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Window]]) -> None:
        kinds: Counter[str] = Counter()
        for doc, windows in zip(docs, predictions, strict=True):
            write_windows(doc, windows)
            kinds.update(note["kind"] for window in windows for note in window.notes)
            if self.settings.spans_key is not None:
                write_span_group(doc, windows, self.settings.spans_key)
        self.counts.update(kinds)
        if kinds["truncated"]:
            warnings.warn(
                "The model reached its length limit in some sentences. Their complete quads are "
                "kept, and doc._.acos_notes says which they are.",
                AcosWarning,
                stacklevel=2,
            )

    def ask(self, doc: Doc, question: Question) -> Answer:
        """What `doc` says of `question`: a topic in a word or a few, or a Span of the Doc."""
        return self.ask_many([doc], [question])[0][0]

    def ask_many(
        self,
        docs: Iterable[Doc],
        questions: Iterable[Question] | Callable[[Doc], Iterable[Question]],
        *,
        batch_size: int = 1000,
    ) -> list[list[Answer]]:
        """For each of the `docs`, an answer to each question, `batch_size` Docs at a time.

        `questions` is one list for all, or a function that gives a Doc's own, such as
        `lambda doc: doc.ents`.
        """
        if isinstance(docs, Doc) or isinstance(questions, Question):
            raise AcosError("ask_many takes a list of Docs and a list of questions. Or use ask.")
        asked = questions if callable(questions) else list(questions)
        batches = minibatch(docs, batch_size)
        return [row for batch in batches for row in ask_docs(batch, asked, self._answer_spans)]

    def _answer_spans(self, spans: list[Span]) -> list[Answer]:
        return answer_mentions(spans, self.loaded_model, self.passages)

    @takes_training_settings
    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        **settings: Any,
    ) -> None:
        """Check the gold data and learn its labels. With no data, a model stays as it is."""
        session = self._new_session(TrainingSettings(**settings))
        session.prepare(list(get_examples()))
        self._session = session

    def _new_session(self, settings: TrainingSettings) -> TrainingSession:
        domain = None if self.settings.domain == AUTO else self.settings.domain
        return TrainingSession(self.loaded_model, self.passages, domain, settings)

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
        self._session = self._session or self._new_session(TrainingSettings())
        losses = {} if losses is None else losses
        for part, loss in self._session.accumulate(examples, drop).items():
            key = self.name if part == "total" else f"{self.name}_{part}"
            losses[key] = losses.get(key, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._session:
            self._session.step(sgd)

    @property
    def steps_passed_over(self) -> int:
        """Those that a resumed run had done before, which give no losses."""
        return self._session.steps_passed_over if self._session else 0

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        examples = list(examples)
        if self._session:
            self._session.check_dev([example.reference for example in examples])
        return super().score(examples, **options)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self.settings.categories is not None:
            check_config_can_hold(self.settings.categories)
        if "model" not in exclude:
            save_model(self.loaded_model, Path(path) / "model")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "AcosGenerator":
        if "model" not in exclude:
            self.loaded_model = load_model(Path(path) / "model", self.settings.model)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        stored = {} if "model" in exclude else {"model": model_to_files(self.loaded_model)}
        return srsly.msgpack_dumps(stored)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "AcosGenerator":
        stored = srsly.msgpack_loads(bytes_data)
        if "model" in stored and "model" not in exclude:
            self.loaded_model = model_from_files(stored["model"], self.settings.model)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # What training has cached, and the optimizer's state, stay behind.
        stored = self.to_bytes(exclude=() if self.loaded_model.is_located else ["model"])
        options = {"settings": self.settings, "get_spans": self._get_spans, "scorer": self.scorer}
        return _unpickle, (self.vocab, self.name, options, stored)


def _unpickle(vocab: Vocab, name: str, options: dict[str, Any], stored: bytes) -> AcosGenerator:
    return AcosGenerator(vocab, name, **options).from_bytes(stored)
