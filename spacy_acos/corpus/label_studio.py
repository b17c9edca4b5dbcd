"""Label Studio: pre-annotations to import there, and its JSON export.

A quad's category and sentiment are choices on one region: its opinion, or else its aspect, or else
its sentence. A relation joins that region to the aspect. A referent is marked as an aspect.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..doc.char_quad import TERMS, Range
from ..errors import AcosError, counted
from ..tables.cells import words_of
from ..tables.json_rows import json_items
from ..tables.names import match_column, quoted
from ..tables.vocabulary import is_text_name
from .annotations import (
    IMPLICIT,
    Findings,
    LabelledSpan,
    SpanLabel,
    parse_label,
    text_field,
    to_record,
)
from .element_names import element_of
from .locating import python_offsets, trimmed_chars, whole_numbers
from .record import Item, Record, Remark, checked_text, parse_each

_TEXT, _ROLE = "text", "term"
_CHOICES = ("category", "sentiment")


def to_task(text: str, quads: list[dict[str, Any]], data: dict[str, Any]) -> dict[str, Any]:
    """A task with `quads`, shaped as `Quad.to_dict()`, as its prediction. A JSON array of tasks is
    a file that Label Studio imports. `data` has further fields to keep with the task, in JSON's own
    types; one named "domain" comes back as the record's."""
    results: list[dict[str, Any]] = []
    ids: dict[tuple[Any, ...], str] = {}

    def region(role: str, chars: Range, choices: Mapping[str, str], is_linked: bool) -> str:
        key = (role, chars, tuple(choices.items()), is_linked)
        if key not in ids:
            ids[key] = f"region{len(ids) + 1}"
            place = {"start": chars[0], "end": chars[1], "text": text[slice(*chars)]}
            controls = [(_ROLE, "labels", role.capitalize())]
            controls += [(name, "choices", value) for name, value in choices.items()]
            results.extend(
                {"id": ids[key], "from_name": name, "to_name": _TEXT, "type": kind}
                | {"value": {**place, kind: [value]}}
                for name, kind, value in controls
            )
        return ids[key]

    pairs: dict[tuple[str, str], None] = {}
    for quad in quads:
        aspect, opinion, sentence = (_range(quad, name) for name in (*TERMS, "sent"))
        choices = {name: quad[name] for name in _CHOICES if quad.get(name) is not None}
        role = "opinion" if opinion else "aspect" if aspect else IMPLICIT
        chars = opinion or aspect or sentence or (0, len(text))
        if about := (opinion and aspect) or _range(quad, "referent"):
            target = region("aspect", about, {}, True)
            pairs[region(role, chars, choices, True), target] = None
        else:
            region(role, chars, choices, False)
    results += [
        {"type": "relation", "from_id": source, "to_id": target, "direction": "right"}
        for source, target in pairs
    ]
    prediction: dict[str, Any] = {"model_version": "spacy-acos", "result": results}
    # Sorting by this brings the least sure tasks to the top.
    if scores := [quad["score"] for quad in quads if quad.get("score") is not None]:
        prediction["score"] = min(scores)
    return {"data": _task_data(text, data), "predictions": [prediction]}


def _range(quad: Mapping[str, Any], name: str) -> Range | None:
    start, end = quad.get(f"{name}_start"), quad.get(f"{name}_end")
    return None if start is None or end is None else (start, end)


def _task_data(text: str, data: Mapping[str, Any]) -> dict[str, Any]:
    spare = _TEXT
    while spare in data and data[_TEXT] != text:
        spare = f"input_{spare}"
    return {_TEXT: text} | {spare if name == _TEXT else name: x for name, x in data.items()}


def is_task(item: Mapping[str, Any]) -> bool:
    return "data" in item and not item.keys().isdisjoint(
        {"annotations", "completions", "predictions"}
    )


def read(path: Path, encoding: str, text_columns: Sequence[str] = ()) -> Iterator[Item]:
    tasks = list(json_items(path, encoding))
    # A task that nobody has submitted says nothing, not "no opinion".
    done = [(line, task) for line, task in tasks if not _is_waiting(task)]
    parser = _TaskParser(*_labelled_text(path, [task for _, task in done], text_columns))
    if done:
        yield Remark(f"Reading the field {parser.text_field!r}.")
    yield from parse_each(path, done, parser.parse)
    if len(done) < len(tasks):
        yield Remark(
            f"Left out {counted(len(tasks) - len(done), 'task')}, skipped or not submitted."
        )
    yield from parser.findings.remarks()


def _is_waiting(task: Any) -> bool:
    try:
        return is_task(task) and not _submitted(task)
    except (TypeError, AttributeError):
        return False


def _submitted(task: Mapping[str, Any]) -> list[dict[str, Any]]:
    # Before version 1, annotations were called completions.
    annotations = task.get("annotations") or task.get("completions") or []
    kept = [x for x in annotations if not x.get("was_cancelled") and not x.get("skipped")]
    return [x for x in kept if x.get("ground_truth")] or kept


