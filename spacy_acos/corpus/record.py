"""What every reader gives: texts with their quads, faults with their place, and remarks."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..doc.char_quad import CharQuad, Range, extent
from ..doc.referents import checked_sentence, sentence_after
from ..errors import AcosError

T = TypeVar("T")


class LabelledSentence(NamedTuple):
    start: int
    end: int
    quads: list[CharQuad]


@dataclass
class Record:
    origin: str
    text: str
    # Quads that do not say which sentence they are from.
    quads: list[CharQuad] = field(default_factory=list)
    sentences: list[LabelledSentence] = field(default_factory=list)
    domain: str | None = None
    # Whether `sentences` are all of the text's sentences, and not just those with quads.
    is_divided: bool = False

    @property
    def all_quads(self) -> list[CharQuad]:
        return [*self.quads, *(quad for sentence in self.sentences for quad in sentence.quads)]

    def add(self, quad: CharQuad, sentence: Range | None = None) -> None:
        """An aspect before `sentence`, or else before its opinion's sentence, is a referent."""
        if (aspect := quad.aspect) and not quad.referent:
            own = sentence or (quad.opinion and sentence_after(self.text, aspect, quad.opinion))
            if own and aspect[1] <= own[0]:
                quad = quad._replace(aspect=None, referent=aspect)
        if sentence := checked_sentence(self.text, quad, sentence):
            self.sentences.append(LabelledSentence(*extent([sentence, *quad.ranges]), [quad]))
        else:
            self.quads.append(quad)

    def relabel(self, element: str, change: Callable[[str], str]) -> None:
        """Gives each category or each sentiment, as `element` says, to `change`."""
        for quads in (self.quads, *(sentence.quads for sentence in self.sentences)):
            for i, quad in enumerate(quads):
                if label := getattr(quad, element):
                    changed: dict[str, Any] = {element: change(label)}
                    quads[i] = quad._replace(**changed)


def quads_of(records: Iterable[Record]) -> list[CharQuad]:
    return [quad for record in records for quad in record.all_quads]


class Fault(NamedTuple):
    origin: str
    cause: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}"


class Remark(NamedTuple):
    """What a reader assumed or left unused, for the user to check."""

    text: str


Item = Record | Fault | Remark


def parse_each(
    path: Path, items: Iterable[tuple[int, T]], parse: Callable[[str, T], Record]
) -> Iterator[Record | Fault]:
    """Parses the `items` of `path`, which come with their lines. A bad one does not end it."""
    items = list(items)
    on_line = Counter(line for line, _ in items)
    for number, (line, item) in enumerate(items, 1):
        origin = f"{path}:{line}" + (f" (item {number})" if on_line[line] > 1 else "")
        try:
            if isinstance(item, AcosError):
                raise item
            record = parse(origin, item)
            checked_text(record.text)
            yield record
        except AcosError as error:
            yield Fault(origin, str(error))
        except KeyError as error:
            yield Fault(origin, f"the field {error} is missing")
        except (ValueError, TypeError, SyntaxError, AttributeError, IndexError, csv.Error) as error:
            yield Fault(origin, f"not in the layout of this kind of file ({error})")


def one_sentence(origin: str, text: str, quads: list[CharQuad]) -> Record:
    return Record(origin, text, sentences=[LabelledSentence(0, len(text), quads)], is_divided=True)


def as_sentences(items: Iterable[Record | Fault]) -> Iterator[Record | Fault]:
    return (one_sentence(x.origin, x.text, x.quads) if isinstance(x, Record) else x for x in items)


def checked_text(text: Any) -> str:
    if text is not None and not isinstance(text, str):
        raise AcosError(f"the text is a {type(text).__name__}, not a string")
    if not text or not text.strip():
        raise AcosError("the text is empty")
    return text
