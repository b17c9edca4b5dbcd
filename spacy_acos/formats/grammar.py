"""Which target strings are valid for one passage, checked a character at a time."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence

from ..text.normalize import Passage

# Which slot is being filled, and with what so far.
GrammarState = frozenset[tuple[int, str]]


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
        size = len(passage.words)
        spans = {passage.part(a, b).text for a in range(size) for b in range(a + 1, size + 1)}
        choices = {**names, **{n: {*spans, word} for n, word in implicit.items()}}
        slots = [sorted(choices[part]) if i % 2 else [part] for i, part in enumerate(parts) if part]
        self._last = len(slots) - 1
        self._slots = [*slots, [separator], [empty]]
        between, self._empty = self._last + 1, self._last + 2
        self._next = {i: i + 1 for i in range(between)} | {between: 0}
        self.start: GrammarState = frozenset({(0, ""), (self._empty, "")})

    def advance(self, state: GrammarState, text: str) -> GrammarState:
        """The state after more text. It is empty if no valid target starts so."""
        for char in text:
            following = set()
            for slot, filled in state:
                filled += char
                choice = self._first_choice_from(slot, filled)
                if choice.startswith(filled):
                    following.add((slot, filled))
                if choice == filled and slot in self._next:
                    following.add((self._next[slot], ""))
            state = frozenset(following)
            if not state:
                break
        return state

    def is_complete(self, state: GrammarState) -> bool:
        return any(
            slot in (self._last, self._empty)
            and filled
            and self._first_choice_from(slot, filled) == filled
            for slot, filled in state
        )

    def _first_choice_from(self, slot: int, text: str) -> str:
        choices = self._slots[slot]
        at = bisect_left(choices, text)
        return choices[at] if at < len(choices) else ""
