from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import AcosError

# UTF-8, with or without a byte order mark.
DEFAULT_ENCODING = "utf-8-sig"


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        raise AcosError(
            f"{path} is not {encoding.removesuffix('-sig')} text ({error}). Save it as UTF-8, or "
            "name its encoding: --encoding cp1252 or --encoding utf-16 for files from Windows."
        ) from None


def numbered_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield number, line.rstrip("\r\n")
