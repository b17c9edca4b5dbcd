"""doccano's JSONL export: sequence labelling with or without relations, and classification."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..doc.char_quad import Range
from ..errors import AcosError, summarize
from ..tables.json_rows import json_items
from .annotations import IMPLICIT, Findings, LabelledSpan, parse_label, text_field, to_record
from .element_names import element_of
from .locating import finest_words, python_offsets, trimmed_chars, whole_numbers
from .record import Item, Record, Remark, checked_text, parse_each

# Where each kind of project keeps its labels. Any other field is a column that was imported.
_PROJECTS = (
    ("entities", "relations"),
    ("entities", "cats"),
    ("label",),
    ("labels",),
    ("entities",),
    ("cats",),
)
# The pieces that an offset counts, and whether an emoji counts twice, as it does in JavaScript.
# The editor counts in the first way, or in the last if the project asks for grapheme clusters.
# Labels that a script has imported keep its count.
_COUNTS = ((r"\r\n|.", True), (r".", True), (r".", False), (r"\X", False))


def is_export(examples: Sequence[Mapping[str, Any]]) -> bool:
    labels = [label for example in examples for label in _labels(example) or ()]
    if any(isinstance(label, dict) and "start_offset" not in label for label in labels):
        return False
    labelled = [example for example in examples if _labels(example) is not None]
    # A table may have a list of tags beside the columns of its quads.
    return bool(labelled) and (
        not any(map(_imported_labels, examples))
        or any(isinstance(x.get("Comments", x.get("relations")), list) for x in labelled)
        or any(isinstance(x, list | dict) or parse_label(str(x)).sentiment for x in labels)
    )


def _labels(example: Mapping[str, Any]) -> list[Any] | None:
    for names in _PROJECTS:
        if all(isinstance(example.get(name), list) for name in names):
            return [label for name in names if name != "relations" for label in example[name]]
    return None


def _imported_labels(example: Mapping[str, Any]) -> set[str]:
    return {f"the imported column {x!r}" for x in example if x == "quads" or element_of(x)}


def read(path: Path, encoding: str, text_columns: Sequence[str] = ()) -> Iterator[Item]:
    parser = _ExampleParser(text_columns)
    items = list(parse_each(path, json_items(path, encoding), parser.parse))
    yield from (*items, *parser.findings.remarks())
    if parser.cut_words:
        yield Remark(summarize("These spans start or end inside a word", parser.cut_words, 5))
    if empty := sum(isinstance(item, Record) and not item.all_quads for item in items):
        yield Remark(
            f"Texts with no label are read as having no opinion ({empty} here). doccano also "
            'exports texts that nobody has read, unless "Export only approved documents" is on.'
        )


@dataclass
class _ExampleParser:
    text_columns: Sequence[str]
    findings: Findings = field(default_factory=Findings)
    cut_words: list[str] = field(default_factory=list)

    def parse(self, origin: str, example: Mapping[str, Any]) -> Record:
        if (labels := _labels(example)) is None:
            raise AcosError("it has no list of labels in label, labels, entities or cats")
        self.findings.unused |= _imported_labels(example)
        # Some releases name the text "data".
        usual = "data" if "text" not in example and "data" in example else "text"
        name = text_field(self.text_columns, example) if self.text_columns else usual
        text = checked_text(example[name])
        classes = [label for label in labels if isinstance(label, str)]
        entities = [_entity(label) for label in labels if not isinstance(label, str)]
        if not entities:
            return to_record(origin, text, _whole_text(text, classes), [])
        if classes:
            self.findings.unused.add("labels for a whole text that has spans")
        places = _places(
            text, [whole_numbers(x["start_offset"], x["end_offset"]) for x in entities]
        )
        self.cut_words += [f"{origin}: {text[slice(*x)]!r}" for x in _inside_words(text, places)]
        # Two labels on the same words, such as FOOD and positive, are one span.
        spans = {chars: LabelledSpan(chars) for chars in places}
        for entity, chars in zip(entities, places, strict=True):
            spans[chars].add(self.findings.span_label(entity["label"]))
        links = None
        if isinstance(example.get("relations"), list):
            by_id = {x["id"]: spans[chars] for x, chars in zip(entities, places, strict=True)}
            links = [
                self.findings.link(by_id[x["from_id"]], by_id[x["to_id"]], [x["type"]])
                for x in example["relations"]
            ]
        return to_record(origin, text, list(spans.values()), links)


def _entity(label: Any) -> Mapping[str, Any]:
    if isinstance(label, dict):
        return label
    return dict(zip(("start_offset", "end_offset", "label"), label, strict=True))


def _whole_text(text: str, classes: list[str]) -> list[LabelledSpan]:
    labels = list(map(parse_label, classes))
    # "FOOD-positive" is a quad alone, while "FOOD" and "positive" make one together.
    is_whole = all(label.category and label.sentiment for label in labels)
    spans = []
    for group in [[label] for label in labels] if is_whole else [labels]:
        spans.append(LabelledSpan((0, len(text)), IMPLICIT))
        for label in group:
            spans[-1].add(label._replace(role=None))
    return spans


def _places(text: str, offsets: list[Range]) -> list[Range]:
    """The export has no span's text, so where the counts differ, the edges of words decide."""
    indexes = [python_offsets(text, *count) for count in _COUNTS]
    readings = [[(index.get(a, -1), index.get(b, -1)) for a, b in offsets] for index in indexes]
    if all(reading == readings[0] for reading in readings):
        return [trimmed_chars(text, *chars) for chars in offsets]
    for reading in readings:
        if all(0 <= start < end and text[start:end].strip() for start, end in reading):
            places = [trimmed_chars(text, *chars) for chars in reading]
            if not _inside_words(text, places):
                return places
    raise AcosError("its spans cut through words, however its emoji and line breaks are counted")


def _inside_words(text: str, places: list[Range]) -> list[Range]:
    inner = {at for start, end in finest_words(text).offsets for at in range(start + 1, end)}
    return [chars for chars in places if not inner.isdisjoint(chars)]
