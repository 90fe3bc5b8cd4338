"""Fusion-Vital (Choi, Kang and Kim, AAAI 2024): video and radar that attend to each other.

Its authors released no code, so the layers follow a third party's reading of the paper.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.attention import multihead
from vitalflow.methods.kernels.chain import Chain, through
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.layers import as_images, read_out
from vitalflow.methods.video.temporal_shift import temporal_shift

_SEGMENT_FRAMES = 4
_HEADS = 8


def spectrograms(echoes: Tensor, frequencies: int) -> Tensor:
    """(batch, 4, frames, frequency): each two-sided spectrum's real and imaginary part.

    The modulus's and the phasor's spectrogram are each standardised within the clip.
    """
    window = torch.hamming_window(echoes.shape[3], periodic=False, device=echoes.device)
    spectra = torch.fft.fft(torch.view_as_complex(echoes) * window, frequencies)
    parts = torch.view_as_real(torch.fft.fftshift(spectra, dim=-1))
    parts = parts - parts.mean((2, 3), keepdim=True)
    parts = parts / parts.std((2, 3, 4), keepdim=True).clamp(min=1e-12)
    return parts.movedim(4, 2).flatten(1, 2)


class _Tokens(nn.Module):
    """One sensor's side of the fusion, on features as (batch, frames, size)."""

    def __init__(self, frames: int, size: int, width: int) -> None:
        super().__init__()
        self.times = nn.Parameter(torch.randn(frames, size))
        self.project = nn.Linear(size, 3 * width)
        self.attention = nn.MultiheadAttention(width, _HEADS, batch_first=True)
        self.restore = nn.Linear(width, size)

    def query_key_value(self, features: Tensor) -> tuple[Tensor, ...]:
        return self.project(features + self.times).chunk(3, dim=2)

    def forward(self, own: tuple[Tensor, ...], other: tuple[Tensor, ...]) -> Tensor:
        return self.restore(multihead(self.attention, own[0], *other[1:]))


class _Level(nn.Module):
    """Video is (batch × frames, channels, y, x); radar is (batch, channels, frames, frequency)."""

    def __init__(
        self,
        video: ClipShape,
        radar: ClipShape,
        width: int,
        radar_kernel: tuple[int, int],
        token_width: int,
        residual: bool,
    ) -> None:
        super().__init__()
        self.residual = residual
        self.motion, self.appearance = (
            nn.ModuleList([nn.Conv2d(video.channels, width, 3, 1, 1), nn.Conv2d(width, width, 1)])
            for _ in range(2)
        )
        self.tanh = nn.Tanh()
        self.mask = nn.Conv2d(width, 1, 1)
        self.radar = Chain()
        for inputs, kernel in ((radar.channels, radar_kernel), (width, (3, 3))):
            convolution = nn.Conv2d(inputs, width, kernel, padding="same")
            self.radar.extend([convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True)])
        self.video_tokens = _Tokens(video.frames, width * video.size**2, token_width)
        self.radar_tokens = _Tokens(radar.frames, width * radar.size, token_width)

    def forward(self, motion: Tensor, appearance: Tensor, radar: Tensor) -> tuple[Tensor, ...]:
        for on_motion, on_appearance in zip(self.motion, self.appearance, strict=True):
            motion = through(temporal_shift(motion, _SEGMENT_FRAMES), on_motion, self.tanh)
            appearance = through(appearance, on_appearance, self.tanh)
        mask = self.mask(appearance).sigmoid()
        motion = motion * (mask / (2 * mask.mean((2, 3), keepdim=True)))
        # Flattened with the channels last, as they lie in memory.
        motion, radar = self._fuse(motion.movedim(1, 3), self.radar(radar).movedim(1, 3))
        return motion.movedim(3, 1), appearance, radar.movedim(3, 1)

    def _fuse(self, motion: Tensor, radar: Tensor) -> tuple[Tensor, Tensor]:
        seen = self.video_tokens.query_key_value(motion.reshape(*radar.shape[:2], -1))
        heard = self.radar_tokens.query_key_value(radar.flatten(2))
        fused_motion = self.video_tokens(seen, heard).reshape(motion.shape)
        fused_radar = self.radar_tokens(heard, seen).reshape(radar.shape)
        if self.residual:
            return motion + fused_motion, radar + fused_radar
        return fused_motion, fused_radar


class FusionVital(Network):
    """The fusion replaces each sensor's features, or with `residual` is added to them."""

    def __init__(
        self,
        shape: ClipShape,
        width: int = 32,
        token_width: int = 64,
        frequencies: int = 256,
        dropout: float = 0.25,
        residual: bool = False,
    ) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, multiple_of=_SEGMENT_FRAMES)
        check_count("input.size_px", shape.size, least=4)
        check_count("model.width", width)
        check_count("model.token_width", token_width, multiple_of=_HEADS)
        check_count("model.frequencies", frequencies, least=16)
        check_range("model.dropout", dropout, 0, 1)
        self.frequencies = frequencies
        video = ClipShape(shape.frames, shape.channels // 2, shape.size)
        radar = ClipShape(shape.frames, 4, frequencies)
        self.first = _Level(video, radar, width, (1, 5), token_width, residual)
        video, radar = (ClipShape(s.frames, width, s.size // 2) for s in (video, radar))
        self.second = _Level(video, radar, 2 * width, (3, 3), token_width, residual)
        self.shrink_video = Chain(nn.AvgPool2d(2), nn.Dropout(dropout))
        self.pulse = nn.Linear(2 * width, 1)
        self.breath = nn.Linear(2 * width, 1)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):
                nn.init.xavier_uniform_(layer.weight)

    def forward(self, video: Tensor, echoes: Tensor) -> Batch:
        motion, appearance = as_images(video).chunk(2, dim=1)
        radar = spectrograms(echoes, self.frequencies)
        motion, appearance, radar = self.first(motion, appearance, radar)
        motion, _, radar = self.second(
            self.shrink_video(motion),
            self.shrink_video(appearance),
            functional.max_pool2d(radar, (1, 2)),
        )
        seen = self.shrink_video(motion).mean((2, 3)).unflatten(0, (len(video), -1)).mT
        features = seen + functional.max_pool2d(radar, (1, 2)).mean(3)
        return {
            "pulse_wave": read_out(self.pulse, features),
            "breath_wave": read_out(self.breath, features),
        }
