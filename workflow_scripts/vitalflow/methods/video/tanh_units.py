"""The input and the convolution units of FactorizePhys and iBVPNet."""

import torch
from torch import Tensor, nn

from vitalflow.methods.video.layers import named


def instance_norm(volume: Tensor) -> Tensor:
    """Z-score each channel of each clip, at the volume's own precision even under autocast."""
    variance, mean = torch.var_mean(volume, (2, 3, 4), correction=0, keepdim=True)
    return (volume - mean) * (variance + 1e-5).rsqrt()


def tanh_norm(convolution: nn.Conv3d | nn.ConvTranspose3d) -> list[nn.Module]:
    # One group per channel is an instance norm that keeps the channels last in memory.
    channels = convolution.out_channels
    return [convolution, nn.Tanh(), nn.GroupNorm(channels, channels, affine=False)]


def tanh_unit(convolution: nn.Conv3d) -> nn.Sequential:
    return named(conv_block_3d=nn.Sequential(*tanh_norm(convolution)))
