"""Finding damage in a model's files before a library trips over it, or runs it."""

import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..atomic import replacing
from ..errors import AcosError


def damaged(path: Path, fault: object) -> AcosError:
    remedy = "Correct it, or copy it again."
    if path.parent.parent.name == "snapshots":
        # The Hugging Face cache would make the link again from the same bad file.
        remedy = f"Delete {path.resolve()} to have it downloaded again."
    return AcosError(f"{path} is damaged: {fault}. {remedy}")


def missing(path: Path) -> AcosError:
    return AcosError(f"{path} is missing, so the model is incomplete. Copy its whole folder again.")


def read_json_object(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise missing(path) from None
    except ValueError as error:
        raise damaged(path, f"it is not JSON ({error})") from None
    if not isinstance(fields, dict):
        raise damaged(path, "it is not a JSON object")
    return fields


def check_weights_file(path: Path) -> None:
    """That it is whole. Neither format can tell whether its numbers have changed."""
    from safetensors import SafetensorError, safe_open

    if not path.exists():
        raise missing(path)
    with path.open("rb") as file:
        start = file.read(32)
    if start.startswith(b"version https://git-lfs"):
        raise AcosError(f"{path} is a Git LFS pointer, and not the weights. Run `git lfs pull`.")
    if path.suffix == ".safetensors":
        try:
            with safe_open(path, "pt"):
                pass
        except SafetensorError as error:
            raise damaged(path, f"it is cut short or is not safetensors ({error})") from None
    # torch writes a zip file, and before version 1.6 it wrote a bare pickle.
    elif not start.startswith(b"\x80") and not zipfile.is_zipfile(path):
        raise damaged(path, "it is cut short or is not a PyTorch file")


def write_checksums(listing: Path, paths: Iterable[Path]) -> None:
    with replacing(listing) as unfinished:
        unfinished.write_text("".join(f"{_checksum_line(path)}\n" for path in paths), "utf-8")


def is_unchanged(path: Path, listing: Path) -> bool:
    """Whether a file is as it was when `write_checksums` listed it."""
    return _checksum_line(path).encode() in listing.read_bytes().splitlines()


def _checksum_line(path: Path) -> str:
    """A line of an SFV file. CRC-32 is enough against accidents, and fast enough for each start."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"{path.name} {checksum:08X}"
