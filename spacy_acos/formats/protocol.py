from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import catalogue

from ..errors import AcosError
from ..label import Range
from ..text.normalize import Passage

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
        """Each quad with its characters in the target. None stands for a malformed one."""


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
