"""Rows of cells from one sheet of an xlsx workbook."""

import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from ..errors import AcosError
from .cells import Cells, Remarks, UnreadFormula
from .column_choice import is_prose
from .header import find_header, is_named
from .names import IsWanted, match_column
from .text import check_unpacked_size, open_seekable

_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# openpyxl fills the gap before a row with empty ones, whatever number the row claims.
_MOST_ROWS = 2**20


@dataclass
class Sheet:
    """A sheet, with what openpyxl does not tell while it streams values. Columns count from 0."""

    path: Path
    title: str
    others: list[str]
    # By row, then by column: the last row of a merge that starts there, and a valueless formula.
    merges: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    formulas: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    hidden_rows: int = 0

    def cells(self, remarks: Remarks) -> Iterator[Cells]:
        others = f" Not read: {', '.join(self.others)}; choose with --sheet." if self.others else ""
        remarks.lines.append(f"Reading the sheet {self.title!r}.{others}")
        if self.hidden_rows:
            remarks.lines.append(f"Its hidden or filtered rows are read too: {self.hidden_rows:,}.")
        if count := sum(map(len, self.formulas.values())):
            remarks.lines.append(
                f"Formulas with no stored value: {count:,}. To store them, open and save the "
                "workbook in a spreadsheet program."
            )
        merged: dict[int, tuple[int, Any]] = {}
        with _open_book(self.path) as book:
            for row in _rows(book[self.title]):
                row = _with_cells(row, self.formulas.get(row.line, {}))
                for column, last in self.merges.get(row.line, {}).items():
                    merged[column] = last, row.at(column)
                # A row that holds only the lower parts of merged cells is no row of its own.
                if row.filled:
                    above = {i: value for i, (last, value) in merged.items() if row.line <= last}
                    yield _with_cells(row, above)


def find_sheet(path: Path, name: str | None, is_wanted: IsWanted) -> Sheet:
    with _open_book(path) as book:
        heads = {
            page.title: list(islice((row for row in _rows(page) if row.filled), 30))
            for page in book.worksheets
        }
        titles = [title for title, head in heads.items() if head]
        visible = [title for title in titles if book[title].sheet_state == "visible"]
        labels = {x: repr(x) + ("" if x in visible else " (hidden)") for x in titles}
        if name is None:
            title = _sheet_of_reviews({title: heads[title] for title in visible}, is_wanted)
        else:
            title = match_column(name, heads)
        if title is None:
            if not titles:
                raise AcosError(f"{path} has only empty sheets.")
            cause = "" if name is None else f"There is no sheet {name!r}. "
            raise AcosError(
                f"{cause}Choose a sheet of {path} with --sheet: {', '.join(labels.values())}."
            )
        sheet = Sheet(path, title, [label for other, label in labels.items() if other != title])
        _scan(book[title], sheet)
        return sheet


def _sheet_of_reviews(heads: dict[str, list[Cells]], is_wanted: IsWanted) -> str | None:
    named, with_prose = [], []
    for title, rows in heads.items():
        header, *body = rows[find_header(rows, is_wanted) :]
        if body and is_named(header, is_wanted):
            named.append(title)
        columns = ([row.at(i) for row in body] for i in range(len(header.values)))
        # A sheet of notes is prose too, but in one column.
        if header.filled > 1 and any(map(is_prose, columns)):
            with_prose.append(title)
    titles = named or with_prose or list(heads)
    return titles[0] if len(titles) == 1 else None


@contextmanager
def _open_book(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook

    with open_seekable(path) as file:
        try:
            # zipfile never unpacks more of a part than the size that is stated for it.
            check_unpacked_size(path, sum(part.file_size for part in ZipFile(file).infolist()))
            # Its warnings are about styles that would be lost on saving.
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(file, read_only=True, data_only=True)
        except AcosError:
            raise
        except Exception as error:
            raise AcosError(
                f"{path} is not an xlsx workbook that opens ({error}). If it has a password or "
                "another format, save it again as plain xlsx."
            ) from None
        try:
            yield book
        except (ParseError, BadZipFile, zlib.error) as error:
            raise AcosError(f"{path} has a damaged sheet ({error}).") from None


def _rows(page: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    # Many exporters record a wrong size for the sheet.
    page.reset_dimensions()
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        if number > _MOST_ROWS:
            raise ParseError(f"it has more than {_MOST_ROWS:,} rows")
        yield Cells(number, [unescape(v) if isinstance(v, str) else v for v in values])


def _with_cells(row: Cells, cells: dict[int, Any]) -> Cells:
    if not cells:
        return row
    width = max(len(row.values), max(cells) + 1)
    return Cells(row.line, [cells.get(i, row.at(i)) for i in range(width)])


def _scan(page: Any, sheet: Sheet) -> None:
    """Merges are listed after the rows, so they need a pass of their own."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    line = 0
    # openpyxl gives merges in public only after it has loaded every cell into memory.
    with page._get_source() as source:
        for _, element in iterparse(source):
            if element.tag == f"{_XML}row":
                line = int(float(element.get("r", line + 1)))
                sheet.hidden_rows += element.get("hidden") in ("1", "true")
                for i, cell in enumerate(element):
                    formula = cell.find(f"{_XML}f")
                    if formula is not None and not _has_value(cell):
                        column = coordinate_to_tuple(at)[1] - 1 if (at := cell.get("r")) else i
                        sheet.formulas[line][column] = UnreadFormula(f"={formula.text or ''}")
                element.clear()
            elif element.tag == f"{_XML}mergeCell":
                left, top, _right, bottom = range_boundaries(element.get("ref"))
                if top and bottom > top:
                    sheet.merges[top][left - 1] = bottom


def _has_value(cell: Any) -> bool:
    value = cell.findtext(f"{_XML}v")
    # A formula may well give the empty string.
    return bool(value) or cell.get("t") == "inlineStr" or (value == "" and cell.get("t") == "str")
