"""A convolution that absorbs the batch norm and the activation after it."""

from collections import deque
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_weights

from vitalflow.methods.kernels import spectral
from vitalflow.methods.kernels.switch import working_type

CONVOLUTIONS = (nn.Conv1d, nn.ConvTranspose1d, nn.Conv2d, nn.Conv3d)
_BATCH_NORMS = (nn.BatchNorm2d, nn.BatchNorm3d)
_ACTIVATIONS = {nn.ReLU: "relu", nn.Tanh: "tanh"}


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
    padded_plainly = layer.padding_mode == "zeros" and not isinstance(layer.padding, str)
    if not (activation and padded_plainly and _can_fuse(dtype)):
        return layer._conv_forward(values, weight, bias)
    following.popleft()
    layout = torch.channels_last if values.ndim == 4 else torch.channels_last_3d
    values, weight = (x.to(dtype, memory_format=layout) for x in (values, weight))
    return _Activated.apply(values, weight, bias, layer, activation)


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
    def forward(
        context: Any, values: Tensor, weight: Tensor, bias: Tensor | None, layer: Any, name: str
    ) -> Tensor:
        geometry = layer.padding, layer.stride, layer.dilation, layer.groups
        result = torch.ops.mkldnn._convolution_pointwise(
            values, weight, bias, *geometry, name, [], ""
        )
        context.layer, context.activation = layer, name
        context.save_for_backward(values, weight, result)
        return result

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        values, weight, result = context.saved_tensors
        if context.activation == "tanh":
            gradient = torch.ops.aten.tanh_backward(gradients[0], result)
        else:
            gradient = torch.ops.aten.threshold_backward(gradients[0], result, 0)
        layer, wanted = context.layer, context.needs_input_grad[:3]
        geometry = layer.stride, layer.padding, layer.dilation, False, layer.output_padding
        found = torch.ops.aten.convolution_backward(
            gradient, values, weight, [len(weight)], *geometry, layer.groups, wanted
        )
        kept = [x if is_wanted else None for x, is_wanted in zip(found, wanted, strict=True)]
        return *kept, None, None
