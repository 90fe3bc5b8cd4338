"""Layers that several video networks share. Volumes are (batch, channels, frames, y, x)."""

import torch
from torch import Tensor, nn

Triple = tuple[int, int, int]
SPACE: Triple = (1, 2, 2)
SPACE_AND_TIME: Triple = (2, 2, 2)


def conv_norm(inputs: int, outputs: int, kernel: Triple = (3, 3, 3)) -> list[nn.Module]:
    """A convolution that keeps the volume's size, then batch norm."""
    padding = (kernel[0] // 2, kernel[1] // 2, kernel[2] // 2)
    return [nn.Conv3d(inputs, outputs, kernel, padding=padding), nn.BatchNorm3d(outputs)]


def conv_block(
    inputs: int, outputs: int, kernel: Triple = (3, 3, 3), pool: Triple | None = None
) -> nn.Sequential:
    """Convolution, batch norm, max pool and ReLU. The last two commute; this order is cheaper."""
    pooling = [nn.MaxPool3d(pool)] if pool else []
    return nn.Sequential(*conv_norm(inputs, outputs, kernel), *pooling, nn.ReLU(inplace=True))


def read_out(layer: nn.Conv1d | nn.Conv3d, features: Tensor) -> Tensor:
    """A pointwise convolution from (batch, channels, ...) to (batch, ...), never in bf16."""
    assert layer.bias is not None
    with torch.autocast(features.device.type, enabled=False):
        return features.to(layer.weight.dtype).movedim(1, -1) @ layer.weight.flatten() + layer.bias
