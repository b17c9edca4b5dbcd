"""A file's bytes and lines, whether or not it is gzipped."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import AcosError

# UTF-8, with or without a byte order mark.
DEFAULT_ENCODING = "utf-8-sig"
_GZIP_MARK = b"\x1f\x8b"


@contextmanager
def _open_bytes(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    # By content, not by name: browsers unpack a .gz, and a.parquet.gz is often plain Parquet.
    with path.open("rb") as file:
        if not file.peek().startswith(_GZIP_MARK):
            yield file
            return
        try:
            with gzip.GzipFile(fileobj=file) as unpacked:
                yield unpacked
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise AcosError(f"{path} is a damaged or unfinished gzip file ({error}).") from None


@contextmanager
def open_seekable(path: Path) -> Iterator[BinaryIO]:
    with _open_bytes(path) as file:
        yield io.BytesIO(file.read()) if isinstance(file, gzip.GzipFile) else file


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    with _open_bytes(path) as file:
        if encoding == DEFAULT_ENCODING:
            start = file.peek(4)[:4]
            if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and any(start[2:]):
                encoding = "utf-16"
            elif b"\0" in start:
                raise AcosError(
                    f"{path} is not UTF-8 text. If it is UTF-16, pass --encoding utf-16-le."
                )
        try:
            with io.TextIOWrapper(file, encoding, newline="") as text:
                yield text
        except UnicodeError as error:
            raise AcosError(
                f"{path} is not {encoding.removesuffix('-sig')} text ({error}). Save it as UTF-8, "
                "or name its encoding: --encoding cp1252 for a file from Windows, or mac-roman for "
                "one from a Mac."
            ) from None


def numbered_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield number, line.rstrip("\r\n")
