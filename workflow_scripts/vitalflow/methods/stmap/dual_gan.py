"""Dual-GAN (Lu, Han and Zhou, CVPR 2021): an estimator, two generators of maps and their critic.

A re-design: neither its code nor its layer sizes were available.
"""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape
from vitalflow.methods.stmap.baseline import Baseline

_NOISE_FEATURES = 64
_LEAK = 0.2


def _standardised(waves: Tensor) -> Tensor:
    return functional.layer_norm(waves, waves.shape[1:])


class RegionFusion(nn.Module):
    """Gives each row its own filter in time, then weighs every row and colour by attention."""

    def __init__(self, shape: ClipShape) -> None:
        super().__init__()
        traces = shape.size * shape.channels
        neck = math.ceil(traces / 4)
        self.align = nn.Conv1d(traces, traces, 3, padding=1, groups=shape.size)
        # Random filters would scramble the colours that an ImageNet trunk expects.
        nn.init.dirac_(self.align.weight, groups=shape.size)
        self.attention = nn.Sequential(
            nn.Linear(traces, neck), nn.ReLU(), nn.Linear(neck, traces), nn.Sigmoid()
        )

    def forward(self, maps: Tensor) -> Tensor:
        by_row = maps.transpose(1, 2)
        aligned = self.align(by_row.flatten(1, 2))
        fused = aligned * self.attention(aligned.mean(2))[..., None]
        return fused.view(by_row.shape).transpose(1, 2).to(maps.dtype)


class Estimator(Baseline):
    """The only part that is used at test time."""

    def __init__(self, shape: ClipShape, width: int = 64, blocks: int = 2) -> None:
        super().__init__(shape, width, blocks)
        self.shape = shape
        self.fusion = RegionFusion(shape)

    def forward(self, maps: Tensor) -> Batch:
        return super().forward(self.fusion(maps))


class PulseGenerator(nn.Module):
    """From (batch, frames) waves to the maps that they would leave without any noise."""

    def __init__(self, shape: ClipShape, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        widths = [1, width, 2 * width, 2 * width, shape.channels * shape.size]
        for inputs, outputs in pairwise(widths):
            self.layers.extend([nn.Conv1d(inputs, outputs, 5, padding=2), nn.LeakyReLU(_LEAK)])
        self.layers[-1] = nn.Unflatten(1, (shape.channels, shape.size))

    def forward(self, waves: Tensor) -> Tensor:
        return self.layers(_standardised(waves)[:, None])


class NoiseGenerator(nn.Module):
    """Draws a map of noise to add to each of the given ones."""

    def __init__(self, shape: ClipShape, width: int) -> None:
        super().__init__()
        seed = (4 * width, math.ceil(shape.size / 16), shape.frames // 16)
        self.layers = nn.Sequential(
            nn.Linear(_NOISE_FEATURES, math.prod(seed)), nn.Unflatten(1, seed)
        )
        for inputs, outputs in pairwise([4 * width, 2 * width, width, width // 2, shape.channels]):
            self.layers.extend([nn.LeakyReLU(_LEAK), nn.ConvTranspose2d(inputs, outputs, 4, 2, 1)])

    def forward(self, maps: Tensor) -> Tensor:
        draws = torch.randn(len(maps), _NOISE_FEATURES, device=maps.device)
        return self.layers(draws)[:, :, : maps.shape[2]]


class Discriminator(nn.Module):
    """The logit that a wave and a map were recorded together."""

    def __init__(self, shape: ClipShape, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        widths = [shape.channels + 1, width, 2 * width, 4 * width, 8 * width]
        for inputs, outputs in pairwise(widths):
            self.layers.extend([nn.Conv2d(inputs, outputs, 3, 2, 1), nn.LeakyReLU(_LEAK)])
        self.verdict = nn.Linear(widths[-1], 1)

    def forward(self, waves: Tensor, maps: Tensor) -> Tensor:
        # An estimated wave's scale is free, and would give it away.
        rows = _standardised(waves)[:, None, None].expand_as(maps[:, :1])
        return self.verdict(self.layers(torch.cat([maps, rows], 1)).mean((2, 3))).squeeze(1)
