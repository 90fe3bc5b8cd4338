"""Contrast-Phys+'s network: a wave from each quarter of the face (Sun and Li, TPAMI 2024)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.limits import check_count
from vitalflow.methods.video.layers import (
    SPACE,
    SPACE_AND_TIME,
    Triple,
    conv_norm,
    read_out,
    repeat_frames,
)


def _stage(inputs: int, width: int, pool: Triple) -> nn.Sequential:
    return nn.Sequential(
        nn.AvgPool3d(pool), *conv_norm(inputs, width), nn.ELU(), *conv_norm(width, width), nn.ELU()
    )


class ContrastPhys(Network):
    """Also gives `cell_waves`, (batch, 4, frames), whose mean is the pulse wave."""

    def __init__(self, shape: ClipShape, width: int = 64) -> None:
        super().__init__()
        # Half a shorter clip has too few bins in the pulse band for spectra to differ.
        check_count("input.frames", shape.frames, least=30)
        check_count("input.size_px", shape.size, least=16)
        check_count("model.width", width, multiple_of=2)
        self.start = nn.Sequential(*conv_norm(shape.channels, width // 2, (1, 5, 5)), nn.ELU())
        self.loop1 = _stage(width // 2, width, SPACE)
        self.encoder1 = _stage(width, width, SPACE_AND_TIME)
        self.encoder2 = _stage(width, width, SPACE_AND_TIME)
        self.loop4 = _stage(width, width, SPACE)
        self.repeat_frames = repeat_frames()
        self.decoder1 = nn.Sequential(*conv_norm(width, width, (3, 1, 1)), nn.ELU())
        self.decoder2 = nn.Sequential(*conv_norm(width, width, (3, 1, 1)), nn.ELU())
        self.end = nn.ModuleDict({"1": nn.Conv3d(width, 1, 1)})

    def forward(self, video: Tensor) -> Batch:
        frames = video.shape[2]
        spread, mean = torch.std_mean(video, (2, 3, 4), keepdim=True)
        volume = self.loop1(self.start((video - mean) / spread.clamp(min=1e-6)))
        volume = self.loop4(self.encoder2(self.encoder1(volume)))
        for decoder, length in [(self.decoder1, frames // 2), (self.decoder2, frames)]:
            volume = decoder(self.repeat_frames(volume))
            if length % 2:
                volume = torch.cat([volume, volume[:, :, -1:]], dim=2)
        # The read-out is linear, so it may come before the pool.
        waves = read_out(self.end["1"], volume)
        cells = functional.adaptive_avg_pool2d(waves, 2).flatten(2).mT
        return {"pulse_wave": cells.mean(1), "cell_waves": cells}
