"""Writing a file or a folder whole, or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


def is_same_file(output: Path, source: Path) -> bool:
    """Whether writing `output` would replace `source`, which may be `-` for standard input."""
    try:
        read = os.fstat(sys.stdin.fileno()) if str(source) == "-" else source.stat()
        return output.is_file() and os.path.samestat(output.stat(), read)
    except (OSError, ValueError):
        return False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a free path beside `path`. What is written there takes its place at the end."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A device or a pipe, such as /dev/stdout, can only be written in place.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid4().hex[:12]}.unfinished{path.suffix}")
    try:
        yield unfinished
        if unfinished.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with unfinished.open("r+b") as file:
                os.fsync(file.fileno())
            if path.is_file():
                shutil.copymode(path, unfinished)
        unfinished.replace(path)
    finally:
        if unfinished.is_dir():
            shutil.rmtree(unfinished, ignore_errors=True)
        else:
            unfinished.unlink(missing_ok=True)
