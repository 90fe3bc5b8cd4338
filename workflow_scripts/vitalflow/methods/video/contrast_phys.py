"""Contrast-Phys+'s network: a wave from each quarter of the face (Sun and Li, TPAMI 2024)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count
from vitalflow.methods.video.layers import (
    SPACE,
    SPACE_AND_TIME,
    Triple,
    centred,
    conv_norm,
    read_out,
    repeat_frames,
)


def _stage(inputs: int, width: int, pool: Triple) -> nn.Sequential:
    return Chain(
        nn.AvgPool3d(pool),
        *conv_norm(inputs, width),
        nn.ELU(inplace=True),
        *conv_norm(width, width),
        nn.ELU(inplace=True),
    )


class ContrastPhys(Network):
    """Also gives `cell_waves`, (batch, 4, frames), whose mean is the pulse wave."""

    def __init__(self, shape: ClipShape, width: int = 64) -> None:
        super().__init__()
        # Half a shorter clip has too few bins in the pulse band for spectra to differ.
        check_count("input.frames", shape.frames, least=30)
        check_count("input.size_px", shape.size, least=16)
        check_count("model.width", width, multiple_of=2)
        self.start = Chain(*conv_norm(shape.channels, width // 2, (1, 5, 5)), nn.ELU(inplace=True))
        self.loop1 = _stage(width // 2, width, SPACE)
        self.encoder1 = _stage(width, width, SPACE_AND_TIME)
        self.encoder2 = _stage(width, width, SPACE_AND_TIME)
        self.loop4 = _stage(width, width, SPACE)
        self.repeat_frames = repeat_frames()
        self.decoder1 = Chain(*conv_norm(width, width, (3, 1, 1)), nn.ELU(inplace=True))
        self.decoder2 = Chain(*conv_norm(width, width, (3, 1, 1)), nn.ELU(inplace=True))
        self.end = nn.ModuleDict({"1": nn.Conv3d(width, 1, 1)})

    def forward(self, video: Tensor) -> Batch:
        frames = video.shape[2]
        video, variance = centred(video)
        count = video.shape[2:].numel()
        spread = (variance * count / (count - 1)).sqrt()
        volume = self.loop1(self.start(video / spread.clamp(min=1e-6)))
        volume = self.loop4(self.encoder2(self.encoder1(volume)))
        for decoder, length in [(self.decoder1, frames // 2), (self.decoder2, frames)]:
            volume = decoder(self.repeat_frames(volume))
            if length % 2:
                volume = torch.cat([volume, volume[:, :, -1:]], dim=2)
        # The read-out is linear, so it may come before the pool.
        waves = read_out(self.end["1"], volume)
        cells = functional.adaptive_avg_pool2d(waves, 2).flatten(2).mT
        return {"pulse_wave": cells.mean(1), "cell_waves": cells}
