"""What a target format must and may offer, and the registry of formats."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import catalogue

from ..doc.char_quad import Range
from ..errors import AcosError
from ..text.normalize import Passage
from .grammar import Grammar

registry = catalogue.create("spacy_acos", "formats", entry_points=True)


class Terms(NamedTuple):
    """A quad in the words of a target string. Only gold terms know their range of words."""

    aspect: str | None = None
    category: str | None = None
    opinion: str | None = None
    sentiment: str | None = None
    aspect_at: Range | None = None
    opinion_at: Range | None = None


class Format(Protocol):
    def category_name(self, label: str, description: str) -> str: ...

    def sentiment_name(self, label: str) -> str: ...

    def write(self, quads: Sequence[Terms], passage: Passage, elements: Sequence[str]) -> str: ...

    def read(
        self, target: str, passage: Passage, elements: Sequence[str]
    ) -> Iterator[tuple[Terms | None, Range]]:
        """Each quad of these `elements` in the `target` of `passage`, with its characters there.

        None stands for a malformed one.
        """


class OptionalMethods:
    """What a format may also say of itself, and what is assumed of one that does not."""

    def trim_cut_off(self, target: str) -> str:
        """A `target` that hit the length limit, without any scrap after its last whole quad."""
        return target

    def ends_with_term(self, elements: Sequence[str]) -> bool:
        """Whether a quad of `elements` ends in a term, which looks whole when cut short."""
        return False

    def fixed_words(self, elements: Sequence[str]) -> list[str] | None:
        """All that a target of `elements` holds beside labels and terms. None if unknown."""
        return None

    def grammar(
        self, passage: Passage, elements: Sequence[str], names: Mapping[str, Collection[str]]
    ) -> Grammar:
        raise AcosError("This model's format has no template, so it cannot be constrained.")


def with_defaults(format: Format) -> OptionalMethods:
    answers = OptionalMethods()
    for name in vars(OptionalMethods):
        if not name.startswith("_") and hasattr(format, name):
            setattr(answers, name, getattr(format, name))
    return answers


def create_format(config: Mapping[str, Any]) -> Format:
    options = dict(config)
    name = options.pop("name", None)
    known = registry.get_all()
    if name not in known:
        raise AcosError(f"Unknown format {name!r}. Known formats: {', '.join(sorted(known))}.")
    try:
        return known[name](**options)
    except TypeError as error:
        raise AcosError(f"Bad options for the format {name}: {error}") from None
