"""Naming a model's file that is missing or damaged, before any text is read."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open

from ..atomic import replacing
from ..errors import AcosError


def damaged(path: Path, fault: object) -> AcosError:
    remedy = "Correct it, or copy it again (in a clone, with `git lfs pull`)."
    if path.parent.parent.name == "snapshots":
        # The Hugging Face cache would make the link again from the same bad file.
        remedy = f"Delete {path.resolve()} to have it downloaded again."
    return AcosError(f"{path} is damaged: {fault}. {remedy}")


def missing(path: Path) -> AcosError:
    return AcosError(f"{path} is missing, so the model is incomplete. Copy its whole folder again.")


def read_json_object(path: Path) -> dict[str, Any]:
    with _naming_faults(path):
        fields = json.loads(path.read_bytes())
    if not isinstance(fields, dict):
        raise damaged(path, "it is not a JSON object")
    return fields


def check_weights_file(path: Path) -> None:
    """That `path` is whole. Neither format can tell whether its numbers have changed."""
    with _naming_faults(path):
        if path.suffix == ".safetensors":
            safe_open(path, "pt")
        else:
            torch.load(path, map_location="meta", weights_only=True)


@contextmanager
def _naming_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise missing(path) from None
    except PermissionError:
        raise
    except Exception as error:
        # json, pickle, torch and safetensors each have errors of their own.
        raise damaged(path, str(error).partition(". ")[0] or "it is cut short") from error


def write_checksums(listing: Path, paths: Iterable[Path]) -> None:
    with replacing(listing) as unfinished:
        unfinished.write_text("".join(f"{_checksum_line(path)}\n" for path in paths), "utf-8")


def is_unchanged(path: Path, listing: Path) -> bool:
    """Whether `path` is as it was when `write_checksums` put it in `listing`."""
    return _checksum_line(path).encode() in listing.read_bytes().splitlines()


def _checksum_line(path: Path) -> str:
    """A line of an SFV file. CRC-32 is enough against accidents, and fast enough for each start."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{path.name} {checksum:08X}"
