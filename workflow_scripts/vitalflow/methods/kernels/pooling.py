"""Pools whose stock kernels are slow, or lose the channels-last layout."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _tile(layer: Any, axes: int) -> tuple[int, ...] | None:
    """The sides of a pool's window, if the windows abut."""
    sides = layer.kernel_size
    unusual = getattr(layer, "divisor_override", None) or getattr(layer, "dilation", 1) != 1
    if unusual or layer.padding or layer.ceil_mode or layer.stride != sides:
        return None
    return (sides,) * axes if isinstance(sides, int) else tuple(sides)


class _TileMeans(torch.autograd.Function):
    """Its gradient is written once, where PyTorch's is zeroed and then added to."""

    @staticmethod
    def forward(context: Any, images: Tensor, tile: tuple[int, int]) -> Tensor:
        context.tile, context.sides = tile, images.shape[2:]
        return functional.avg_pool2d(images, tile)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        shares = gradients[0].contiguous(memory_format=torch.channels_last) / math.prod(
            context.tile
        )
        covered = [n * side for n, side in zip(shares.shape[2:], context.tile, strict=True)]
        spread = functional.interpolate(shares, covered, mode="nearest-exact")
        rows, columns = (side - n for side, n in zip(context.sides, covered, strict=True))
        return functional.pad(spread, (0, columns, 0, rows)) if rows or columns else spread, None


def average_images(layer: Any, images: Tensor) -> Tensor:
    tile = _tile(layer, 2)
    return _TileMeans.apply(images, tile) if tile else layer(images)


def average_volume(layer: Any, volume: Tensor) -> Tensor:
    """Over space and then over time, as 2-D pools."""
    if not (tile := _tile(layer, 3)):
        return layer(volume)
    images = _TileMeans.apply(volume.transpose(1, 2).flatten(0, 1), tile[1:])
    volume = images.unflatten(0, (len(volume), -1)).transpose(1, 2)
    if tile[0] == 1:
        return volume
    return _TileMeans.apply(volume.flatten(3), (tile[0], 1)).unflatten(3, volume.shape[3:])


def max_volume(layer: Any, volume: Tensor) -> Tensor:
    """Without gradients, the place of each maximum need not be found and stored."""
    if volume.requires_grad or not (tile := _tile(layer, 3)) or max(tile) > 2:
        # Autocast would copy the volume to float32, which changes no maximum.
        with torch.autocast("cpu", enabled=False):
            return layer(volume)
    for axis, side in enumerate(tile, start=2):
        if side == 2:
            volume = torch.maximum(*volume.unfold(axis, 2, 2).unbind(-1))
    return volume


def moving_average(layer: Any, values: Tensor) -> Tensor:
    """As a product with the pool's response to each impulse."""
    clips, channels, frames = values.shape
    if clips * channels < 8 * frames:
        return layer(values)
    return values @ layer(torch.eye(frames, dtype=values.dtype))
