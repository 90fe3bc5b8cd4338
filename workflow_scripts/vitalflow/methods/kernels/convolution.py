"""A convolution that absorbs the batch norm and the activation after it."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_weights

from vitalflow.methods.kernels import spectral
from vitalflow.methods.kernels.switch import working_type

CONVOLUTIONS = (nn.Conv1d, nn.ConvTranspose1d, nn.Conv2d, nn.Conv3d)
_BATCH_NORMS = (nn.BatchNorm2d, nn.BatchNorm3d)
_ACTIVATIONS = {nn.ReLU: "relu", nn.Tanh: "tanh"}
_WIDE_CHANNELS = 32


def convolve(layer: Any, values: Tensor, following: deque[nn.Module]) -> Tensor:
    """Removes from `following` the layers that it has applied."""
    if len(layer.kernel_size) == 1:
        return spectral.convolve(layer, values) if spectral.pays(layer, values) else layer(values)
    weight, bias = layer.weight, layer.bias
    # Folding is a pass over the weights that saves one over the output.
    if following and _is_fixed_norm(following[0]) and values.numel() > weight.numel():
        norm: Any = following.popleft()
        weight, bias = fuse_conv_bn_weights(
            weight, bias, norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
        )
    dtype = working_type(values)
    activation = _ACTIVATIONS.get(type(following[0])) if following else None
    gains = activation or (torch.is_grad_enabled() and _learns_channels_first(weight))
    if not (gains and _can_fuse(dtype)) or isinstance(layer.padding, str):
        return layer._conv_forward(values, weight, bias)
    if activation:
        following.popleft()
    padding = layer.padding
    if layer.padding_mode != "zeros":
        values = functional.pad(values, layer._reversed_padding_repeated_twice, layer.padding_mode)
        padding = [0] * len(padding)
    layout = torch.channels_last if values.ndim == 4 else torch.channels_last_3d
    values, weight = (x.to(dtype, memory_format=layout) for x in (values, weight))
    return _Activated.apply(values, weight, bias, layer, padding, activation or "none")


def _learns_channels_first(weight: Tensor) -> bool:
    """Without AVX-512, a wide 3-D kernel's gradient takes half as long again with the channels
    last as it does from copies that have them first."""
    is_wide = weight.ndim == 5 and weight.shape[1] >= _WIDE_CHANNELS and weight.shape[2] > 1
    return is_wide and torch.backends.cpu.get_cpu_capability() == "AVX2"


def _is_fixed_norm(layer: nn.Module) -> bool:
    fixed = not (layer.training or torch.is_grad_enabled())
    return fixed and type(layer) in _BATCH_NORMS and bool(layer.track_running_stats)


@cache
def _can_fuse(dtype: torch.dtype) -> bool:
    on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (on_x86 and torch.backends.mkldnn.is_available()):
        return False
    if dtype == torch.bfloat16:
        return torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return dtype == torch.float32


class _Activated(torch.autograd.Function):
    """oneDNN applies the activation to sums still in registers. PyTorch's tanh alone takes as long
    as the convolution. This is the operator that `torch.compile` uses, which has no gradient."""

    @staticmethod
    def forward(context: Any, values: Tensor, weight: Tensor, *others: Any) -> Tensor:
        bias, layer, padding, context.activation = others
        result = torch.ops.mkldnn._convolution_pointwise(
            *(values, weight, bias, padding, layer.stride, layer.dilation, layer.groups),
            *(context.activation, [], ""),
        )
        context.geometry = layer.stride, padding, layer.dilation, False, [0], layer.groups
        context.save_for_backward(values, weight, None if context.activation == "none" else result)
        return result

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (gradient,), (values, weight, result) = gradients, context.saved_tensors
        if context.activation == "tanh":
            gradient = torch.ops.aten.tanh_backward(gradient, result)
        elif context.activation == "relu":
            gradient = torch.ops.aten.threshold_backward(gradient, result, 0)

        def differentiate(tensors: Iterable[Tensor], wanted: Sequence[bool]) -> list[Tensor | None]:
            found = torch.ops.aten.convolution_backward(
                *tensors, [len(weight)], *context.geometry, wanted
            )
            return [x if is_wanted else None for x, is_wanted in zip(found, wanted, strict=True)]

        tensors, wanted = (gradient, values, weight), context.needs_input_grad[:3]
        if not _learns_channels_first(weight):
            return *differentiate(tensors, wanted), None, None, None
        of_values = differentiate(tensors, (wanted[0], False, False))[0]
        of_weights = differentiate((x.contiguous() for x in tensors), (False, *wanted[1:]))[1:]
        return of_values, *of_weights, None, None, None
