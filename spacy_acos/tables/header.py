"""The header among the first rows of a CSV or a sheet, and the rows under it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median_high
from textwrap import shorten
from typing import Any

from .cells import (
    SAMPLE_ROWS,
    Cells,
    Remarks,
    Row,
    ends_sentence,
    is_blank,
    is_error_cell,
    is_figure,
    words_of,
)
from .names import IsWanted, unique_names
from .vocabulary import REVIEW_WORDS, Vocabulary, name_key

_DEEPEST_HEADER = 30
_QUALTRICS_ID = re.compile(r"""\{["']ImportId["']""")
# SurveyMonkey puts these under a question that has no parts.
_EMPTY_SUBHEADINGS = {"Response", "Open-Ended Response"}
_NO_ANSWER = {"", "na", "nan", "null", "none", "unknown", "missing", "tbd"}
# What may stand over a lone column, besides a usual name for reviews: these words, a name from a
# program such as Q2 or open_text, or a question to the customer.
_LONE_HEADINGS = Vocabulary(
    f"{REVIEW_WORDS} answer response reply verbatim opinion remark note description summary title "
    "complaint suggestion testimonial tweet post input data column question meinung antwort "
    "réponse respuesta resposta opinião risposta antwoord ответ 回答",
    "customer user guest your survey open ended free other additional product app text raw all",
)
_PROGRAM_NAME = re.compile(r"[A-Za-z]{0,8} ?\d+|[a-z]+(_[a-z\d]+)+|[a-z]{2,}[A-Z]\w+", re.ASCII)
_QUESTION = re.compile(
    r"(what|how|why|any|is there|do|please|tell)\b"
    r".*\b(you|your|we|us|else|comments|feedback)\b.*[?:]$",
    re.IGNORECASE,
)


def figure_columns(rows: Sequence[Cells]) -> list[int]:
    """The columns of numbers or dates, which tell a row of data from a row of headings."""
    found = []
    for column in range(max((len(row.values) for row in rows), default=0)):
        cells = [row.at(column) for row in rows if not is_blank(row.at(column))]
        if sum(map(is_figure, cells)) > 0.7 * len(cells):
            found.append(column)
    return found


def is_data(row: Cells, figures: Sequence[int]) -> bool:
    if cells := [row.at(column) for column in figures if not is_blank(row.at(column))]:
        return 2 * sum(map(is_figure, cells)) > len(cells)
    return any(map(_is_statement, row.values))


def _is_statement(value: Any) -> bool:
    words = words_of(value)
    if not words or "?" in value or value.rstrip().endswith(":"):
        return False
    return len(words) >= 4 or (len(words) >= 2 and ends_sentence(value))


def _may_be_data(header: Cells, below: Sequence[Cells]) -> bool:
    """With no figures to tell them apart, a short review such as "Great" passes for a heading."""
    figures = figure_columns(below)
    if figures or is_data(header, figures):
        return is_data(header, figures)
    names = [name for name in _headings(header) if name]
    if all(row.filled == 1 for row in (header, *below)):
        name = names[0]
        return not (
            name in _LONE_HEADINGS or _PROGRAM_NAME.fullmatch(name) or _QUESTION.match(name)
        )
    others = [row for row in below if _spelling(row) != _spelling(header)]
    cells = [(i, value) for i, value in enumerate(header.values) if not is_blank(value)]
    return any(name.endswith("!") for name in names) or any(
        row.at(i) == value for row in others for i, value in cells
    )


def is_named(row: Cells, is_wanted: IsWanted) -> bool:
    return any(isinstance(value, str) and is_wanted(value) for value in row.values)


def find_header(rows: Sequence[Cells], is_wanted: IsWanted) -> int:
    """The header is the fullest row above the data, since titles and notes fill fewer cells."""
    # The last rows are taken for data before the header is known.
    top, body = rows[:_DEEPEST_HEADER], rows[-max(1, len(rows) // 3) :][:20]
    figures = figure_columns(body)
    usual = median_high(row.filled for row in rows[len(rows) // 2 :])
    least = min(2, max(usual, *(row.filled for row in top[: max(1, len(top) // 2)])))
    first_column = min(_first_filled(row) for row in body)

    def width(i: int) -> int:
        # pandas leaves the heading of its index blank.
        return top[i].filled + is_blank(top[i].at(first_column))

    def rank(i: int) -> tuple[Any, ...]:
        named = _names_the_text(top[i], rows[i + 1 : i + 20], is_wanted)
        # Such as "Exported:", "Monday".
        is_caption = _first_cell(top[i]).rstrip().endswith(":")
        return width(i) + named, named, not is_caption, bool(figures) and top[i].filled

    full = [i for i, row in enumerate(top) if row.filled >= max(usual, least)]
    data = {i for i, row in enumerate(top) if is_data(row, figures)}
    start = next((i for i in full if i in data), len(top))
    headings = [i for i in range(len(top)) if i not in data and width(i) >= max(least, usual / 2)]
    above = [i for i in headings if i < start] or [i for i in headings if rank(i)[1]]
    if not above:
        return next(iter(full), 0)
    at = max(above, key=rank)
    # Where questions have many parts, the row of parts is the fuller one.
    if at and top[at - 1].filled >= 3 and _is_subheader(top[at - 1], top[at], rows[at + 1 :]):
        return at - 1
    return at


def _first_filled(row: Cells) -> int:
    return next((i for i, value in enumerate(row.values) if not is_blank(value)), 0)


def _first_cell(row: Cells) -> str:
    return str(row.at(_first_filled(row)))


def _names_the_text(row: Cells, below: Sequence[Cells], is_wanted: IsWanted) -> bool:
    """ "Comment" is a heading above comments, and a mere value above "Praise"."""
    if not is_named(row, is_wanted):
        return False
    words = [sum(len(words_of(other.at(i))) for other in below) for i in range(len(row.values))]
    return any(
        isinstance(value, str) and is_wanted(value) and 2 * count >= max(words)
        for value, count in zip(row.values, words, strict=True)
    )


def _is_subheader(header: Cells, row: Cells, below: Sequence[Cells]) -> bool:
    """A row that names the parts of questions, and has nothing under the respondent's id."""
    if not is_blank(row.at(0)) or not below or any(is_blank(other.at(0)) for other in below):
        return False
    if _EMPTY_SUBHEADINGS.intersection(row.values):
        return True
    figures = figure_columns(below)
    parts = [i for i in figures if is_blank(header.at(i)) and not is_blank(row.at(i))]
    return bool(parts) and not is_data(row, figures)


def _is_wording(header: Cells, row: Cells, below: Sequence[Cells]) -> bool:
    """A row that spells the headings out: it has words over every column of figures."""
    cells = [row.at(column) for column in figure_columns(below)]
    if not cells or any(is_blank(c) or is_figure(c) or is_error_cell(c) for c in cells):
        return False
    keys = [name_key(cell) for cell in cells]
    if _NO_ANSWER.intersection(keys):
        return False
    pairs = zip(header.values, row.values, strict=False)
    echoes = any(not is_blank(a) and name_key(str(a)) == name_key(str(b)) for a, b in pairs)
    asks = any("?" in cell for cell in cells)
    return echoes or asks or (len(set(keys)) > 1 and not any(map(_is_statement, row.values)))


def _further_rows(header: Cells, below: Sequence[Cells]) -> int:
    for count, row in enumerate(below[:2], 1):
        if _QUALTRICS_ID.match(_first_cell(row)):
            return count
    return int(bool(below) and _is_wording(header, below[0], below[1:]))


def _headings(row: Cells) -> list[str]:
    return ["" if is_blank(cell) else " ".join(str(cell).split()) for cell in row.values]


def _with_parts(header: Cells, subheader: Cells) -> list[str]:
    headings, question = [], ""
    for heading, part in zip_longest(_headings(header), _headings(subheader), fillvalue=""):
        question = heading or question
        is_part = part and part not in _EMPTY_SUBHEADINGS
        headings.append(" - ".join(filter(None, (question, part))) if is_part else heading)
    return headings


def _passed_over(rows: Sequence[Cells], why: str) -> str:
    lines = f"line {rows[0].line}" if len(rows) == 1 else f"lines {rows[0].line}-{rows[-1].line}"
    start = shorten(", ".join(filter(None, _headings(rows[0]))), 60, placeholder="…")
    return f"Passed over {lines}, {why}: {start!r}."


def _spelling(row: Cells) -> list[Any]:
    # Files that were joined end to end each bring their byte order mark.
    return [v.strip('\ufeff" ') if isinstance(v, str) else v for v in row.values if v]


def under_header(rows: Iterator[Cells], is_wanted: IsWanted, remarks: Remarks) -> Iterator[Row]:
    head = list(islice(rows, SAMPLE_ROWS))
    if not head:
        return
    at = find_header(head, is_wanted)
    header, below = head[at], head[at + 1 :]
    if below and _is_subheader(header, below[0], below[1:]):
        further, headings = 1, _with_parts(header, below[0])
    else:
        further, headings = _further_rows(header, below), _headings(header)
    if at:
        remarks.lines.append(_passed_over(head[:at], "above the headings"))
    if further:
        remarks.lines.append(_passed_over(below[:further], "as further headings"))
    elif _may_be_data(header, below):
        remarks.doubtful_header = header.line

    names = unique_names(headings)
    repeats = [_spelling(row) for row in (header, *below[:further])]
    for row in chain(below[further:], rows):
        if _spelling(row) in repeats:
            continue
        values = {
            names[i] if i < len(names) else f"column_{i + 1}": row.at(i)
            for i in range(max(len(names), len(row.values)))
            if (i < len(names) and headings[i]) or not is_blank(row.at(i))
        }
        yield Row(row.line, values, row.fault)
