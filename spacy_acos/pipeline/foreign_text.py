"""Which passages an English model should not be asked about."""

from collections.abc import Sequence

from ..text.normalize import Passage


def foreign_languages(text: str, passages: Sequence[Passage]) -> list[str | None]:
    return [None] * len(passages)
