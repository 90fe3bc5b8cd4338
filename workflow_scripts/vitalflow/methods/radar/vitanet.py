"""VitaNet (Khan, Rigazio and Shahzad, IMWUT 2022) as PhysDrive adapts it.

Filtered phases pass through attention over range, then an encoder and a decoder.
"""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.radar.parts import VitalHeads, doppler_mixer, leaky_relu, wave_head

# 0.1-0.5 Hz and 0.8-2 Hz at 20 frames a second.
_BANDS_CYCLES_PER_FRAME = ((0.005, 0.025), (0.04, 0.1))
_WEIGHT_SETS = 8
_DECODER_BLOCKS = 7
# What the range attention's three unpadded convolutions need.
_LEAST_FRAMES = 106


def band_pass_taps(taps: int) -> Tensor:
    """(band, taps): Hamming-windowed sinc filters with unit gain in the middle of each band."""
    lags = torch.arange(taps) - (taps - 1) / 2
    low, high = torch.tensor(_BANDS_CYCLES_PER_FRAME).T[..., None]
    ideal = high * torch.sinc(2 * high * lags) - low * torch.sinc(2 * low * lags)
    filters = ideal * torch.hamming_window(taps, periodic=False)
    return filters / (filters * torch.cos(math.pi * (low + high) * lags)).sum(1, keepdim=True)


class _RangeAttention(nn.Module):
    """From (batch, frames, angle, range) to (batch, frames, weight sets × angle)."""

    def __init__(self, angles: int, width: int) -> None:
        super().__init__()
        self.features = Chain()
        for inputs in (angles, width, width):
            convolution = nn.Conv2d(inputs, width, (16, 1), stride=(2, 1))
            self.features.extend([convolution, nn.BatchNorm2d(width), nn.GELU()])
        self.scores = nn.Linear(width, _WEIGHT_SETS)

    def forward(self, traces: Tensor) -> Tensor:
        per_range = self.features(traces.transpose(1, 2)).mean(2).transpose(1, 2)
        weights = self.scores(per_range).softmax(1)
        return torch.einsum("btar,brs->btsa", traces, weights).flatten(2)


class _Down(nn.Module):
    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.is_residual = inputs == outputs
        self.branch = Chain(
            nn.Conv2d(inputs, outputs, (3, 1), (2, 1), (1, 0)), nn.GELU(), nn.Dropout(dropout)
        )
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, features: Tensor) -> Tensor:
        halved = self.branch(features)
        if self.is_residual:
            halved = halved + functional.avg_pool2d(features, (3, 1), (2, 1), (1, 0))
        return self.norm(halved)


class _Up(nn.Module):
    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.is_residual = inputs == outputs
        self.branch = Chain(
            nn.ConvTranspose1d(inputs, outputs, 3, 2, padding=1, output_padding=1),
            nn.GELU(),
            nn.Dropout(dropout),
        )
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, features: Tensor) -> Tensor:
        doubled = self.branch(features)
        if self.is_residual:
            doubled = doubled + functional.interpolate(features, scale_factor=2)
        return self.norm(doubled)


class VitaNet(Network):
    """With the reference's 5 `taps` both filters are mild smoothers; 65 part the two bands.

    The reference's phases wrap several times in a breath. `phase_steps` takes their change from
    frame to frame instead, modulo π, since the public cubes hold sign flips that are not motion.
    """

    filters: Tensor

    def __init__(
        self,
        shape: ClipShape,
        width: int = 64,
        mixer_width: int = 32,
        taps: int = 5,
        phase_steps: bool = False,
        dropout: float = 0.2,
        rate_scale_bpm: float = 1.0,
    ) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, least=_LEAST_FRAMES)
        check_count("model.width", width, multiple_of=4)
        check_range("model.dropout", dropout, 0, 1)
        check_count("model.taps", taps)
        if taps % 2 == 0:
            raise UserError(f"model.taps must be odd: {taps}")
        self.phase_steps = phase_steps
        # As (band, frames, frames) matrices, since a product is several times faster to apply.
        impulses = torch.eye(shape.frames)[:, None]
        responses = functional.conv1d(impulses, band_pass_taps(taps)[:, None], padding="same")
        self.register_buffer("filters", responses.permute(1, 2, 0).contiguous(), persistent=False)
        self.mixer = doppler_mixer(mixer_width)
        self.attention = _RangeAttention(shape.size, width // 2)
        encoder = [len(self.filters), *[width] * 4, *[2 * width] * 2]
        self.encoder = nn.Sequential(*(_Down(a, b, dropout) for a, b in pairwise(encoder)))
        self.bottleneck = nn.Sequential(
            nn.Linear(2 * width, 4 * width), nn.GELU(), nn.BatchNorm1d(4 * width)
        )
        decoder = [4 * width, *[2 * width] * _DECODER_BLOCKS]
        self.decoder = nn.Sequential(*(_Up(a, b, dropout) for a, b in pairwise(decoder)))
        ecg, breath = (
            nn.Sequential(
                nn.Linear(2**_DECODER_BLOCKS, shape.frames),
                leaky_relu(),
                wave_head([2 * width, width // 2, width // 4]),
            )
            for _ in range(2)
        )
        self.heads = VitalHeads(2 * width, ecg, breath, rate_scale_bpm)

    def filtered_phases(self, cubes: Tensor) -> Tensor:
        """(batch, band, frames, angle, range, Doppler)."""
        real, imaginary = cubes.permute(5, 0, 1, 3, 4, 2).contiguous()
        phases = torch.atan2(imaginary, real)
        if self.phase_steps:
            steps = phases.diff(dim=1, prepend=phases[:, :1])
            phases = steps - math.pi * (steps / math.pi).round()
        with torch.autocast(cubes.device.type, enabled=False):
            filtered = self.filters.flatten(0, 1) @ phases.flatten(2)
        return filtered.view(len(cubes), -1, *phases.shape[1:])

    def forward(self, cubes: Tensor) -> Batch:
        traces = self.mixer(self.filtered_phases(cubes))
        columns = self.attention(traces.flatten(0, 1)).unflatten(0, traces.shape[:2])
        code = self.bottleneck(self.encoder(columns).mean((2, 3)))
        return self.heads(self.decoder(code[..., None]))
