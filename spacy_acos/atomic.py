"""Writing a file or a folder whole, or not at all."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from .errors import AcosError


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
    path, mark = path.resolve(), uuid4().hex[:8]
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{mark}.unfinished{path.suffix}")
    try:
        yield unfinished
        for file in filter(Path.is_file, [unfinished, *unfinished.rglob("*")]):
            # A read-only file is a copy of one that is on the disk already.
            with suppress(PermissionError), file.open("r+b") as opened:
                os.fsync(opened.fileno())
        if unfinished.is_dir():
            # From here on, nothing deletes it until it is in place.
            new = unfinished.rename(path.with_name(f"{path.name}.new-{mark}"))
            _swap_folders(new, path, path.with_name(f"{path.name}.old-{mark}"))
        else:
            if path.is_file():
                shutil.copymode(path, unfinished)
            unfinished.replace(path)
    finally:
        _remove(unfinished)


def _swap_folders(new: Path, path: Path, old: Path) -> None:
    """No folder can be renamed over another, so the old one steps aside first."""
    try:
        try:
            if path.is_dir():
                path.rename(old)
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            # A mount point cannot move. What is beside it may vanish with a container.
            beside, new = new, shutil.copytree(new, path / new.name)
            _remove(beside)
            _refill(path, new)
        else:
            new.rename(path)
    except OSError as error:
        raise AcosError(
            f"Could not replace {path} ({error.strerror or error}). The new one is kept in {new}."
        ) from None
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
    _remove(old)


def _refill(folder: Path, inner: Path) -> None:
    for entry in set(folder.iterdir()) - {inner}:
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    shutil.copytree(inner, folder, dirs_exist_ok=True)
    _remove(inner)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
