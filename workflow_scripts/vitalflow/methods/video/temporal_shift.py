"""The temporal shift (Lin, Gan and Han, ICCV 2019), which lets 2-D convolutions see time."""

from typing import Any

import torch
from torch import Tensor


def _shifted(images: Tensor, segment_frames: int, wrap: bool, reverse: bool) -> Tensor:
    result = torch.empty_like(images)
    source, target = (x.unflatten(0, (-1, segment_frames)) for x in (images, result))
    third = images.shape[1] // 3
    ahead, behind = slice(0, third), slice(third, 2 * third)
    if reverse:
        ahead, behind = behind, ahead
    target[:, :-1, ahead] = source[:, 1:, ahead]
    target[:, -1, ahead] = source[:, 0, ahead] if wrap else 0
    target[:, 1:, behind] = source[:, :-1, behind]
    target[:, 0, behind] = source[:, -1, behind] if wrap else 0
    target[:, :, 2 * third :] = source[:, :, 2 * third :]
    return result


class _Shift(torch.autograd.Function):
    """Its gradient is the opposite shift: one copy, where autograd would make one per slice."""

    @staticmethod
    def forward(context: Any, images: Tensor, segment_frames: int, wrap: bool) -> Tensor:
        context.segment_frames, context.wrap = segment_frames, wrap
        return _shifted(images, segment_frames, wrap, reverse=False)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        shifted = _shifted(gradients[0], context.segment_frames, context.wrap, reverse=True)
        return shifted, None, None


def temporal_shift(images: Tensor, segment_frames: int, wrap: bool = False) -> Tensor:
    """Take a third of the channels from the next frame, and a third from the previous one.

    Beyond each segment's ends are zeros or, with `wrap`, its other end.
    """
    return _Shift.apply(images, segment_frames, wrap)
