"""Which device the model runs on, and what that device can do."""

import os
import re
import warnings
from functools import cache
from typing import Literal

import torch

from ..errors import AcosError, AcosWarning

_SETTING = re.compile(r"(cpu|cuda)(:(0|[1-9][0-9]*))?")
# Older releases of torch have no get_capabilities, only these.
_PRIVATE_TESTS = {"avx512_vnni": "_is_vnni_supported", "avx512_bf16": "_is_avx512_bf16_supported"}


def choose_device(setting: str) -> torch.device:
    """The device for a `setting`. This runs for every batch, so a GPU is only tried once."""
    if setting == "auto":
        setting = _gpu_or_cpu() if torch.cuda.is_available() else "cpu"
    if not _SETTING.fullmatch(setting):
        raise AcosError(f'device must be "auto", "cpu", "cuda" or "cuda:N", not {setting!r}.')
    if setting.startswith("cuda"):
        _check_gpu(setting)
    return torch.device(setting)


def compute_dtype(device: torch.device) -> torch.dtype:
    """bf16 on a `device` that is a GPU and has it. Never fp16, in which T5 overflows."""
    has_bf16 = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 8
    return torch.bfloat16 if has_bf16 else torch.float32


def cpu_has(instructions: Literal["avx512_vnni", "avx512_bf16"]) -> bool:
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(instructions))
    return bool(getattr(torch.cpu, _PRIVATE_TESTS[instructions])())


@cache
def use_one_thread_after_fork() -> None:
    """OpenMP's threads do not survive a fork, and a child that waits for them hangs."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


@cache
def _gpu_or_cpu() -> str:
    try:
        _try_gpu("cuda")
    except AcosError as error:
        warnings.warn(f"{error} The model runs on the CPU instead.", AcosWarning, stacklevel=3)
        return "cpu"
    return "cuda"


def _check_gpu(gpu: str) -> None:
    if not torch.cuda.is_available():
        raise AcosError(f'device is {gpu!r}, but torch sees no GPU. Use "auto" or "cpu".')
    index = gpu.partition(":")[2]
    if index and int(index) >= (count := torch.cuda.device_count()):
        raise AcosError(
            f'device is {gpu!r}, but the last GPU that torch sees is "cuda:{count - 1}".'
        )
    if _try_gpu(gpu) != os.getpid():
        raise AcosError('A forked process cannot use the GPU. Use n_process=1, or device="cpu".')


@cache
def _try_gpu(gpu: str) -> int:
    """The process that ran a kernel on it. torch calls a GPU available even if it has none."""
    try:
        torch.ones(1, device=gpu).item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise AcosError(
            f"torch {torch.__version__} cannot run on the GPU {gpu!r} ({reason}). If the GPU is "
            'not busy or full, install a build of torch that supports it, or set device="cpu".'
        ) from error
    return os.getpid()
