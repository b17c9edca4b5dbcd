"""The passages' results as one Doc's windows."""

from collections.abc import Iterable

from ..doc.storage import Window
from ..formats.codec import ParsedTarget
from ..text.normalize import Passage


def merge_windows(
    results: Iterable[tuple[Passage, ParsedTarget]], domain: str, elements: tuple[str, ...]
) -> list[Window]:
    """Strided spans overlap, and may both hold one quad. The first keeps it."""
    windows: list[Window] = []
    overlapping: list[Window] = []
    for passage, target in results:
        start, end = passage.chars((0, len(passage.words)))
        overlapping = [window for window in overlapping if window.end > start]
        seen = [quad for window in overlapping for quad in window.quads]
        quads = [quad for quad in target.quads if not any(map(quad.repeats, seen))]
        windows.append(Window(start, end, quads, domain, elements, target.notes))
        overlapping.append(windows[-1])
    return windows
