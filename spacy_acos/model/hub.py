"""Fetching a model from the Hugging Face hub into its cache."""

import errno
import re
from pathlib import Path
from typing import NamedTuple

from ..errors import AcosError

# A repository often holds the same weights in several formats. The first that it has is fetched.
_WEIGHT_FORMATS = (
    ["model.safetensors", "model-*-of-*.safetensors", "adapter_model.safetensors"],
    ["pytorch_model.bin", "pytorch_model-*-of-*.bin", "adapter_model.bin"],
)
_CONFIGS_AND_TOKENIZER = ["*.json", "*.model", "vocab.txt", "merges.txt"]
PIECES_FILE = "sentencepiece.bpe.model"


class Pretrained(NamedTuple):
    """The small model's encoder, on the hub or in a folder."""

    name: str
    revision: str | None = None

    def fetch(self) -> Path:
        return Path(self.name) if Path(self.name).is_dir() else download(*self, PIECES_FILE)


def download(name: str, revision: str | None = None, tokenizer: str = "tokenizer.json") -> Path:
    """The folder, named for its commit, with a model's top-level weights, configs and tokenizer."""
    from huggingface_hub import snapshot_download

    if cached := _whole_cached_copy(name, revision, tokenizer):
        return cached
    try:
        for weights in _WEIGHT_FORMATS:
            patterns = weights + _CONFIGS_AND_TOKENIZER
            folder = Path(
                snapshot_download(
                    name, revision=revision, allow_patterns=patterns, ignore_patterns="*/*"
                )
            )
            if any(path for pattern in weights for path in folder.glob(pattern)):
                return folder
    except Exception as error:
        # The hub's client raises the errors of whichever HTTP and storage libraries it uses.
        raise AcosError(_explain(error, name, revision)) from error
    raise AcosError(
        f"{name!r} has no safetensors or PyTorch weights in {folder}. If its download was cut "
        "short, connect and try again."
    )


def is_commit(revision: str | None) -> bool:
    """Whether a revision cannot change, as a branch or a tag can."""
    return bool(re.fullmatch("[0-9a-f]{40}", revision or ""))


def _whole_cached_copy(name: str, revision: str | None, tokenizer: str) -> Path | None:
    """A commit that is already here needs no request."""
    from huggingface_hub import try_to_load_from_cache

    if not is_commit(revision):
        return None
    needed = ("config.json", tokenizer, "model.safetensors")
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in needed]
    return Path(str(cached[0])).parent if all(isinstance(x, str) for x in cached) else None


def _explain(error: Exception, name: str, revision: str | None) -> str:
    from huggingface_hub import constants, errors

    if isinstance(error, errors.HFValidationError):
        return f"{name!r} is neither a folder nor the name of a model on the Hugging Face hub."
    if isinstance(error, errors.RevisionNotFoundError):
        return f"{name!r} has no revision {revision!r} on the Hugging Face hub."
    if isinstance(error, errors.RepositoryNotFoundError):
        return (
            f"{name!r} is not a folder, and the Hugging Face hub has no such model that you may "
            "read. Check the name. If the model is private or gated, run `hf auth login`."
        )
    # The hub's own error says only that there is no cached copy.
    cause = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) else None
    cause = cause or error
    reason = f"{type(cause).__name__}: {' '.join(str(cause).split())}"
    if _is_disk_error(cause):
        return (
            f"{name!r} could not be saved in {constants.HF_HUB_CACHE} ({reason}). Make room "
            "there, or point HF_HOME at a folder that can be written."
        )
    pinned = f" --revision {revision}" if revision else ""
    return (
        f"{name!r} is not a folder, is not cached, and could not be fetched from the Hugging Face "
        f"hub ({reason}). Check the name and connect once. Or run `hf download {name}{pinned}` "
        "on another machine, copy its Hugging Face cache here and point HF_HOME at it."
    )


def _is_disk_error(error: BaseException) -> bool:
    codes = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.ENOTDIR)
    # Xet, the hub's downloader, gives the system's error only as text.
    return getattr(error, "errno", None) in codes or any(
        f"(os error {code})" in str(error) for code in codes
    )
