"""Forms with tick boxes, in which only the ticked lines count."""

import re

import regex

from ...doc.char_quad import Range
from .marks import Layout, LayoutPoint

_EMPTY = r"[☐□▢◻⬜🔲🔳○◯⚪❏]|\[[ _]?\]|\( \)"
_TICKED = r"[☑☒✅✔✓✗✘■◼⬛●◉⚫🔘🗹❎]|[\[(] ?[xX✓✔•] ?[\])]|\(\*\)|(?<![^\n])•"
_EMPTY_BOX = re.compile(_EMPTY)
_BOX = re.compile(rf"(?:(?P<empty>{_EMPTY})|{_TICKED})\ufe0f?")
_LINE_END = re.compile(r"[\n\r]|$")
# A form on one line has its next heading after an option: "☑ Late Packaging: ☐ Intact".
_NEXT_HEADING = regex.compile(r"(?<=\s)(?:\p{Lu}[\p{Ll} ]{0,30}:|[-=~]{2,}.*)\s*$")
_WORDS = regex.compile(
    r"[^\p{L}\p{N}]*+(.*?[\p{L}\p{N}\p{M}])(?: (?:was|were|is|are))?[^\p{L}\p{N}\p{M}]*+$",
    regex.DOTALL,
)
_LONGEST_HEADING = 80


def find_ticks(text: str) -> Layout:
    layout = Layout()
    boxes = list(_BOX.finditer(text)) if _EMPTY_BOX.search(text) else []
    # Where nothing is ticked, circles and squares are bullets.
    if len(boxes) < 2 or all(box["empty"] and box[0] not in ("☐", "[ ]") for box in boxes):
        return layout
    heading, reached = None, 0
    for box, limit in zip(boxes, [*(box.start() for box in boxes[1:]), len(text)], strict=True):
        if lines := list(re.finditer(r"(?m)^.*\w.*", text[reached : box.start()])):
            start, end = (reached + at for at in lines[-1].span())
            heading = _words(text, start, end) if end - start <= _LONGEST_HEADING else None
            layout.skipped += [(start, end)] if heading else []
        line_end = _LINE_END.search(text, box.end(), limit)
        reached = line_end.start() if line_end else limit
        if reached == limit < len(text) and (x := _NEXT_HEADING.search(text, box.end() + 2, limit)):
            reached = x.start()
        layout.skipped.append((box.start(), reached if box["empty"] else box.end()))
        if not box["empty"] and (option := _words(text, box.end(), reached)):
            layout.points.append(LayoutPoint(heading, option, None))
    return layout


def _words(text: str, start: int, end: int) -> Range | None:
    """Without ornaments, or a remark such as "(tick one)"."""
    remark = text.find(" (", start + 2, end)
    found = _WORDS.match(text, start, end if remark < 0 else remark)
    return found.span(1) if found else None
