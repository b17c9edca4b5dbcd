"""Which target strings are valid for one passage, checked a character at a time."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence

from ..text.normalize import Passage
from .template import TemplateFormat, split_template

# Which slot is being filled, and with what so far.
State = frozenset[tuple[int, str]]


class Grammar:
    """Terms are spans of the passage, labels are the scheme's, and the template is whole."""

    def __init__(
        self,
        format: TemplateFormat,
        passage: Passage,
        elements: Sequence[str],
        names: Mapping[str, Collection[str]],
    ) -> None:
        size = len(passage.words)
        spans = {passage.part(a, b).text for a in range(size) for b in range(a + 1, size + 1)}
        choices = {**names, **{n: {*spans, word} for n, word in format.implicit.items()}}
        parts = split_template(format.template(elements))
        slots = [sorted(choices[part]) if i % 2 else [part] for i, part in enumerate(parts) if part]
        self._last = len(slots) - 1
        self._slots = [*slots, [format.separator], [format.empty]]
        separator, self._empty = self._last + 1, self._last + 2
        self._next = {i: i + 1 for i in range(separator)} | {separator: 0}
        self.start: State = frozenset({(0, ""), (self._empty, "")})

    def advance(self, state: State, text: str) -> State:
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

    def is_complete(self, state: State) -> bool:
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
