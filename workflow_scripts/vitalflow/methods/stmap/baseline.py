"""The network of NEST (Lu et al., CVPR 2023), which is also rPPG-HiBa's baseline."""

import torch
from torch import Tensor

from vitalflow.methods.contract import Batch, ClipShape, RateHead
from vitalflow.methods.inputs.stmap import scale_traces
from vitalflow.methods.stmap.decoder import WaveDecoder
from vitalflow.methods.stmap.resnet import TrunkNetwork


class Baseline(TrunkNetwork):
    """`embedding` is the pooled last stage. `structure` joins all four pooled stages, each
    stretched to 0-1 across its channels, so its parts are as wide as `trunk.widths`."""

    def __init__(self, shape: ClipShape, width: int = 64, blocks: int = 2) -> None:
        super().__init__(shape, width, blocks)
        self.hr = RateHead(self.trunk.widths[-1], "hr_bpm")
        self.pulse = WaveDecoder(shape.frames, width)

    def forward(self, maps: Tensor) -> Batch:
        stages = self.trunk(maps)
        pooled = [stage.mean((2, 3)).to(maps.dtype) for stage in stages]
        return {
            "pulse_wave": self.pulse(stages[-1]).relu(),
            "hr_bpm": self.hr(pooled[-1]),
            "embedding": pooled[-1],
            "structure": torch.cat([scale_traces(stage) for stage in pooled], dim=1),
        }
