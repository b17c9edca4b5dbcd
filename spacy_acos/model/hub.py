"""Fetching a model from the Hugging Face hub into its cache."""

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
    """The top-level weights, configs and `tokenizer` file of the model `name` at `revision`.

    Their folder is named for its commit.
    """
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
        # Where it says only that there is no cached copy, the cause says why it could get none.
        cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
        reason = " ".join(str(cause or error).split())
        raise AcosError(
            f"{name!r} is not a folder, and could not be fetched from the Hugging Face hub "
            f"({reason}). Check the name and the connection, or point HF_HOME at a cache that "
            "holds it."
        ) from error
    raise AcosError(
        f"{name!r} has no safetensors or PyTorch weights in {folder}. If its download was cut "
        "short, connect and try again."
    )


def is_commit(revision: str | None) -> bool:
    """Whether `revision` cannot change, as a branch or a tag can."""
    return bool(re.fullmatch("[0-9a-f]{40}", revision or ""))


def _whole_cached_copy(name: str, revision: str | None, tokenizer: str) -> Path | None:
    """A commit that is already here needs no request."""
    from huggingface_hub import try_to_load_from_cache

    if not is_commit(revision):
        return None
    needed = ("config.json", tokenizer, "model.safetensors")
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in needed]
    return Path(str(cached[0])).parent if all(isinstance(x, str) for x in cached) else None
