"""Runs ordinary layers in sequence, each by the quickest kernel that there is for it."""

from collections import deque
from collections.abc import Callable
from typing import Any

from torch import Tensor, nn

from vitalflow.methods.kernels import pooling
from vitalflow.methods.kernels.convolution import CONVOLUTIONS, convolve
from vitalflow.methods.kernels.elementwise import dropout, gelu, group_norm
from vitalflow.methods.kernels.switch import tuned_for

_KERNELS: dict[type, Callable[[Any, Tensor], Tensor]] = {
    nn.AvgPool1d: pooling.moving_average,
    nn.AvgPool2d: pooling.average_images,
    nn.AvgPool3d: pooling.average_volume,
    nn.MaxPool3d: pooling.max_volume,
    nn.Dropout: lambda layer, values: dropout(values, layer.p if layer.training else 0),
    nn.GELU: gelu,
    nn.GroupNorm: group_norm,
}


def through(values: Tensor, *layers: nn.Module) -> Tensor:
    """What `nn.Sequential(*layers)(values)` gives. Forward hooks on the layers may not run."""
    waiting, tuned = deque(layers), tuned_for(values)
    while waiting:
        layer = waiting.popleft()
        if tuned and type(layer) in CONVOLUTIONS:
            values = convolve(layer, values, waiting)
        elif tuned and type(layer) in _KERNELS:
            values = _KERNELS[type(layer)](layer, values)
        else:
            values = layer(values)
    return values


class Chain(nn.Sequential):
    """Takes the place of `nn.Sequential`, with the same keys in a checkpoint."""

    def forward(self, values: Tensor) -> Tensor:
        return through(values, *self)
