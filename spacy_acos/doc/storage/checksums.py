"""What is stored in place of a text: enough to know it again, and too little to give it back.

`Span.as_doc` copies all that is stored into a slice, and has no hook by which to leave any out.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import shake_256
from operator import xor
from typing import Any, NamedTuple
from zlib import crc32

from ..char_quad import Range, contains
from ..notes import Note

_BLOCK = 8
_STOP = re.compile("[.!?…。！？]")
# The fields of a note that quote no words.
_OPEN_FIELDS = {"kind", "language", "origin"}


def checksum(text: str) -> int:
    """About a bit for each character, so that many names share the checksum of one."""
    return crc32(_encoded(text)) % 2 ** min(max(len(text), 8), 24)


class Mark(NamedTuple):
    """Knows a stretch of text again, where all of it is there."""

    start: int
    end: int
    checksum: int
    starts_in_word: bool
    ends_in_word: bool

    @classmethod
    def of(cls, text: str, chars: Range) -> "Mark":
        start, end = chars
        edges = _is_in_word(text, start), _is_in_word(text, end)
        return cls(start, end, checksum(text[start:end]), *edges)

    @property
    def chars(self) -> Range:
        return self.start, self.end

    def is_in(self, text: str, gap: Range) -> bool:
        if self.start == self.end or not contains(gap, self.chars):
            return False
        # "Good" is not the start of "Goodbye".
        edges = (self.start, self.starts_in_word), (self.end, self.ends_in_word)
        is_glued = any(not was and x not in gap and _is_in_word(text, x) for x, was in edges)
        return not is_glued and checksum(text[self.start : self.end]) == self.checksum


class Outline(NamedTuple):
    """Mostly tells other text from a stretch, where only a part of that is there."""

    # A hexadecimal digit for each block of characters.
    blocks: str
    stops: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Outline":
        blocks = "".join(_digit(text, at) for at in range(0, len(text) - _BLOCK + 1, _BLOCK))
        return cls(blocks, [match.start() for match in _STOP.finditer(text)])

    def fits(self, part: str, offset: int) -> bool:
        """Whether `part` may be the characters from `offset` on."""
        end = offset + len(part)
        blocks = range(-(-offset // _BLOCK), min(end // _BLOCK, len(self.blocks)))
        stops = self.stops[bisect_left(self.stops, offset) : bisect_left(self.stops, end)]
        has_stops = [offset + match.start() for match in _STOP.finditer(part)] == list(stops)
        return has_stops and all(
            self.blocks[i] == _digit(part, i * _BLOCK - offset) for i in blocks
        )


def seal(notes: list[Note], text: str) -> dict[str, Any]:
    """Notes that quote words are enciphered, with the text that they are about as the key."""
    plain = [note.copy() for note in notes if note.keys() <= _OPEN_FIELDS]
    sealed = _ciphered(json.dumps(notes).encode(), text).hex() if plain != notes else None
    return {"notes": plain, "sealed": sealed}


def unseal(stored: Mapping[str, Any], text: str) -> list[Note]:
    with suppress(ValueError):
        if stored["sealed"]:
            return json.loads(_ciphered(bytes.fromhex(stored["sealed"]), text))
    return [note.copy() for note in stored["notes"]]


def _ciphered(data: bytes, key: str) -> bytes:
    return bytes(map(xor, data, shake_256(_encoded(key)).digest(len(data))))


def _digit(text: str, start: int) -> str:
    return f"{crc32(_encoded(text[start : start + _BLOCK])) % 16:x}"


def _is_in_word(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
