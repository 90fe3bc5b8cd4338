"""What PhysDrive's three radar networks have in common."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, RateHead
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count, check_range
from vitalflow.radar.transform import DOPPLER_BINS


def leaky_relu() -> nn.LeakyReLU:
    return nn.LeakyReLU(0.3, inplace=True)


def normalised(layer: nn.Conv1d | nn.ConvTranspose1d | nn.Conv2d | nn.ConvTranspose2d) -> nn.Module:
    """A convolution, then batch normalisation and the leaky ReLU."""
    norm = nn.BatchNorm1d if len(layer.kernel_size) == 1 else nn.BatchNorm2d
    return Chain(layer, norm(layer.out_channels), leaky_relu())


class Mixer(nn.Sequential):
    """Two small layers that reduce the last axis to one value, and drop it."""

    def __init__(self, bins: int, width: int, bias: bool) -> None:
        check_count("model.mixer_width", width)
        super().__init__(nn.Linear(bins, width, bias), leaky_relu(), nn.Linear(width, 1, bias))

    def forward(self, values: Tensor) -> Tensor:
        # With more axes, the in-place activation would act on a view, whose gradient is copied.
        return super().forward(values.flatten(0, -2)).view(values.shape[:-1])


def doppler_mixer(width: int) -> nn.Module:
    return Mixer(DOPPLER_BINS, width, bias=True).append(leaky_relu())


def strongest_angle(cubes: Tensor) -> Tensor:
    """Each clip at its angle of most energy, as (batch, 2, range, frames, Doppler)."""
    angles = torch.linalg.vector_norm(cubes, dim=(4, 5)).square().sum((1, 2)).argmax(1)
    picked = cubes[torch.arange(len(cubes), device=cubes.device), :, :, angles]
    return picked.permute(0, 4, 3, 1, 2)


def wave_head(widths: Sequence[int]) -> nn.Sequential:
    """From (batch, widths[0], frames) to (batch, frames)."""
    hidden = (normalised(nn.Conv1d(a, b, 11, padding=5, bias=False)) for a, b in pairwise(widths))
    return nn.Sequential(*hidden, nn.Conv1d(widths[-1], 1, 11, padding=5, bias=False), nn.Flatten())


class VitalHeads(nn.Module):
    """The four outputs, from features as (batch, channels, steps).

    The reference's rate heads are unscaled, so their weights must grow to tens, which takes
    thousands of steps. A larger `rate_scale_bpm` lets a short run get there.
    """

    def __init__(
        self, channels: int, ecg: nn.Module, breath: nn.Module, rate_scale_bpm: float
    ) -> None:
        super().__init__()
        check_range("model.rate_scale_bpm", rate_scale_bpm, 0.01, 1000)
        self.ecg = ecg
        self.breath = breath
        self.hr = RateHead(channels, "hr_bpm", rate_scale_bpm)
        self.rr = RateHead(channels, "rr_bpm", rate_scale_bpm)

    def forward(self, features: Tensor) -> Batch:
        pooled = features.mean(2, dtype=self.hr.weight.dtype)
        return {
            "ecg_wave": self.ecg(features),
            "breath_wave": self.breath(features),
            "hr_bpm": self.hr(pooled),
            "rr_bpm": self.rr(pooled),
            "embedding": pooled,
        }
