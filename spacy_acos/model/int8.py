"""Matrix products in int8 on x86, through the oneDNN that torch ships."""

import platform

import torch
from torch import Tensor

# Without VNNI, pairs of products are summed in 16 bits, which 2 × 255 × 63 just fits.
_WEIGHT_PEAK = 63


def is_available() -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and "onednn" in torch.backends.quantized.supported_engines


def quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Integer weights, and a scale for each output."""
    scale = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_PEAK
    return (weight / scale[:, None]).round().to(torch.int8), scale


class Int8Linear:
    """Each input row has its own scale, so no row's result depends on the rest of the batch."""

    def __init__(self, weight: Tensor, scale: Tensor, sums: Tensor, *, signed: bool) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self._scale, self._signed = scale.clone(), signed
        self._zero_points = torch.zeros(len(scale), dtype=torch.long)
        # Signed inputs are moved up by 128, and this takes that out again.
        self._bias = -128.0 * sums * scale if signed else None

    def __call__(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        if self._signed:
            step = rows.abs().amax(1, keepdim=True).div_(127).add_(1e-20)
        else:
            step = rows.amax(1, keepdim=True).div_(255).add_(1e-20)
        levels = (rows / step).add_(128.5 if self._signed else 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self._packed, self._scale, self._zero_points, self._bias,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return product.mul_(step).view(*x.shape[:-1], -1)
