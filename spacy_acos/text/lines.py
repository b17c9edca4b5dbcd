"""Telling a line break inside a sentence from one between the items of a list."""

import re
from collections.abc import Sequence

# A sentence seldom ends with one of these.
_UNFINISHED = frozenset(
    """
    a an the my our your their his its and or but nor because although if when while which whose
    than that of to with for from into without as not no never cannot hardly barely very really
    quite rather pretty so extremely totally absolutely is are was were am be been has have had
    would could should will can did does i we they think thought say said believe wish hope
    seems seemed felt tasted tastes looked
    """.split()  # noqa: SIM905
)
# With one of these, it often does: "easy to log in", "would recommend".
_MAYBE_UNFINISHED = frozenset(
    """
    in on at by about too like liked love loved hate hated enjoy enjoyed recommend ordered tried
    bought visited
    """.split()  # noqa: SIM905
)
# A capital on one of these starts a sentence, where on another word it may be a name's.
_OPENERS = frozenset(
    """
    The A An It Its We They He She You This That These There My Our But If No Not Very Great
    Good Bad Would Will
    """.split()  # noqa: SIM905
)
_ITEM = re.compile(
    r"[-–—*+>]\s|[-*+][^\W\d]|[•·▪◦●‣✓✔✅❌]|\(?(?:\d{1,2}|[a-h])[.)](?!\d|\w\.)"
    r"|[A-Z][\w'’]*(?: [\w'’]+){0,2}:(?:\s|$)|(?i:pros?|cons?)(?::|$)"
)
_STOP = re.compile(r"[.!?…](?:\W|$)")
# Text that was wrapped to a width has lines of these lengths.
_FULL_LINE = 55
_WIDEST_LINE = 80


def runs_on(lines: Sequence[str], at: int) -> bool:
    """Whether a paragraph's line, which ends with no full stop, goes on in the next."""
    line, following = lines[at], lines[at + 1]
    if _ITEM.match(following) or line.endswith(":"):
        return False
    last = line.rsplit(maxsplit=1)[-1].lower()
    if (
        last in _UNFINISHED
        or last.endswith(("n't", "n’t", ",", "&", *"，、،"))
        or following[0] in ",.;)"
    ):
        return True
    if following[0].islower():
        return not _is_lower_case_list(lines, at)
    is_open = last in _MAYBE_UNFINISHED or _is_full(line, following)
    if not is_open or _ITEM.match(line) or following.split(maxsplit=1)[0] in _OPENERS:
        return False
    # Wrapped prose comes to a full stop, and a list does not.
    return any(map(_STOP.search, lines[at + 1 : at + 4]))


def _is_full(line: str, following: str) -> bool:
    """Whether the next word had no room on this line, at any width that suits both."""
    needed = len(line) + 1 + len(following.split(maxsplit=1)[0])
    return _FULL_LINE <= len(line) <= _WIDEST_LINE and needed > len(following)


def _is_lower_case_list(lines: Sequence[str], at: int) -> bool:
    if len(lines) < 3 or not lines[at][0].islower():
        return False
    words = lines[at + 1].split()
    if words[0] in _UNFINISHED - {"no", "not", "very", "the", "a"} or words[-1] in _UNFINISHED:
        return False
    return all(len(line) < _FULL_LINE and not _STOP.search(line) for line in lines[at : at + 3])
