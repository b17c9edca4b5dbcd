"""GAS annotation style (Zhang et al., 2021, section 2.1): `the [pizza|negative|cold] was cold`."""

import re
from collections.abc import Iterator, Sequence

from ..doc.char_quad import Range
from ..text.normalize import Passage
from .protocol import Terms, registry
from .scheme import plain_words

_NULL = "null"
# Normalised text has spaces around its own brackets, bars and commas, and the markup has none.
_BRACKET = re.compile(r"\[(?! )(.+?)(?<! )\]")
_BAR = re.compile(r"(?<! )\|")
_COMMA = re.compile(r"(?<! ), ")


@registry.register("spacy-acos.GasAnnotation.v1")
class GasAnnotation:
    def category_name(self, label: str, description: str) -> str:
        return plain_words(label)

    def sentiment_name(self, label: str) -> str:
        return label

    def write(self, quads: Sequence[Terms], passage: Passage, elements: Sequence[str]) -> str:
        groups: dict[Terms, list[str]] = {}
        for quad in quads:
            head = quad._replace(opinion=None, opinion_at=None)
            groups.setdefault(head, []).append(quad.opinion or _NULL)
        size, done, output = len(passage.words), 0, []
        for head in sorted(groups, key=lambda head: head.aspect_at or (size, size)):
            start, end = head.aspect_at or (size, size)
            whole = head._replace(opinion=", ".join(groups[head]))
            bracket = "|".join(getattr(whole, name) or _NULL for name in _fields(elements))
            # A further bracket for the same words follows the first.
            output += [passage.part(done, start).text, f"[{bracket}]"]
            done = max(done, end)
        return " ".join(filter(None, [*output, passage.part(done, size).text]))

    def read(
        self, target: str, passage: Passage, elements: Sequence[str]
    ) -> Iterator[tuple[Terms | None, Range]]:
        fields = _fields(elements)
        for match in _BRACKET.finditer(target):
            values = [value.strip() for value in _BAR.split(match[1])]
            if len(values) != len(fields) or not all(values):
                yield None, match.span()
                continue
            found = dict(zip(fields, values, strict=True))
            for opinion in _COMMA.split(found.get("opinion", _NULL)):
                aspect = found.get("aspect", _NULL)
                terms = Terms(
                    None if aspect == _NULL else aspect,
                    found.get("category"),
                    None if opinion == _NULL else opinion,
                    found.get("sentiment"),
                )
                yield terms, match.span()


def _fields(elements: Sequence[str]) -> list[str]:
    return [name for name in ("aspect", "category", "sentiment", "opinion") if name in elements]
