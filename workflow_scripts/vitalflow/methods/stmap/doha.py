"""DOHA (Sun et al., ACM MM 2023) on STMaps: features whose self-similarity follows the pulse."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape, RateHead
from vitalflow.methods.stmap.decoder import WaveDecoder
from vitalflow.methods.stmap.resnet import TrunkNetwork, convolution_unit

_CHANNELS = 8
# A moment is described by this many frames on each side of it, and by its own.
REACH_FRAMES = 5


def wave_from_moments(moments: Tensor, trace: Tensor) -> Tensor:
    """The self-similarity of (batch, frames, features) moments, applied to a trace.

    A matrix cos(φᵢ − φⱼ) turns any trace into cos(φ − θ). The similarity thus decides the rhythm,
    and the trace only the delay θ, which would otherwise be arbitrary in each clip.
    """
    moments = moments - moments.mean(1, keepdim=True)
    return (moments @ (moments.mT @ trace[..., None])).squeeze(-1)


class Doha(TrunkNetwork):
    """`moments` holds a unit vector for each frame. Their dot products are the self-similarity."""

    def __init__(self, shape: ClipShape, width: int = 64, blocks: int = 2) -> None:
        super().__init__(shape, width, blocks)
        self.hr = RateHead(self.trunk.widths[-1], "hr_bpm")
        # The usual decoder, with its last two convolutions widened and no ReLU at the end.
        last = [*convolution_unit(width // 2, _CHANNELS), *convolution_unit(_CHANNELS, _CHANNELS)]
        del last[-1]
        first = list(WaveDecoder(shape.frames, width).layers)[: -len(last)]
        self.decoder = nn.Sequential(*first, *last)
        features = _CHANNELS * (2 * REACH_FRAMES + 1)
        self.projection = nn.Sequential(nn.Linear(features, features), nn.Dropout(0.1))

    def forward(self, maps: Tensor) -> Batch:
        features = self.trunk(maps)[-1]
        embedding = features.mean((2, 3))
        sequence = functional.pad(self.decoder(features).mean(2), (REACH_FRAMES,) * 2, "replicate")
        windows = sequence.unfold(2, 2 * REACH_FRAMES + 1, 1).transpose(1, 2).flatten(2)
        moments = functional.normalize(self.projection(windows).to(maps.dtype), dim=2)
        # Green, or the only channel. Blood darkens it.
        trace = -maps[:, maps.shape[1] // 2].mean(1)
        with torch.autocast(maps.device.type, enabled=False):
            wave = wave_from_moments(moments, trace)
        return {
            "pulse_wave": wave,
            "hr_bpm": self.hr(embedding),
            "moments": moments,
            "embedding": embedding,
        }