def _labelled_text(path: Path, tasks: list[Any], given: Sequence[str]) -> tuple[str, str | None]:
    """The field that the labels are on, and the name of the tag that showed it.

    The export names only the tag, and `<Text name="text" value="$body">` shows another field.
    """
    fields: dict[str, list[str]] = defaultdict(list)
    fitting: Counter[str] = Counter()
    tags: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for task in tasks:
        # A damaged task is reported when it is parsed.
        with suppress(KeyError, TypeError, AttributeError, IndexError):
            texts = {name: x for name, x in task["data"].items() if isinstance(x, str)}
            for name, text in texts.items():
                fields[name].append(text)
            for result in (x for x in _submitted(task)[0]["result"] if "value" in x):
                tags[is_span := "start" in result["value"]][result["to_name"]] += 1
                if is_span:
                    fitting.update(name for name in texts if _fits(texts[name], result["value"]))
    named = list(tags[True] or tags[False])
    if given and fields:
        name = text_field(given, fields)
        return name, match_column(name, named) or (named[0] if len(named) == 1 else None)
    if len(named) > 1:
        raise AcosError(
            f"{path} has labels on several texts: {quoted(named)}. Name one with --text-column."
        )
    tag = next(iter(named), None)
    names = [name for name in fields if fitting[name] == max(fitting.values(), default=0)]
    if usual := next((name for name in (tag, _TEXT) if name in names), None):
        # A copy of it is no rival, nor is a shorter field such as a title, unless by its name.
        words = {name: sum(len(words_of(text)) for text in fields[name]) for name in names}
        rivals = (name for name in names if is_text_name(name) or words[name] > words[usual])
        names = [usual, *(name for name in rivals if fields[name] != fields[usual])]
    if len(names) > 1:
        raise AcosError(
            f"{path} does not say which field its labels are on. Name it with --text-column: "
            f"{quoted(names)}."
        )
    return next(iter(names or fields), _TEXT), tag


def _fits(text: str, value: Mapping[str, Any]) -> bool:
    try:
        return bool(_chars(text, value))
    except ValueError:
        return False


@dataclass
class _TaskParser:
    text_field: str
    tag: str | None
    findings: Findings = field(default_factory=Findings)

    def parse(self, origin: str, task: Mapping[str, Any]) -> Record:
        if not is_task(task):
            raise AcosError("not a task with data and annotations; export as JSON, not JSON-MIN")
        data, annotations = task["data"], _submitted(task)
        text = checked_text(data[self.text_field])
        first, *others = (self._record(origin, text, x["result"]) for x in annotations)
        if any(set(other.all_quads) != set(first.all_quads) for other in others):
            raise AcosError(
                f"the {len(annotations)} annotations of task {task.get('id')} differ; delete all "
                "but one, or mark one as ground truth"
            )
        first.domain = data.get("domain") if isinstance(data.get("domain"), str) else None
        return first

    def _record(self, origin: str, text: str, results: Sequence[Mapping[str, Any]]) -> Record:
        spans: dict[Any, LabelledSpan] = {}
        whole = LabelledSpan((0, len(text)), IMPLICIT)
        relations = [result for result in results if result["type"] == "relation"]
        regions = [result for result in results if result["type"] != "relation"]
        if elsewhere := [x for x in regions if x.get("to_name", self.tag) != self.tag]:
            if len(elsewhere) == len(regions) or any("start" in x["value"] for x in elsewhere):
                raise AcosError(f"it has labels on another text, {elsewhere[0]['to_name']!r}")
            self.findings.unused |= {f"the labels of {x['to_name']!r}" for x in elsewhere}
            regions = [x for x in regions if x not in elsewhere]
        for number, result in enumerate(regions):
            span = whole
            if "start" in result["value"]:
                marked = LabelledSpan(_chars(text, result["value"]))
                span = spans.setdefault(result.get("id", number), marked)
            for label in self._labels(result):
                span.add(label)
        if spans and not whole.is_bare:
            self.findings.unused.add("choices for a whole text that has spans")
        elif regions and not spans and whole.is_bare:
            names = ", ".join(sorted({result["from_name"] for result in regions}))
            raise AcosError(f"nothing in {names} is a quad; name a control category or sentiment")
        links = [
            self.findings.link(spans[x["from_id"]], spans[x["to_id"]], x.get("labels") or ())
            for x in relations
        ]
        return to_record(origin, text, [*spans.values()] or ([whole] if regions else []), links)

    def _labels(self, result: Mapping[str, Any]) -> Iterator[SpanLabel]:
        kind, element = result["type"], element_of(result["from_name"])
        given = result["value"].get("text" if kind == "textarea" else kind)
        for value in given if isinstance(given, list) else [] if given is None else [given]:
            # A taxonomy gives the path to its leaf.
            value = "#".join(value) if isinstance(value, list) else str(value).strip()
            label = parse_label(value)
            if element == "sentiment":
                yield SpanLabel(sentiment=value)
            elif element == "category" or (element == "aspect" and kind != "labels"):
                yield SpanLabel(category=value)
            elif kind == "labels" and element:
                yield label._replace(role=label.role or element)
            elif kind == "labels":
                yield self.findings.span_label(value)
            elif kind == "choices" and label.sentiment:
                yield label._replace(role=None)
            else:
                self.findings.unused.add(f"the control {result['from_name']!r}")


def _chars(text: str, value: Mapping[str, Any]) -> Range:
    if "startOffset" in value:
        raise AcosError("its spans are not on plain text; label with the Text tag")
    (start, end), term = whole_numbers(value["start"], value["end"]), value.get("text")
    # The editor writes a line break in a span's text as a backslash and an n.
    if term and "\\n" not in text[start:end]:
        term = term.replace("\\n", " ")
    try:
        return trimmed_chars(text, start, end, term)
    except AcosError:
        # Older releases count as JavaScript does.
        offsets = python_offsets(text, ".", is_utf16=True)
        return trimmed_chars(text, offsets.get(start, start), offsets.get(end, end), term)
