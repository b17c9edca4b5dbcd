"""Three lines for each aspect (Dong et al., 2014): a text with `$T$` in its place, the aspect, and
its sentiment. ABSA-PyTorch and PyABSA use this layout."""

from collections.abc import Iterator
from pathlib import Path

from ..doc.char_quad import CharQuad
from ..errors import AcosError
from ..tables.text import numbered_lines
from .labels import name_signs
from .locating import checked_chars
from .merging import merge_repeats
from .record import Item, Record, as_sentences, parse_each

PLACEHOLDER = "$T$"


def read(path: Path, encoding: str) -> Iterator[Item]:
    # Starting anew at each placeholder keeps one missing line from spoiling the rest.
    blocks: list[tuple[int, list[str]]] = []
    for number, line in numbered_lines(path, encoding):
        if PLACEHOLDER in line or not blocks or len(blocks[-1][1]) == 3:
            blocks.append((number, []))
        blocks[-1][1].append(line.strip())
    # The aspect's line is often in lower case where the text is not.
    texts = (_text(lines).lower() for _, lines in blocks)
    items = merge_repeats(zip(texts, parse_each(path, blocks, _parse), strict=True))
    return name_signs(as_sentences(items))


def _text(lines: list[str]) -> str:
    return lines[0].replace(PLACEHOLDER, lines[1]) if lines[1:] else lines[0]


def _parse(origin: str, lines: list[str]) -> Record:
    if len(lines) != 3 or PLACEHOLDER not in lines[0]:
        raise AcosError(f"expected three lines: a text with {PLACEHOLDER}, an aspect, a sentiment")
    text, start = _text(lines), lines[0].index(PLACEHOLDER)
    aspect = checked_chars(text, start, start + len(lines[1]))
    return Record(origin, text, [CharQuad(aspect, None, None, lines[2])])
