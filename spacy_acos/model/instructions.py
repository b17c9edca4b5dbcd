"""Which instructions the processor has, where that decides how to multiply."""

from typing import Literal

import torch

# Older releases of torch have no get_capabilities, only these.
_PRIVATE_TESTS = {"avx512_vnni": "_is_vnni_supported", "avx512_bf16": "_is_avx512_bf16_supported"}


def cpu_has(instructions: Literal["avx512_vnni", "avx512_bf16"]) -> bool:
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(instructions))
    return bool(getattr(torch.cpu, _PRIVATE_TESTS[instructions])())
