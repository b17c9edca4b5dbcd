"""What readers pass on, and what a single cell can hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# The rows by which a file's layout and columns are judged.
SAMPLE_ROWS = 200

# A list and not a pattern, because "#AMAZING!" is a review. A CSV has them in Excel's language.
_ERROR_CELL = re.compile(
    r"#(N/A|NV|N/D|N/B|GETTING_DATA|DIV/0!|¡DIV/0!|(NAME|NOM|NOME|NAAM|¿NOMBRE)\?"
    r"|¡?(VALUE|REF|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR"
    r"|WERT|BEZUG|ZAHL|VALEUR|VALORE?|WAARDE)!)|Err:5\d\d"
)
# These scripts put no spaces between words. Two characters of Chinese or Japanese count as one
# word, and so do five of Thai, Lao, Burmese or Khmer.
_UNSPACED = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]{2}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{5}"
)


class Cells(NamedTuple):
    line: int
    values: Sequence[Any]
    fault: str | None = None

    def at(self, column: int) -> Any:
        return self.values[column] if column < len(self.values) else None

    @property
    def filled(self) -> int:
        return sum(not is_blank(value) for value in self.values)


class Row(NamedTuple):
    line: int
    values: dict[str, Any]
    fault: str | None = None


@dataclass
class Remarks:
    """What a reader has to say of a file, filled in before it gives the first row."""

    lines: list[str] = field(default_factory=list)
    # The line of a header that looks like a row of data.
    doubtful_header: int | None = None


class UnreadFormula(str):
    """The formula of a cell whose value the workbook does not hold."""


def is_blank(value: Any) -> bool:
    # NaN is pandas's empty cell.
    return not value.strip() if isinstance(value, str) else value is None or value != value


def ends_sentence(text: str) -> bool:
    return text.rstrip().endswith((".", "!", "。", "！", "।"))


def is_error_cell(value: Any) -> bool:
    return isinstance(value, str) and bool(_ERROR_CELL.fullmatch(value.strip()))


def is_figure(value: Any) -> bool:
    """A number, a date or a time, as such or spelled out: 4, $1.50, 21-Mar-20."""
    if not isinstance(value, str):
        return not isinstance(value, list | dict | bytes | None)
    text = value.strip()
    if len(text) > 40 or text[:1].isalpha():
        return False
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def words_of(value: Any) -> list[str]:
    if not isinstance(value, str):
        return []
    tokens = _UNSPACED.sub(r" \g<0> ", value[:1000]).split()
    return [token for token in tokens if any(map(str.isalpha, token))]
