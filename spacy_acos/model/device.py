"""Which device the component runs on."""

import re
import warnings
from functools import cache

import torch

from ..errors import AcosError, AcosWarning
from .required_device import requirement

_SETTING = re.compile(r"(cpu|cuda)(:(0|[1-9][0-9]*))?")


def choose_device(setting: str) -> torch.device:
    """This is called for every batch, so a GPU is tried, and a fallback is reported, only once."""
    if setting == "auto":
        use_cpu = requirement.device == "cpu" or not torch.cuda.is_available()
        if use_cpu and requirement.is_uncertain and torch.cuda.is_available():
            _warn_of_unused_gpu()
        setting = "cpu" if use_cpu else _gpu_or_cpu(requirement.device or "cuda")
    if not _SETTING.fullmatch(setting):
        raise AcosError(f'device must be "auto", "cpu", "cuda" or "cuda:N", not {setting!r}.')
    if setting.startswith("cuda"):
        _check_gpu_is_visible(setting)
        try:
            _try_gpu(setting)
        except _UnusableGpu as error:
            raise AcosError(f'{error} Or use device="cpu".') from error
    return torch.device(setting)


def compute_dtype(device: torch.device) -> torch.dtype:
    """bf16 on a GPU that has it. Never fp16, in which T5 overflows."""
    has_bf16 = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 8
    return torch.bfloat16 if has_bf16 else torch.float32


class _UnusableGpu(Exception):
    pass


@cache
def _warn_of_unused_gpu() -> None:
    warnings.warn(
        "The model runs on the CPU, because spacy.require_cpu() was called or a Vocab was made "
        'before spacy_acos was imported. Set device="cuda", or import spacy_acos first.',
        AcosWarning,
        stacklevel=3,
    )


@cache
def _gpu_or_cpu(gpu: str) -> str:
    _check_gpu_is_visible(gpu)
    try:
        _try_gpu(gpu)
    except _UnusableGpu as error:
        warnings.warn(f"{error} The model runs on the CPU instead.", AcosWarning, stacklevel=3)
        return "cpu"
    if requirement.is_uncertain:
        warnings.warn(
            "The model runs on the GPU. A Vocab or a thinc model was made before spacy_acos was "
            "imported, which hides any earlier spacy.require_cpu(). To be sure, set device, or "
            "import spacy_acos first.",
            AcosWarning,
            stacklevel=3,
        )
    return gpu


def _check_gpu_is_visible(gpu: str) -> None:
    if not torch.cuda.is_available():
        raise AcosError(f'device is {gpu!r}, but torch sees no GPU. Use "auto" or "cpu".')
    if torch.cuda._is_in_bad_fork():
        raise AcosError('A forked process cannot use the GPU. Use n_process=1, or device="cpu".')
    index = gpu.partition(":")[2]
    if index and int(index) >= (count := torch.cuda.device_count()):
        raise AcosError(
            f'device is {gpu!r}, but the last GPU that torch sees is "cuda:{count - 1}".'
        )


@cache
def _try_gpu(gpu: str) -> None:
    """torch calls a GPU available even where it has no kernels for it, so one is run."""
    try:
        torch.ones(1, device=gpu).item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise _UnusableGpu(
            f"torch {torch.__version__} cannot run on the GPU {gpu!r} ({reason}). If the GPU is "
            "not busy or full, install a build of torch that supports it."
        ) from error
