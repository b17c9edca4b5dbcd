"""What earlier releases stored on a Doc, as the present format."""

import warnings
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from ...errors import AcosWarning
from .snapshot import Snapshot, plain_snapshot
from .window import Window


def from_version_2(plain: Mapping[str, Any]) -> Mapping[str, Any]:
    """It held the text itself. A later `plain` is given back as it is."""
    if plain["version"] > 2:
        return plain
    return plain_snapshot(plain["text"], (Window.from_plain(x, 0) for x in plain["windows"]))


def from_version_1(doc: Doc, text: str, entries: Mapping[Any, Mapping[str, Any]]) -> Snapshot:
    """Its `entries` are windows with no record of their text, which is taken to be `text`."""
    windows = [
        Window.from_plain(
            {"domain_is_set": not stored["annotated"], **stored, "start": start, "end": end}, 0
        )
        for (_, _, start, end), stored in sorted(entries.items())
    ]
    windows = _without_strays(doc, text, windows)
    # A slice holds windows beyond its ends, on text that is lost.
    before = max([0, *(-window.start for window in windows)])
    after = max([0, *(window.end - len(text) for window in windows)])
    moved = [Window.from_plain(window.to_plain(), before) for window in windows]
    return Snapshot(-before, plain_snapshot("?" * before + text + "?" * after, moved))


def _without_strays(doc: Doc, text: str, windows: list[Window]) -> list[Window]:
    """Joining put a slice's further windows on its neighbour.

    They show where one overlaps another window or the Doc's end, and has an edge inside a word.
    """

    def is_inside_word(edge: int) -> bool:
        if not (0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()):
            return False
        span = doc.char_span(edge, edge + 1, alignment_mode="expand")
        return span is not None and span.start_char < edge

    kept, reached = [], 0
    limits = [*(window.start for window in windows[1:]), len(text)]
    for window, limit in zip(windows, limits, strict=True):
        overlaps = window.start < reached or window.end > min(limit, len(text))
        reached = max(reached, window.end)
        if not (overlaps and (is_inside_word(window.start) or is_inside_word(window.end))):
            kept.append(window)
        elif window.quads:
            warnings.warn(
                "An earlier release stored this Doc with quads that were read from other text, "
                "as it was joined from slices. They are left out, but others may remain: run "
                "the pipeline on it again.",
                AcosWarning,
                stacklevel=2,
            )
    return kept
