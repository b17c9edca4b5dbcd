"""Gold quads, divided among the passages that the model would read."""

from collections.abc import Callable
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from ..errors import AcosError
from ..label import Label, extent, overlap
from ..storage import Window, read_windows
from ..text.normalize import Passage, normalize

PassageGetter = Callable[[list[Doc]], list[list[Passage]]]


class Lesson(NamedTuple):
    passage: Passage
    labels: list[Label]
    # The whole text, into which the offsets point.
    text: str
    domain: str | None
    # Where the data came from, for messages.
    origin: str


def gold_windows(doc: Doc) -> list[Window]:
    return [window for window in read_windows(doc) if window.annotated]


def origin_of(doc: Doc, windows: list[Window]) -> str:
    notes = (note for window in windows for note in window.notes)
    return next((n["origin"] for n in notes if "origin" in n), f"The text {doc[:12].text!r}")


def lessons_of(example: Example, get_passages: PassageGetter) -> list[Lesson]:
    """Passages are joined where a quad spans several, or does not say which one it is from."""
    doc = example.reference
    windows, text = gold_windows(doc), doc.text
    if not windows:
        return []
    origin = origin_of(doc, windows)
    if len({window.domain for window in windows}) > 1:
        raise AcosError(f"{origin}: one Doc cannot hold gold of several domains.")
    labelled = [
        (extent(label.ranges) if label.ranges else (window.start, window.end), label)
        for window in windows
        for label in window.labels
    ]
    ranges = [passage.chars((0, len(passage.words))) for passage in get_passages([doc])[0]]
    for chars, _ in labelled:
        joined = [other for other in ranges if overlap(other, chars)]
        if len(joined) > 1 and not any(a <= chars[0] and chars[1] <= b for a, b in joined):
            ranges = sorted(set(ranges) - set(joined) | {extent(joined)})
    lessons = []
    for start, end in ranges:
        labels = [label for chars, label in labelled if overlap((start, end), chars)]
        labels = [x for x in labels if all(overlap((start, end), term) for term in x.ranges)]
        passage = normalize(text[start:end], start)
        if labels or passage.has_content:
            lessons.append(Lesson(passage, labels, text, windows[0].domain, origin))
    return lessons
