"""Matrix products in int8 on x86, through the oneDNN and FBGEMM that torch ships."""

import platform
import warnings
from collections.abc import Callable

import torch
from torch import Tensor

# Without VNNI, pairs of products are summed in 16 bits, which 2 × 255 × 63 just fits.
_WEIGHT_PEAK = 63
_TINY = torch.tensor(1e-20)


def is_available() -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and "onednn" in torch.backends.quantized.supported_engines


def quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Integer weights, and a scale for each output."""
    scale = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_PEAK
    return (weight / scale[:, None]).round().to(torch.int8), scale


class Int8Linear:
    """Each input row has its own scale, so no row's result depends on the rest of the batch."""

    def __init__(self, weight: Tensor, scale: Tensor, *, signed: bool, few_rows: bool) -> None:
        self._signed = signed
        # On AVX2, oneDNN is faster a row, but lays the weights out anew at every call.
        kernel = _fbgemm if few_rows and _has_fbgemm() else _onednn
        self._multiply = kernel(weight, scale.clone(), 128 if signed else 0)

    def __call__(self, x: Tensor) -> Tensor:
        peak = (x.abs() if self._signed else x).amax(-1, keepdim=True)
        step = torch.add(_TINY, peak, alpha=1 / (127 if self._signed else 255))
        return self._multiply(x / step).mul_(step)


def _has_fbgemm() -> bool:
    has_kernel = hasattr(torch.ops.quantized, "linear_with_input_q_dq_qweight_dq_output_fp32")
    return has_kernel and torch.backends.quantized.engine in ("x86", "fbgemm")


def _fbgemm(weight: Tensor, scale: Tensor, zero_point: int) -> Callable[[Tensor], Tensor]:
    zeros = torch.zeros(len(scale), dtype=torch.long)
    # torch means to retire quantised tensors. oneDNN takes over in a release that has.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        matrix = torch._make_per_channel_quantized_tensor(weight, scale.double(), zeros, 0)
    packed = torch.ops.quantized.linear_prepack(matrix, None)
    kernel = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
    return lambda x: kernel(x, 1.0, zero_point, packed)


def _onednn(weight: Tensor, scale: Tensor, zero_point: int) -> Callable[[Tensor], Tensor]:
    zeros = torch.zeros(len(scale), dtype=torch.long)
    packed = torch.ops.onednn.qlinear_prepack(weight, None)
    # Inputs are moved up by the zero point, and this takes that out again.
    bias = -zero_point * weight.sum(1, dtype=torch.int32) * scale

    def multiply(x: Tensor) -> Tensor:
        levels = x.add_(zero_point + 0.5).to(torch.uint8)
        return torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, packed, scale, zeros, bias, 1.0, 0, torch.float32, "none", [], ""
        )

    return multiply
