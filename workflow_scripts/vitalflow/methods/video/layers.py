"""Layers that several video networks share. Volumes are (batch, channels, frames, y, x)."""

from collections import OrderedDict
from typing import Literal

import torch
from torch import Tensor, nn

from vitalflow.methods.kernels.chain import Chain

Triple = tuple[int, int, int]
SPACE: Triple = (1, 2, 2)
SPACE_AND_TIME: Triple = (2, 2, 2)


def named(**layers: nn.Module) -> nn.Sequential:
    """Layers in sequence, under the names that released weights give them."""
    return Chain(OrderedDict(layers))


def same_size_conv(
    inputs: int, outputs: int, kernel: Triple, beyond: Literal["zeros", "replicate"] = "zeros"
) -> nn.Conv3d:
    padding = (kernel[0] // 2, kernel[1] // 2, kernel[2] // 2)
    return nn.Conv3d(inputs, outputs, kernel, padding=padding, padding_mode=beyond)


def conv_norm(inputs: int, outputs: int, kernel: Triple = (3, 3, 3)) -> list[nn.Module]:
    return [same_size_conv(inputs, outputs, kernel), nn.BatchNorm3d(outputs)]


def conv_block(
    inputs: int, outputs: int, kernel: Triple = (3, 3, 3), pool: Triple | None = None
) -> nn.Sequential:
    """Convolution, batch norm, max pool and ReLU. The last two commute; this order is cheaper."""
    pooling = [nn.MaxPool3d(pool)] if pool else []
    return Chain(*conv_norm(inputs, outputs, kernel), *pooling, nn.ReLU(inplace=True))


def repeat_frames() -> nn.Module:
    return nn.Upsample(scale_factor=(2, 1, 1))


def double_frames(inputs: int, outputs: int) -> nn.Sequential:
    return Chain(repeat_frames(), *conv_norm(inputs, outputs, (3, 1, 1)), nn.ELU(inplace=True))


def as_images(video: Tensor) -> Tensor:
    """(batch × frames, channels, y, x). With channels last in memory, nothing is copied."""
    return video.transpose(1, 2).flatten(0, 1)


def centred(volume: Tensor) -> tuple[Tensor, Tensor]:
    """Each channel of each clip less its mean, and its variance."""

    def mean(values: Tensor) -> Tensor:
        # Over frames first: a sum for each of three interleaved channels is slow.
        return values.mean(2, keepdim=True).mean((3, 4), keepdim=True)

    volume = volume - mean(volume)
    return volume, mean(volume.square())


def read_out(layer: nn.Module, features: Tensor) -> Tensor:
    """A pointwise layer from (batch, channels, ...) to (batch, ...), never in bf16."""
    weight, bias = layer.get_parameter("weight"), layer.get_parameter("bias")
    with torch.autocast(features.device.type, enabled=False):
        return features.to(weight.dtype).movedim(1, -1) @ weight.flatten() + bias
