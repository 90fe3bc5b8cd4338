"""The input and the convolution units of FactorizePhys and iBVPNet."""

from torch import Tensor, nn

from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.video.layers import centred, named


def instance_norm(volume: Tensor) -> Tensor:
    """Z-score each channel of each clip, at the volume's own precision even under autocast."""
    volume, variance = centred(volume)
    return volume * (variance + 1e-5).rsqrt()


def tanh_norm(convolution: nn.Conv3d | nn.ConvTranspose3d) -> list[nn.Module]:
    # One group per channel is an instance norm that keeps the channels last in memory.
    channels = convolution.out_channels
    return [convolution, nn.Tanh(), nn.GroupNorm(channels, channels, affine=False)]


def tanh_unit(convolution: nn.Conv3d) -> nn.Sequential:
    return named(conv_block_3d=Chain(*tanh_norm(convolution)))
