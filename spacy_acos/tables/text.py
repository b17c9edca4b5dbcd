"""A file's bytes and lines, whether or not it is packed, within limits on its size."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, TextIO
from zipfile import BadZipFile, ZipFile

from ..errors import AcosError

# UTF-8, with or without a byte order mark.
DEFAULT_ENCODING = "utf-8-sig"
# In characters. Far above the limit on a review, and little enough to hold in memory.
LONGEST_LINE = 20_000_000
# Prose unpacks to a few times its size, and one letter repeated to a thousand times.
_MOST_GROWTH, _ALWAYS_UNPACKED = 100, 100_000_000
_GZIP_MARK, _ZIP_MARK = b"\x1f\x8b", b"PK\x03\x04"


def _most_unpacked(path: Path) -> int:
    return max(_ALWAYS_UNPACKED, _MOST_GROWTH * path.stat().st_size)


def check_unpacked_size(path: Path, size: int) -> None:
    if size > _most_unpacked(path):
        raise AcosError(
            f"{path} is too large to read: it unpacks to more than {_ALWAYS_UNPACKED // 10**6} MB, "
            f"which is over {_MOST_GROWTH} times its size. If it is sound, save it as a plain CSV."
        )


@lru_cache(maxsize=8)
def _check_gzip(path: Path, modified: int) -> None:
    """Before any row is parsed, and once for each state of the file, which is opened often."""
    with gzip.open(path) as file:
        check_unpacked_size(path, file.seek(_most_unpacked(path) + 1))


@contextmanager
def _open_bytes(path: Path, *, unzip: bool = False) -> Iterator[Any]:
    # By content, not by name: browsers unpack a .gz, and a.parquet.gz is often plain Parquet.
    with path.open("rb") as file:
        try:
            if file.peek().startswith(_GZIP_MARK):
                _check_gzip(path, path.stat().st_mtime_ns)
                yield gzip.GzipFile(fileobj=file)
            elif unzip and file.peek().startswith(_ZIP_MARK):
                yield _only_member(path, ZipFile(file))
            else:
                yield file
        except (gzip.BadGzipFile, BadZipFile, EOFError, zlib.error) as error:
            cause = f"{path} is a damaged or unfinished gzip or zip file ({error})."
            raise AcosError(cause) from None


def _only_member(path: Path, archive: ZipFile) -> Any:
    members = [x for x in archive.infolist() if x.file_size and "__MACOSX" not in x.filename]
    if "xl/workbook.xml" in archive.namelist():
        raise AcosError(f"{path} is a workbook. Give it a name that ends in .xlsx.")
    if len(members) != 1:
        names = ", ".join(member.filename for member in members[:10])
        raise AcosError(
            f"{path} is a zip archive of {len(members)} files ({names}). Unpack it first, and "
            "name those that you want."
        )
    check_unpacked_size(path, members[0].file_size)
    try:
        return archive.open(members[0])
    # It has a password, or a compression that Python lacks.
    except RuntimeError as error:
        raise AcosError(f"{path} is a zip archive that must be unpacked first ({error}).") from None


@contextmanager
def open_seekable(path: Path) -> Iterator[BinaryIO]:
    with _open_bytes(path) as file:
        yield io.BytesIO(file.read()) if isinstance(file, gzip.GzipFile) else file


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    with _open_bytes(path, unzip=True) as file:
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


def text_lines(path: Path, encoding: str) -> Iterator[str]:
    """With their line breaks."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise AcosError(
                    f"Line {number} of {path} is over the limit of {LONGEST_LINE:,} characters."
                )
            yield line


def numbered_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    lines = enumerate(text_lines(path, encoding), 1)
    return ((number, line.rstrip("\r\n")) for number, line in lines if line.strip())
