"""Quads to a target string and back, for one format and one scheme."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, cast

from ..doc.char_quad import ELEMENTS, TERMS, CharQuad, Range
from ..doc.notes import Note
from ..errors import AcosError
from ..text.align import complete, nearest, nearest_span, nearest_words, occurrences, place
from ..text.normalize import Passage, normalize
from .grammar import Grammar
from .protocol import Format, Terms, with_defaults
from .scheme import Scheme

NORMALIZATIONS = ("span", "word", "none")


@dataclass
class ParsedTarget:
    """What a target string says of a passage, and what had to be changed or left out."""

    quads: list[CharQuad] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


class Codec:
    def __init__(self, format: Format, scheme: Scheme, spell: Callable[[str], str] = str) -> None:
        """`spell` gives a word as the tokenizer can write it. Passages come already respelled."""
        self.format, self.elements, self._spell = format, scheme.elements, spell
        self._optional = with_defaults(format)
        names = {
            "category": {k: format.category_name(k, v) for k, v in scheme.categories.items()},
            "sentiment": {label: format.sentiment_name(label) for label in scheme.sentiments},
        }
        self._names = {
            element: {label: " ".join(map(spell, name.split())) for label, name in named.items()}
            for element, named in names.items()
        }
        self._labels = {element: _invert(named) for element, named in self._names.items()}

    def write(self, quads: Iterable[CharQuad], passage: Passage, text: str | None = None) -> str:
        """The target for the `quads` of `passage`. Terms inside a word need the whole `text`."""
        distinct: dict[tuple[str | None, ...], Terms] = {}
        for quad in quads:
            aspect, opinion = (
                self._term(chars, passage, text) if chars else None
                for chars in (quad.aspect, quad.opinion)
            )
            terms = Terms(
                aspect,
                self._name("category", quad.category),
                opinion,
                self._name("sentiment", quad.sentiment),
                quad.aspect and passage.covering(quad.aspect),
                quad.opinion and passage.covering(quad.opinion),
            )
            distinct.setdefault(terms[:4], terms)
        return self.format.write(list(distinct.values()), passage, self.elements)

    def _term(self, chars: Range, passage: Passage, text: str | None) -> str | None:
        words = passage.covering(chars)
        in_context = passage.part(*words or (0, 0))
        if text is None:
            return in_context.text or None
        term = normalize(text[slice(*chars)]).respell(self._spell)
        # Out of its context, an emoticon or a part of a hashtag may be spelled otherwise.
        if words and (term.key not in in_context.key or term.key == in_context.key):
            term = in_context
        return term.text or None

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
    ) -> ParsedTarget:
        parsed = ParsedTarget(notes=[{"kind": "truncated"}] if truncated else [])
        if truncated:
            target = self._optional.trim_cut_off(target)
        kept = []
        for terms, chars in self.format.read(target, passage, self.elements):
            if truncated and chars[1] == len(target) and not self._has_known_labels(terms):
                break
            if terms is None:
                parsed.notes.append({"kind": "dropped", "generated": target[slice(*chars)]})
                continue
            values, found = self._resolve(terms, passage, normalization, parsed.notes)
            if all(found.values()):
                kept.append((values, found, probability(chars)))
            elif normalization == "span":
                parsed.notes.append({"kind": "dropped", "generated": target[slice(*chars)]})
            else:
                # GAS counts such a prediction as wrong, so the scorer has to see it.
                parsed.notes.append(cast(Note, {"kind": "unplaced", **values}))
        options = [(found.get("aspect", []), found.get("opinion", [])) for _, found, _ in kept]
        quads: dict[tuple[Any, ...], CharQuad] = {}
        for (values, _, score), pair in zip(kept, place(options, passage.words), strict=True):
            # The other two modes reproduce GAS, which takes terms as they are generated.
            if normalization == "span":
                pair = complete(*pair, passage)
            aspect, opinion = (words and passage.chars(words) for words in pair)
            quad = CharQuad(aspect, values["category"], opinion, values["sentiment"], score)
            quads.setdefault(quad[:4], quad)
        parsed.quads = list(quads.values())
        return parsed

    def _has_known_labels(self, terms: Terms | None) -> bool:
        """Whether the last quad of a cut-off target is whole. A term at its end may not be."""
        if terms is None or self._optional.ends_with_term(self.elements):
            return False
        return all(getattr(terms, n) in self._labels[n] for n in self._labels if n in self.elements)

    def _resolve(
        self, terms: Terms, passage: Passage, normalization: str, notes: list[Note]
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
                    notes.append(
                        Note(kind="normalized", element=element, before=generated, after=value)
                    )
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
        fixed = self._optional.fixed_words(self.elements)
        names = [name for named in self._labels.values() for name in named]
        # "n" starts a term such as "n't good", where the passage has "wasn't".
        return None if fixed is None else [*fixed, *names, "n"]

    def grammar(self, passage: Passage) -> Grammar:
        return self._optional.grammar(passage, self.elements, self._labels)


def _invert(names: dict[str, str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for label, name in names.items():
        if labels.setdefault(name, label) != label:
            raise AcosError(
                f"The model would write both {labels[name]!r} and {label!r} as {name!r}. "
                "Spell them alike if they are one label, or else name or describe them apart."
            )
    return labels
