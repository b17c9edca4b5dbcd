"""Which passages an English model should not be asked about."""

from collections.abc import Sequence

from ..text.language import foreign_language
from ..text.normalize import Passage

# A shorter passage may not show its language, so it goes with the rest of its review.
_TELLING_WORDS = 8


def foreign_languages(text: str, passages: Sequence[Passage]) -> list[str | None]:
    """A language's code for each passage, or None where it is English."""
    pieces = [text[slice(*passage.chars((0, len(passage.words))))] for passage in passages]
    whole = foreign_language(text) if len(pieces) > 1 else None
    languages = []
    for piece in pieces:
        found = foreign_language(piece)
        # The whole review is the better guide to which language it is.
        languages.append(whole or found if found or len(piece.split()) < _TELLING_WORDS else None)
    return languages
