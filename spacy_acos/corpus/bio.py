"""A token a line with its BIO tag, and a blank line after each sentence, as in CoNLL and PyABSA."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path

from ..errors import AcosError
from ..tables.text import numbered_lines
from .annotations import Findings, LabelledSpan, SpanLabel, to_record
from .labels import name_signs, polarity_of
from .merging import merge_repeats
from .record import Item, Record, Remark, as_sentences, parse_each

# Begin, inside, end or last, single or unit, and T for any token of a target.
_TAG = re.compile(r"([BIELSUT])(?:[-_](.+))?")
_OUTSIDE = "O"
_HEADINGS = {"token", "tokens", "word", "words"}
# PyABSA repeats a sentence for each aspect, and pads the sentiments of the others.
_PADDING = {"-100", "-999", "_", "-", _OUTSIDE}

# The cells of each token, with its line.
Block = list[tuple[int, list[str]]]


def holds_tokens(lines: Sequence[str]) -> bool:
    """A table of reviews may have a column of sizes such as S and L, but its cells hold prose."""
    short = (line for line in lines if all(len(cell.split()) < 3 for cell in _cells(line)))
    return 2 * sum(map(_is_token_line, short)) > len(lines)


def _is_token_line(line: str) -> bool:
    token, *others = _cells(line)
    return " " not in token and any(cell == _OUTSIDE or _TAG.fullmatch(cell) for cell in others)


def _cells(line: str) -> list[str]:
    if "\t" in line.strip():
        return [cell.strip() for cell in line.strip().split("\t")]
    # Label Studio's CoNLL has two empty columns, then a tag that may hold spaces.
    return line.strip().split(maxsplit=3 if " -X- _ " in line else -1)


def read(path: Path, encoding: str) -> Iterator[Item]:
    if not (blocks := _blocks(path, encoding)):
        return
    parser = _Parser([cells for block in blocks for _, cells in block], path)
    parsed = parse_each(path, ((block[0][0], block) for block in blocks), parser.parse)
    items = list(merge_repeats(zip(map(parser.text, blocks), parsed, strict=True)))
    for record in (item for item in items if isinstance(item, Record)):
        judged = {(quad.aspect, quad.opinion) for quad in record.quads if quad.sentiment}
        record.quads = [
            x for x in record.quads if x.sentiment or (x.aspect, x.opinion) not in judged
        ]
    yield Remark(parser.describe())
    yield from parser.findings.remarks()
    # Files that pad with -1 number their sentiments 0, 1 and 2.
    yield from as_sentences(items) if "-1" in parser.padding else name_signs(as_sentences(items))


def _blocks(path: Path, encoding: str) -> list[Block]:
    lines = [
        (number, _cells(line))
        for number, line in numbered_lines(path, encoding)
        if not line.startswith("-DOCSTART-") and (_is_token_line(line) or not line.startswith("# "))
    ]
    if lines and lines[0][1][0].lower() in _HEADINGS and not _is_token_line(" ".join(lines[0][1])):
        del lines[0]
    # Within a sentence, the lines' numbers go up by one.
    runs = groupby(enumerate(lines), key=lambda pair: pair[1][0] - pair[0])
    return [[line for _, line in run] for _, run in runs]


class _Parser:
    """Tells from all the `tokens` of a file what each column holds."""

    def __init__(self, tokens: Sequence[list[str]], path: Path) -> None:
        ((width, _),) = Counter(map(len, tokens)).most_common(1)
        columns = list(zip(*(cells for cells in tokens if len(cells) == width), strict=True))
        self.token_column = int(width > 2 and all(map(str.isdigit, columns[0])))
        after = range(self.token_column + 1, width)
        tags = [i for i in after if _holds_tags(columns[i])]
        tags = tags or [i for i in after if _OUTSIDE in columns[i]][:1]
        if not tags:
            raise AcosError(f"{path} has no column of tags such as B-ASP, I-ASP and O.")
        if sum("B" in columns[i] for i in tags) > 1:
            raise AcosError(f"{path} has two columns of tags. Name their spans: B-ASP and B-OP.")
        if tags[-1] < width - 2:
            raise AcosError(f"{path} has several columns after its tags. Keep only the sentiment.")
        pairs = zip(columns[tags[0]], columns[-1], strict=True)
        outside = Counter(value for tag, value in pairs if tag == _OUTSIDE)
        usual = {value for value, _ in outside.most_common(1) if not polarity_of(value)}
        self.width, self.tag_columns, self.findings = width, tags, Findings()
        self.sentiment_column = width - 1 if tags[-1] < width - 1 else None
        self.padding = _PADDING | usual if self.sentiment_column else set()

    def describe(self) -> str:
        tags = " and ".join(str(column + 1) for column in self.tag_columns)
        more = f", sentiments in {self.sentiment_column + 1}" if self.sentiment_column else ""
        return f"Tokens are in column {self.token_column + 1}, tags in {tags}{more}."

    def text(self, block: Block) -> str:
        return " ".join(cells[min(self.token_column, len(cells) - 1)] for _, cells in block)

    def parse(self, origin: str, block: Block) -> Record:
        for number, cells in block:
            if len(cells) != self.width:
                raise AcosError(
                    f"line {number} has {len(cells)} columns, and most have {self.width}"
                )
        spans = [span for column in self.tag_columns for span in self._spans(block, column)]
        record = to_record(origin, self.text(block), spans, None)
        # A block is one sentence, whatever stops it has.
        return Record(origin, record.text, [quad.resolved() for quad in record.all_quads])

    def _spans(self, block: Block, column: int) -> list[LabelledSpan]:
        starts = [0, *accumulate(len(cells[self.token_column]) + 1 for _, cells in block)]
        spans: list[LabelledSpan] = []
        unfinished = None
        for i, (number, cells) in enumerate(block):
            if cells[column] == _OUTSIDE:
                unfinished = None
                continue
            if not (tag := _TAG.fullmatch(cells[column])):
                raise AcosError(f"on line {number}, {cells[column]!r} is no tag such as B-ASP or O")
            position, label = tag[1], tag[2] or ""
            # In "B-POS I", the second tag need not repeat the label.
            if position in "BSU" or unfinished is None or label not in (unfinished, ""):
                spans.append(LabelledSpan((starts[i], starts[i])))
                spans[-1].add(self.findings.span_label(label))
                unfinished = label
            spans[-1].chars = spans[-1].chars[0], starts[i + 1] - 1
            if self.sentiment_column and cells[self.sentiment_column] not in self.padding:
                spans[-1].add(SpanLabel(sentiment=cells[self.sentiment_column]))
            if position in "ELSU":
                unfinished = None
        return spans


def _holds_tags(column: Sequence[str]) -> bool:
    marked = [cell for cell in column if cell != _OUTSIDE]
    # CoNLL-2003 has a column of phrase chunks, which are no labels.
    return 2 * sum(bool(_TAG.fullmatch(x)) for x in marked) > len(marked) and "B-NP" not in marked
