"""A long 1-D convolution as a product of spectra.

The transforms are matrix products, since PyTorch has no FFT in bfloat16.
"""

import math
from functools import cache
from typing import Any

import torch
from torch import Tensor

# The spectra are large and the products small, so fewer operations alone do not make it quicker.
_LEAST_SAVING = 3


def pays(layer: Any, values: Tensor) -> bool:
    """Whether the layer keeps the length, and needs far less arithmetic this way."""
    (taps,), (clips, _, frames) = layer.kernel_size, values.shape
    shape = layer.stride, layer.dilation, layer.groups, layer.padding_mode, layer.padding, taps % 2
    if shape != ((1,), (1,), 1, "zeros", (taps // 2,), 1):
        return False
    # For each pair of channels: the kernel's transform, the products and the clips' transforms.
    transforms = frames / layer.in_channels + frames / layer.out_channels
    by_spectra = (frames + taps // 2) * (taps + 2 * clips * (1 + transforms))
    return _LEAST_SAVING * by_spectra < clips * frames * taps


def convolve(layer: Any, values: Tensor) -> Tensor:
    clips, inputs, frames = values.shape
    weight = layer.weight if layer.transposed else layer.weight.transpose(0, 1)
    of_kernel, of_signal, inverse = _transforms(
        frames, weight.shape[2], layer.transposed, weight.dtype
    )
    kernels = (of_kernel @ weight.flatten(0, 1).T).unflatten(1, (inputs, -1))
    signals = (of_signal @ values.flatten(0, 1).T).view(len(kernels), 2 * clips, inputs)
    products = (signals @ kernels).view(len(inverse), -1)
    result = (products.T @ inverse).view(clips, -1, frames)
    return result if layer.bias is None else result + layer.bias.to(result.dtype)[:, None]


@cache
def _transforms(
    frames: int, taps: int, transposed: bool, dtype: torch.dtype
) -> tuple[Tensor, Tensor, Tensor]:
    """Rows go by frequency, then the kernel's cosine or sine part, then the signal's."""
    # Odd, so that only the zero frequency lacks a mirror image; long enough that nothing wraps.
    period = (frames + taps // 2) | 1
    steps = torch.arange(period // 2 + 1, dtype=torch.float64)[:, None] * (2 * math.pi / period)
    delays = (torch.arange(taps) - taps // 2) * (1 if transposed else -1)
    of_kernel = torch.stack([(steps * delays).cos(), (steps * delays).sin()], 1)
    cos, sin = (steps * torch.arange(frames)).cos(), (steps * torch.arange(frames)).sin()
    of_signal = torch.stack([cos, sin, cos, sin], 1)
    # cos(t - a - b), expanded in the parts of a and b.
    inverse = torch.stack([cos, sin, sin, -cos], 1) * (2 / period)
    inverse[0] /= 2
    first, second, third = (x.flatten(0, 1).to(dtype) for x in (of_kernel, of_signal, inverse))
    return first, second, third
