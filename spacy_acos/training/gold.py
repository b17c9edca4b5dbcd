"""Gold quads, divided among the passages that the model would read."""

from collections.abc import Callable
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..doc.char_quad import CharQuad, extent, overlap
from ..doc.storage import Window, read_windows
from ..errors import AcosError
from ..model.spec import ModelSpec
from ..text.normalize import Passage, normalize

PassageGetter = Callable[[list[Doc]], list[list[Passage]]]


class GoldPassage(NamedTuple):
    passage: Passage
    quads: list[CharQuad]
    # The whole text, into which the offsets point.
    text: str
    domain: str
    # Where the data came from, for messages.
    origin: str

    @property
    def identity(self) -> tuple[Any, ...]:
        offsets = self.passage.offsets
        return self.domain, self.text, offsets[0], offsets[-1], tuple(self.quads)


def gold_windows(doc: Doc) -> list[Window]:
    return [window for window in read_windows(doc) if window.annotated]


def origin_of(doc: Doc, windows: list[Window]) -> str:
    notes = (note for window in windows for note in window.notes)
    return next((n["origin"] for n in notes if "origin" in n), f"The text {doc[:12].text!r}")


def default_domain(setting: str | None, spec: ModelSpec | None) -> str | None:
    """For gold that names none. None where the model has several to choose from."""
    if setting or spec is None:
        return setting or "default"
    return spec.listed_domains[0] if len(spec.domains) == 1 else None


def gold_passages(doc: Doc, get_passages: PassageGetter, domain: str | None) -> list[GoldPassage]:
    """Passages are joined where a quad spans several, or does not say which one it is from."""
    windows, text = gold_windows(doc), doc.text
    if not windows:
        return []
    origin = origin_of(doc, windows)
    if len({window.domain for window in windows}) > 1:
        raise AcosError(f"{origin}: one Doc cannot hold gold of several domains.")
    if not (domain := windows[0].domain or domain):
        raise AcosError(
            f"{origin} has no domain, and this model has several. Convert the data with --domain, "
            "set doc._.acos_domain, or set the component's domain."
        )
    located = [
        (extent(quad.ranges) if quad.ranges else (window.start, window.end), quad)
        for window in windows
        for quad in window.quads
    ]
    ranges = [passage.extent for passage in get_passages([doc])[0]]
    for chars, _ in located:
        joined = [other for other in ranges if overlap(other, chars)]
        if len(joined) > 1 and not any(a <= chars[0] and chars[1] <= b for a, b in joined):
            ranges = sorted(set(ranges) - set(joined) | {extent(joined)})
    gold = []
    for start, end in ranges:
        quads = [quad for chars, quad in located if overlap((start, end), chars)]
        quads = [x for x in quads if all(overlap((start, end), term) for term in x.ranges)]
        # A passage of several sentences may hold the referent, which is its aspect there.
        quads = [x.resolved() if x.referent and x.referent[0] >= start else x for x in quads]
        passage = normalize(text[start:end], start)
        if quads or passage.has_content:
            gold.append(GoldPassage(passage, quads, text, domain, origin))
    return gold
