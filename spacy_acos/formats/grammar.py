"""Which target strings are valid for one passage, checked a character at a time."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence

from ..text.normalize import Passage

# Which slot is being filled, and with what so far.
GrammarState = frozenset[tuple[int, str]]


class _Choices:
    """What may fill a slot: one of some strings, or else a span of a passage."""

    def __init__(self, strings: Collection[str], passage: Passage | None = None) -> None:
        self._strings = sorted(strings)
        # Spans are searched for, since a list of them all grows with the cube of the length.
        # A term may start at the "n" of a split "do n't", which only the second spelling has.
        spellings = {passage.text, " ".join(passage.words)} if passage else set()
        self._texts = [f" {text} " for text in spellings]

    def has_prefix(self, filled: str) -> bool:
        in_texts = (text.find(f" {filled}", 0, -1) >= 0 for text in self._texts)
        return self._first_from(filled).startswith(filled) or any(in_texts)

    def has(self, filled: str) -> bool:
        in_texts = (f" {filled} " in text for text in self._texts)
        return bool(filled) and (self._first_from(filled) == filled or any(in_texts))

    def _first_from(self, filled: str) -> str:
        at = bisect_left(self._strings, filled)
        return self._strings[at] if at < len(self._strings) else ""


class Grammar:
    """Terms are spans of the passage, labels are the scheme's, and the template is whole."""

    def __init__(
        self,
        passage: Passage,
        parts: Sequence[str],
        names: Mapping[str, Collection[str]],
        *,
        implicit: Mapping[str, str],
        separator: str,
        empty: str,
    ) -> None:
        """`parts` are the template's literals at even places, and its fields at odd ones."""
        choices = {name: _Choices(labels) for name, labels in names.items()}
        choices |= {name: _Choices([word], passage) for name, word in implicit.items()}
        slots = [
            choices[part] if i % 2 else _Choices([part]) for i, part in enumerate(parts) if part
        ]
        self._last = len(slots) - 1
        self._slots = [*slots, _Choices([separator]), _Choices([empty])]
        between, self._empty = self._last + 1, self._last + 2
        self._next = {i: i + 1 for i in range(between)} | {between: 0}
        self.start_of_quad: GrammarState = frozenset({(0, "")})
        self.start: GrammarState = self.start_of_quad | {(self._empty, "")}

    def advance(self, state: GrammarState, text: str) -> GrammarState:
        """What `state` becomes after more `text`. It is empty if no valid target starts so."""
        for char in text:
            following = set()
            for slot, filled in state:
                filled += char
                if self._slots[slot].has_prefix(filled):
                    following.add((slot, filled))
                if slot in self._next and self._slots[slot].has(filled):
                    following.add((self._next[slot], ""))
            state = frozenset(following)
            if not state:
                break
        return state

    def is_complete(self, state: GrammarState) -> bool:
        last = (self._last, self._empty)
        return any(slot in last and self._slots[slot].has(filled) for slot, filled in state)
