"""IQ-MVED, PhysDrive's adaptation of MoRe-Fi (Zheng et al., SenSys 2021).

A variational encoder reads the real and the imaginary part alike, and their codes are added.
"""

import torch
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import through
from vitalflow.methods.limits import check_count
from vitalflow.methods.radar.parts import (
    VitalHeads,
    doppler_mixer,
    normalised,
    strongest_angle,
    wave_head,
)
from vitalflow.radar.transform import RANGE_BINS


def _separable(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv1d(inputs, inputs, kernel, padding=kernel // 2, groups=inputs, bias=False),
        normalised(nn.Conv1d(inputs, outputs, 1, bias=False)),
    )


class _Pyramid(nn.Module):
    """Looks at five spans of time at once."""

    def __init__(self, width: int) -> None:
        super().__init__()
        dilated = (nn.Conv1d(width, width, 3, padding=d, dilation=d) for d in (2, 4, 6))
        self.branches = nn.ModuleList(map(normalised, [nn.Conv1d(width, width, 1), *dilated]))
        self.pool = nn.AvgPool1d(21, stride=1, padding=10)
        self.merge = normalised(nn.Conv1d(5 * width, width, 1))

    def forward(self, features: Tensor) -> Tensor:
        pooled = through(features, self.pool)
        return self.merge(torch.cat([*(branch(features) for branch in self.branches), pooled], 1))


class IqMved(Network):
    """Each of the `levels` doubles the channels, from `width`, and the kernel, from 3."""

    def __init__(
        self,
        shape: ClipShape,
        width: int = 16,
        levels: int = 6,
        mixer_width: int = 32,
        rate_scale_bpm: float = 1.0,
    ) -> None:
        super().__init__()
        check_count("model.width", width)
        check_count("model.levels", levels, least=2)
        widths = [width * 2**level for level in range(levels)]
        kernels = [2 ** (level + 1) + 1 for level in range(levels)]
        self.mixer = doppler_mixer(mixer_width)
        self.encoder = nn.ModuleList(
            map(_separable, [RANGE_BINS, *widths[:-1]], widths, kernels, strict=True)
        )
        self.pyramid = _Pyramid(widths[-1])
        latent = widths[0] + widths[levels // 2] + widths[-1]
        # The mean and the log variance, side by side.
        self.distribution = normalised(nn.Conv1d(latent, 2 * latent, 1))
        outputs = [*widths[:0:-1], 2 * width]
        self.decoder = nn.Sequential()
        for a, b, kernel in zip([latent, *outputs[:-1]], outputs, kernels[::-1], strict=True):
            self.decoder.append(normalised(nn.ConvTranspose1d(a, b, kernel, padding=kernel // 2)))
        ecg, breath = (wave_head([2 * width, 2 * width, width]) for _ in range(2))
        self.heads = VitalHeads(2 * width, ecg, breath, rate_scale_bpm)

    def forward(self, cubes: Tensor) -> Batch:
        features = self.mixer(strongest_angle(cubes)).flatten(0, 1)
        levels = [features := layer(features) for layer in self.encoder]
        joined = torch.cat([levels[0], levels[len(levels) // 2], self.pyramid(features)], 1)
        mean, log_variance = self.distribution(joined).unflatten(0, (-1, 2)).chunk(2, dim=2)
        latent = mean.sum(1)
        if self.training:
            # The sum of two normal draws is one draw with both variances.
            latent = latent + log_variance.exp().sum(1).sqrt() * torch.randn_like(latent)
        outputs = self.heads(self.decoder(latent))
        return outputs | {"latent_mean": mean, "latent_log_variance": log_variance}
