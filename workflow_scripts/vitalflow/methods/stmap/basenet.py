"""BaseNet, PhysMLE's baseline as PhysDrive runs it: a ResNet-18 with a head for each task."""

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, RateHead
from vitalflow.methods.stmap.decoder import WaveDecoder
from vitalflow.methods.stmap.resnet import TrunkNetwork


class BaseNet(TrunkNetwork):
    """Nothing trains the SpO2 head. It is kept because the published size includes it."""

    def __init__(self, shape: ClipShape, width: int = 64, blocks: int = 2) -> None:
        super().__init__(shape, width, blocks)
        features = self.trunk.widths[-1]
        self.hr = RateHead(features, "hr_bpm")
        self.rr = RateHead(features, "rr_bpm")
        self.spo2 = nn.Linear(features, 1)
        self.pulse = WaveDecoder(shape.frames, width)
        self.breath = WaveDecoder(shape.frames, width)

    def forward(self, maps: Tensor) -> Batch:
        features = self.trunk(maps)[-1]
        embedding = features.mean((2, 3))
        return {
            "pulse_wave": self.pulse(features),
            "breath_wave": self.breath(features),
            "hr_bpm": self.hr(embedding),
            "rr_bpm": self.rr(embedding),
            "untrained_spo2": self.spo2(embedding).squeeze(1),
            "embedding": embedding,
        }
