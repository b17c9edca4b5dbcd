"""The base of formats that fill one template for each quad and join the results."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from ..doc.char_quad import ELEMENTS, TERMS, Range
from ..text.align import occurrences
from ..text.normalize import Passage
from .grammar import Grammar
from .protocol import Terms


class TemplateFormat:
    separator = " [SSEP] "
    empty = "NONE"
    implicit = {"aspect": "IT", "opinion": "NULL"}
    # Terms stand between spaces, so the target holds the same pieces as the source.
    spaced = True

    def template(self, elements: Sequence[str]) -> str:
        """Literal text around a field for each of the `elements`, such as `{aspect}`."""
        raise NotImplementedError

    def arrange(self, quads: Sequence[Terms]) -> Sequence[Terms]:
        return quads

    def category_name(self, label: str, description: str) -> str:
        return label

    def sentiment_name(self, label: str) -> str:
        return label

    def write(self, quads: Sequence[Terms], passage: Passage, elements: Sequence[str]) -> str:
        template = self.template(elements)
        filled = [
            template.format_map({n: getattr(quad, n) or self.implicit.get(n) for n in elements})
            for quad in self.arrange(quads)
        ]
        return self.separator.join(filled) or self.empty

    def read(
        self, target: str, passage: Passage, elements: Sequence[str]
    ) -> Iterator[tuple[Terms | None, Range]]:
        if target == self.empty:
            return
        parts, start = split_template(self.template(elements)), 0
        for chunk in _between_quads(self.separator, parts[-1], parts[0]).split(target):
            parses = [self._terms(fields) for fields in _parses(chunk, parts)]
            if len(parses) > 1:
                # A term can hold the template's own words, as "is" in PARAPHRASE.
                parses.sort(key=lambda terms: _misfit(terms, passage))
            # The separator belongs to the quad after it: writing it is the decision to go on.
            chars = (max(start - len(self.separator), 0), start + len(chunk))
            yield parses[0] if parses else None, chars
            start += len(chunk) + len(self.separator)

    def trim_cut_off(self, target: str) -> str:
        """A `target` that was cut off inside a separator still ends with a whole quad."""
        starts = (self.separator[:size] for size in range(len(self.separator), 0, -1))
        return target.removesuffix(next(filter(target.endswith, starts), ""))

    def ends_with_term(self, elements: Sequence[str]) -> bool:
        return self.template(elements).endswith(("{aspect}", "{opinion}"))

    def fixed_words(self, elements: Sequence[str]) -> list[str] | None:
        if not self.spaced:
            return None
        literals = self.template(elements).format_map(dict.fromkeys(ELEMENTS, ""))
        return [literals, self.separator, self.empty, *self.implicit.values()]

    def grammar(
        self, passage: Passage, elements: Sequence[str], names: Mapping[str, Collection[str]]
    ) -> Grammar:
        parts = split_template(self.template(elements))
        return Grammar(
            passage,
            parts,
            names,
            implicit=self.implicit,
            separator=self.separator,
            empty=self.empty,
        )

    def _terms(self, fields: dict[str, str]) -> Terms:
        explicit = {name: text for name, text in fields.items() if text != self.implicit.get(name)}
        return Terms(**explicit)  # type: ignore[arg-type]


@cache
def split_template(template: str) -> tuple[str, ...]:
    """The literals of `template` at even places, and its field names at odd ones."""
    return tuple(re.split(r"\{(\w+)\}", template))


@cache
def _literal(text: str) -> re.Pattern[str]:
    # Normalised text has a space before its punctuation, and a template's own ", " has none.
    return re.compile(("" if text.startswith(" ") else "(?<! )") + f"(?={re.escape(text)})")


@cache
def _between_quads(separator: str, closing: str, opening: str) -> re.Pattern[str]:
    if not closing:
        return re.compile(re.escape(separator))
    before, after = re.escape(closing), re.escape(opening)
    return re.compile(f"(?<=[^ ]{before}){re.escape(separator)}(?={after}|$)")


def _parses(text: str, parts: tuple[str, ...]) -> Iterator[dict[str, str]]:
    if not text.startswith(parts[0]):
        return
    text, name, after = text[len(parts[0]) :], parts[1], parts[2]
    if len(parts) == 3:
        if text.endswith(after) and (value := text.removesuffix(after).strip()):
            yield {name: value}
        return
    for match in _literal(after).finditer(text):
        if value := text[: match.start()].strip():
            for rest in _parses(text[match.start() :], parts[2:]):
                yield {name: value, **rest}


def _misfit(terms: Terms, passage: Passage) -> tuple[int, int]:
    """Terms that are not in the passage, and then how much has gone to the labels."""
    values = (getattr(terms, name) for name in TERMS)
    missing = sum(value is not None and not occurrences(value, passage) for value in values)
    return missing, len(terms.category or "") + len(terms.sentiment or "")


def join_present(separator: str, fields: Sequence[str], elements: Sequence[str]) -> str:
    """A template of those `fields` that are among `elements`, with `separator` between them."""
    return separator.join(f"{{{name}}}" for name in fields if name in elements)
