"""Labels to a target string and back, for one format and one scheme."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ..errors import AcosError
from ..label import ELEMENTS, TERMS, Label, Range
from ..text.align import nearest, nearest_span, nearest_words, occurrences, place
from ..text.normalize import Passage, normalize
from .grammar import Grammar
from .protocol import Format, Terms
from .scheme import Scheme
from .template import TemplateFormat

NORMALIZATIONS = ("span", "word", "none")


@dataclass
class Reading:
    """What a target string says of a passage, and what had to be changed or left out."""

    labels: list[Label] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)


class Codec:
    def __init__(self, format: Format, scheme: Scheme, spell: Callable[[str], str] = str) -> None:
        """`spell` gives a word as the tokenizer can write it. Passages come already respelled."""
        self.format, self.elements, self._spell = format, scheme.elements, spell
        names = {
            "category": {k: format.category_name(k, v) for k, v in scheme.categories.items()},
            "sentiment": {label: format.sentiment_name(label) for label in scheme.sentiments},
        }
        self._names = {
            element: {label: " ".join(map(spell, name.split())) for label, name in named.items()}
            for element, named in names.items()
        }
        self._labels = {element: _invert(named) for element, named in self._names.items()}

    def write(self, labels: Iterable[Label], passage: Passage, text: str) -> str:
        """`text` is the whole text, into which the labels' offsets point."""
        quads: dict[tuple[str | None, ...], Terms] = {}
        for label in labels:
            aspect, opinion = (
                normalize(text[slice(*chars)]).respell(self._spell).text or None if chars else None
                for chars in (label.aspect, label.opinion)
            )
            terms = Terms(
                aspect,
                self._name("category", label.category),
                opinion,
                self._name("sentiment", label.sentiment),
                label.aspect and passage.covering(label.aspect),
                label.opinion and passage.covering(label.opinion),
            )
            quads.setdefault(terms[:4], terms)
        return self.format.write(list(quads.values()), passage, self.elements)

    def _name(self, element: str, label: str | None) -> str | None:
        if element not in self.elements:
            return None
        if label not in self._names[element]:
            known = ", ".join(self._names[element])
            raise AcosError(f"Unknown {element} {label!r}. This domain has: {known}.")
        return self._names[element][label]

    def read(
        self,
        target: str,
        passage: Passage,
        *,
        normalization: str = "span",
        probability: Callable[[Range], float] = lambda chars: 1.0,
        truncated: bool = False,
    ) -> Reading:
        reading = Reading(notes=[{"kind": "truncated"}] if truncated else [])
        if truncated and isinstance(self.format, TemplateFormat):
            target = self.format.without_open_separator(target)
        kept = []
        for terms, chars in self.format.read(target, passage, self.elements):
            if truncated and chars[1] == len(target) and not self._has_known_labels(terms):
                break
            if terms is None:
                reading.notes.append({"kind": "dropped", "generated": target[slice(*chars)]})
                continue
            values, found = self._resolve(terms, passage, normalization, reading.notes)
            if all(found.values()):
                kept.append((values, found, probability(chars)))
            elif normalization == "span":
                reading.notes.append({"kind": "dropped", "generated": target[slice(*chars)]})
            else:
                # GAS counts such a prediction as wrong, so the scorer has to see it.
                reading.notes.append({"kind": "unplaced", **values})
        options = [(found.get("aspect", []), found.get("opinion", [])) for _, found, _ in kept]
        labels: dict[tuple[Any, ...], Label] = {}
        for (values, _, score), pair in zip(kept, place(options, passage.words), strict=True):
            aspect, opinion = (words and passage.chars(words) for words in pair)
            label = Label(aspect, values["category"], opinion, values["sentiment"], score)
            labels.setdefault(label[:4], label)
        reading.labels = list(labels.values())
        return reading

    def _has_known_labels(self, terms: Terms | None) -> bool:
        """Whether the last quad of a cut-off target is whole. A term at its end may not be."""
        if terms is None:
            return False
        if isinstance(self.format, TemplateFormat):
            template = self.format.template(self.elements)
            if template.endswith(("{aspect}", "{opinion}")):
                return False
        return all(getattr(terms, n) in self._labels[n] for n in self._labels if n in self.elements)

    def _resolve(
        self, terms: Terms, passage: Passage, normalization: str, notes: list[dict[str, Any]]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The value of each element, and where it is in the passage or that it is in the scheme."""
        values: dict[str, Any] = dict.fromkeys(ELEMENTS)
        found: dict[str, Any] = {}
        for element, generated in zip(ELEMENTS, terms[:4], strict=True):
            if generated is None:
                continue
            value, found[element] = generated, self._find(element, generated, passage)
            if not found[element] and normalization != "none":
                value = self._nearest(element, generated, passage, normalization) or generated
                found[element] = self._find(element, value, passage)
                if value != generated:
                    change = {"element": element, "before": generated, "after": value}
                    notes.append({"kind": "normalized", **change})
            values[element] = value if element in TERMS else self._labels[element].get(value, value)
        return values, found

    def _find(self, element: str, value: str, passage: Passage) -> list[Range] | bool:
        return occurrences(value, passage) if element in TERMS else value in self._labels[element]

    def _nearest(self, element: str, value: str, passage: Passage, mode: str) -> str | None:
        if element in TERMS:
            return nearest_span(value, passage) if mode == "span" else nearest_words(value, passage)
        names = self._labels[element]
        return nearest(value, names) if mode == "span" else nearest(value, names, limit=1.0)

    def fixed_words(self) -> list[str] | None:
        """All that a target can hold beside the passage's words; None if that is not known."""
        format = self.format
        if not isinstance(format, TemplateFormat) or not format.spaced:
            return None
        literals = format.template(self.elements).format_map(dict.fromkeys(ELEMENTS, ""))
        names = [name for named in self._labels.values() for name in named]
        # "n" starts a term such as "n't good", where the passage has "wasn't".
        return [literals, format.separator, format.empty, *format.implicit.values(), *names, "n"]

    def grammar(self, passage: Passage) -> Grammar:
        if not isinstance(self.format, TemplateFormat):
            raise AcosError("This model's format has no template, so it cannot be constrained.")
        return Grammar(self.format, passage, self.elements, self._labels)


def _invert(names: dict[str, str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for label, name in names.items():
        if labels.setdefault(name, label) != label:
            raise AcosError(
                f"The model would write both {labels[name]!r} and {label!r} as {name!r}. "
                "Spell them alike if they are one label, or else name or describe them apart."
            )
    return labels
