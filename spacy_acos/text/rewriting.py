"""Replacing parts of a text, while knowing where each character came from."""

from collections.abc import Iterable
from typing import NamedTuple

from ..doc.char_quad import Range


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Rewritten(NamedTuple):
    text: str
    # One for each character. None while the text is the original.
    origins: list[Range] | None = None

    def origin(self, start: int, end: int) -> Range:
        """The original's characters that a range of this text stands for."""
        if self.origins is None:
            return start, end
        return self.origins[start][0], self.origins[end - 1][1]

    def apply(self, edits: Iterable[Edit]) -> "Rewritten":
        """The edits come in order, and do not overlap."""
        if not (edits := list(edits)):
            return self
        before = self.origins or [(at, at + 1) for at in range(len(self.text))]
        parts, origins, done = [], [], 0
        for start, end, replacement in edits:
            parts += [self.text[done:start], replacement]
            origins += before[done:start] + [self.origin(start, end)] * len(replacement)
            done = end
        return Rewritten("".join(parts) + self.text[done:], origins + before[done:])
