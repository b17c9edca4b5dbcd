"""Matrix products in int8 on x86, through the oneDNN and FBGEMM that torch ships.

Their operations are private, and any release may change them. So each kernel is tried first.
"""

import platform
import warnings
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

from ..errors import AcosWarning
from .device import cpu_has

# (inputs, each row's step, room for scratch work) -> the product of the inputs, rounded to whole
# steps, with the weights.
Multiply = Callable[[Tensor, Tensor, Tensor | None], Tensor]
# (integer weights, their scales, the inputs' zero point) -> the product with those weights.
Kernel = Callable[[Tensor, Tensor, int], Multiply]

# Without VNNI, pairs of products are summed in 16 bits, which 2 × 255 × 63 just fits.
_WEIGHT_PEAK = 63
_TINY = torch.tensor(1e-20)
# A float this large has no fraction, so adding it rounds a number into the sum's lowest byte.
# That is three times as fast as torch's cast from float to byte.
_ROUNDER = 1.5 * 2**23


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def is_available() -> bool:
    return is_x86() and find_fault() is None


def is_usable() -> bool:
    if is_x86() and (fault := find_fault()):
        warnings.warn(
            f"The int8 operations of torch {torch.__version__} do not work here ({fault}), so the "
            'model runs in fp32, which is slower. Set engine="fp32" to choose that yourself.',
            AcosWarning,
            stacklevel=3,
        )
    return is_available()


@cache
def find_fault() -> str | None:
    """Why oneDNN's kernel, which every int8 network needs, cannot be used."""
    return _try_kernel(_onednn)


def quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Integer weights (outputs, inputs), and their scales (outputs)."""
    scale = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_PEAK
    return (weight / scale[:, None]).round().to(torch.int8), scale


class Int8Linear:
    """Each input row has its own scale, so no row's result depends on the rest of the batch."""

    def __init__(self, weight: Tensor, scale: Tensor, *, signed: bool, few_rows: bool) -> None:
        self._signed = signed
        kernel = _fbgemm if few_rows and _is_fbgemm_faster() and _has_fbgemm() else _onednn
        self._multiply = kernel(weight, scale.clone(), 128 if signed else 0)

    def __call__(self, x: Tensor, bias: Tensor | None = None, dip: float | None = None) -> Tensor:
        """(…, inputs) to (…, outputs).

        `dip` is for an activation's output, which is never further below zero and is not needed
        again. It is then overwritten, which spares two passes over the widest tensor.
        """
        if dip is None:
            scratch = x.abs() if self._signed else None
            peak = (x if scratch is None else scratch).amax(-1, keepdim=True)
        else:
            scratch, peak = x, x.amax(-1, keepdim=True).clamp_(min=dip)
        step = torch.add(_TINY, peak, alpha=1 / (127 if self._signed else 255))
        y = self._multiply(x, step, scratch)
        return y.mul_(step) if bias is None else torch.addcmul(bias, y, step, out=y)


def _try_kernel(kernel: Kernel) -> str | None:
    """What goes wrong in a product of whole numbers, which must be exact at their extremes."""
    weight = torch.tensor([[_WEIGHT_PEAK] * 32, [-_WEIGHT_PEAK] * 32, [*range(32)]] * 8)
    scale = torch.full((len(weight),), 0.5)
    levels = torch.tensor([[[255.0] * 32, [*range(32)]]])
    try:
        for zero_point in (0, 128):
            x = levels - zero_point
            expected = x @ weight.float().T * scale
            multiply = kernel(weight.to(torch.int8), scale, zero_point)
            if not torch.allclose(multiply(x, torch.ones(1), None), expected):
                return "a test product came out wrong"
    except Exception as error:
        # An operation may be gone, take other arguments, or not run on this processor.
        return f"{type(error).__name__}: {error}".partition("\n")[0]
    return None


def _is_fbgemm_faster() -> bool:
    """For few rows. oneDNN is faster a row, but on AVX2 lays the weights out anew at every call."""
    is_selected = torch.backends.quantized.engine in ("x86", "fbgemm")
    return is_selected and not cpu_has("avx512_vnni")


@cache
def _has_fbgemm() -> bool:
    fault = _try_kernel(_fbgemm)
    if fault:
        warnings.warn(
            f"FBGEMM in torch {torch.__version__} does not work here ({fault}), so oneDNN does all "
            "the int8 products, which can be slower.",
            AcosWarning,
            stacklevel=2,
        )
    return fault is None


def _fbgemm(weight: Tensor, scale: Tensor, zero_point: int) -> Multiply:
    zeros = torch.zeros(len(scale), dtype=torch.long)
    # torch means to retire quantised tensors. oneDNN takes over in a release that has.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        matrix = torch._make_per_channel_quantized_tensor(weight, scale.double(), zeros, 0)
    packed = torch.ops.quantized.linear_prepack(matrix, None)
    kernel = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
    return lambda x, step, scratch: kernel(torch.div(x, step, out=scratch), 1.0, zero_point, packed)


def _onednn(weight: Tensor, scale: Tensor, zero_point: int) -> Multiply:
    zeros = torch.zeros(len(scale), dtype=torch.long)
    packed = torch.ops.onednn.qlinear_prepack(weight, None)
    # Inputs are moved up by the zero point, and this takes that out again.
    bias = -zero_point * weight.sum(1, dtype=torch.int32) * scale
    rounder = torch.full(weight.shape[1:], _ROUNDER + zero_point)

    def multiply(x: Tensor, step: Tensor, scratch: Tensor | None) -> Tensor:
        rounded = torch.addcdiv(rounder, x, step, out=scratch).view(torch.int32).flatten(0, -2)
        rows, width = rounded.shape
        levels = torch.empty(_usual_size(rows), width, dtype=torch.uint8)
        levels[:rows] = rounded
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, packed, scale, zeros, bias, 1.0, 0, torch.float32, "none", [], ""
        )
        return product[:rows].unflatten(0, x.shape[:-1])

    return multiply


def _usual_size(rows: int) -> int:
    """oneDNN compiles a kernel for each number of rows, and keeps a thousand, of 350 kB each."""
    step = 1 << max(3, rows.bit_length() - 5)
    return -(-rows // step) * step
