"""A result for each text, the same in one process and in a Ray actor."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import AcosError
from ..pipeline.prediction import SIDES
from ..text.layout import Side
from ..text.tokenizing import make_doc
from .results import LANG, LANGUAGE, Result

MAX_CHARACTERS = 100_000
# A chunk is saved whole, so an interruption loses about half a minute of work on two cores.
_CHUNK_CHARACTERS = {"cpu": 40_000, "cuda": 1_000_000}
_CHUNK_ROWS = 20_000


class SidedText(str):
    """A review with the places of its columns of what was liked and disliked."""

    sides: Sequence[Side]

    @classmethod
    def of(cls, text: str, sides: Sequence[Side]) -> "SidedText":
        sided = cls(text)
        sided.sides = sides
        return sided


def sides_of(text: str) -> Sequence[Side]:
    return text.sides if isinstance(text, SidedText) else ()


def review_fault(text: Any) -> str | None:
    if isinstance(text, list | dict | bytes):
        return f"the review is a {type(text).__name__}, not text"
    if isinstance(text, str) and len(text) > MAX_CHARACTERS:
        return f"the review has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
    return None


def readable(value: Any) -> str:
    """A cell as text that spaCy can hold. An empty cell may be None or NaN."""
    text = "" if value is None or value != value else str(value)
    return text.encode(errors="replace").decode()


def language_of_doc(doc: Doc) -> str | None:
    """The language of a text, or of a part of it, that the model could not read."""
    notes = (note for note in doc._.acos_notes if note["kind"] == "language")
    return next((note["language"] for note in notes), None)


def analyze(nlp: Language, texts: Sequence[str]) -> list[Result]:
    # Without a zone, the vocabulary would keep every word of the stream.
    with nlp.memory_zone():
        try:
            return [_result(doc) for doc in nlp.pipe(_doc(nlp, text) for text in texts)]
        except AcosError as error:
            # spaCy does not clean up a zone that an error leaves, and the pipeline is used again.
            message = str(error)
    raise AcosError(message)


def _doc(nlp: Language, text: str) -> Doc:
    doc = make_doc(nlp, str(text))
    if sides := sides_of(text):
        spans = (doc.char_span(*chars, side, alignment_mode="expand") for chars, side in sides)
        doc.spans[SIDES] = [span for span in spans if span is not None]
    return doc


def _result(doc: Doc) -> Result:
    result = {
        "domain": doc._.acos_domain if doc.text.strip() else None,
        "quads": [quad.to_dict() for quad in doc._.quads],
        LANG: doc._.acos_lang,
    }
    language = language_of_doc(doc)
    return result | {LANGUAGE: language} if language else result


def chunks(texts: Iterable[str], device: str) -> Iterator[list[str]]:
    """The first are small, so that the progress bar soon knows the time left."""
    largest = _CHUNK_CHARACTERS[device]
    chunk, size, limit = [], 0, largest // 16
    for text in texts:
        chunk.append(text)
        size += len(text)
        if size >= limit or len(chunk) >= _CHUNK_ROWS:
            yield chunk
            chunk, size, limit = [], 0, min(2 * limit, largest)
    if chunk:
        yield chunk
