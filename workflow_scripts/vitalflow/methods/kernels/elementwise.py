"""Layers that do little arithmetic on many values."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.kernels.switch import tuned_for

_LEVELS = 2**16


def dropout(values: Tensor, share: float) -> Tensor:
    """Decides four values from each draw of the global generator, where PyTorch decides one.

    `share` is thus rounded to a 65,536th.
    """
    dropped = round(share * _LEVELS)
    if not (tuned_for(values) and 0 < dropped < _LEVELS):
        return functional.dropout(values, share)
    mask = torch.empty_like(values)
    draws = torch.empty(math.ceil(mask.numel() / 4), dtype=torch.int64).random_(-(2**63), None)
    kept = draws.view(torch.int16).ge_(dropped - _LEVELS // 2)
    mask.copy_(kept.as_strided(mask.shape, mask.stride()))
    return values * mask.mul_(_LEVELS / (_LEVELS - dropped))


def gelu(layer: nn.GELU, values: Tensor) -> Tensor:
    """PyTorch takes its quick kernel only where the axes are in the order of memory."""
    return layer(values) if values.is_contiguous() else layer(values.movedim(1, -1)).movedim(-1, 1)


def group_norm(layer: nn.GroupNorm, values: Tensor) -> Tensor:
    """With a channel in each group, this is a batch norm of each clip, whose gradient is forty
    times quicker when the channels are last."""
    if layer.affine or layer.num_groups != layer.num_channels or values.shape[2:].numel() == 1:
        return layer(values)
    # A float32 weight keeps the statistics in float32.
    ones = torch.ones(layer.num_channels, dtype=torch.promote_types(values.dtype, torch.float32))
    clips = [
        functional.batch_norm(clip, None, None, ones, training=True, eps=layer.eps)
        for clip in (values.split(1) if len(values) > 1 else [values])
    ]
    return torch.cat(clips) if len(clips) > 1 else clips[0]
