"""mmFormer (Hu et al., IMWUT 2024) as PhysDrive adapts it: a U-Net around a transformer."""

from copy import deepcopy

import torch
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.attention import multihead
from vitalflow.methods.kernels.chain import through
from vitalflow.methods.limits import check_count
from vitalflow.methods.radar.parts import (
    Mixer,
    VitalHeads,
    doppler_mixer,
    normalised,
    strongest_angle,
    wave_head,
)
from vitalflow.radar.transform import RANGE_BINS

_LEVELS = 3


def _along_time(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return normalised(nn.Conv2d(inputs, outputs, (1, 11), (1, stride), (0, 5), bias=False))


def _pair(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(_along_time(inputs, outputs), _along_time(outputs, outputs))


def _up(width: int) -> nn.Module:
    return normalised(
        nn.ConvTranspose2d(2 * width, width, (1, 11), (1, 2), (0, 5), (0, 1), bias=False)
    )


class _TransformerLayer(nn.Module):
    """Pre-norm, on (batch, tokens, width). Only the values know position, by a convolution."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.position = nn.Conv1d(width, width, 31, padding=15, bias=False)
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        hidden = self.norm(tokens)
        values = hidden + through(hidden.mT, self.position).mT
        tokens = tokens + multihead(self.attention, hidden, hidden, values)
        return tokens + self.feed_forward(tokens)


class MmFormer(Network):
    """`mixer_width` is the hidden width of the layers that remove Doppler and range."""

    def __init__(
        self,
        shape: ClipShape,
        width: int = 32,
        layers: int = 12,
        heads: int = 8,
        mixer_width: int = 32,
        rate_scale_bpm: float = 1.0,
    ) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, multiple_of=2**_LEVELS)
        check_count("model.width", width, multiple_of=2)
        check_count("model.layers", layers)
        check_count("model.heads", heads)
        check_count("8 × model.width", 8 * width, multiple_of=heads)
        widths = [width * 2**level for level in range(_LEVELS)]
        self.mixer = doppler_mixer(mixer_width)
        self.encoder = nn.ModuleList([normalised(nn.Conv2d(2, width, 1, bias=False))])
        self.encoder.extend(_pair(w, 2 * w).append(_along_time(2 * w, 2 * w, 2)) for w in widths)
        self.squeezes = nn.ModuleList(
            Mixer(RANGE_BINS, mixer_width, bias=False) for _ in self.encoder
        )
        # All layers start from the same weights, as in the reference.
        layer = _TransformerLayer(8 * width, heads)
        self.transformer = nn.Sequential(*(deepcopy(layer) for _ in range(layers)))
        self.ups = nn.ModuleList(_up(w) for w in reversed(widths))
        self.merges = nn.ModuleList(_pair(2 * w, w) for w in reversed(widths))
        ecg, breath = (wave_head([width, 2 * width, width, width // 2]) for _ in range(2))
        self.heads = VitalHeads(width, ecg, breath, rate_scale_bpm)

    def forward(self, cubes: Tensor) -> Batch:
        features = self.mixer(strongest_angle(cubes))
        skips = []
        for level, squeeze in zip(self.encoder, self.squeezes, strict=True):
            features = level(features)
            skips.append(squeeze(features.permute(0, 3, 1, 2)).mT.unsqueeze(2))
        features = self.transformer(skips.pop().squeeze(2).mT).mT.unsqueeze(2)
        for up, merge in zip(self.ups, self.merges, strict=True):
            features = merge(torch.cat([up(features), skips.pop()], 1))
        return self.heads(features.squeeze(2))
