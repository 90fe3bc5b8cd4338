"""BVPNet (Das et al., FG 2021): an encoder and decoder from an STMap to a map of pulse waves."""

from itertools import pairwise

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network, RateHead
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count
from vitalflow.methods.stmap.resnet import convolution_unit, start_kaiming


def _pair(inputs: int, outputs: int) -> list[nn.Module]:
    return [convolution_unit(channels, outputs, bias=True) for channels in (inputs, outputs)]


class BVPNet(Network):
    """The rate heads read the wave. The published size includes an untrained SpO2 head."""

    def __init__(self, shape: ClipShape, width: int = 48, levels: int = 3) -> None:
        super().__init__()
        check_count("model.width", width)
        check_count("model.levels", levels)
        check_count("input.rows", shape.size, least=2**levels)
        check_count("input.frames", shape.frames, multiple_of=2**levels)
        widths = [width * 2**level for level in range(levels + 1)]
        self.encoder = Chain(
            convolution_unit(shape.channels, width, bias=True), *_pair(width, width)
        )
        for inputs, outputs in pairwise(widths):
            self.encoder.extend([nn.AvgPool2d(2), *_pair(inputs, outputs)])
        self.decoder = Chain()
        for inputs, outputs in pairwise(reversed(widths)):
            upsample = nn.Upsample(scale_factor=2, mode="bilinear")
            self.decoder.extend([upsample, *_pair(inputs, outputs)])
        self.decoder.append(nn.Conv2d(width, 1, 3, padding=1))
        self.hr = RateHead(shape.frames, "hr_bpm")
        self.rr = RateHead(shape.frames, "rr_bpm")
        self.spo2 = nn.Linear(shape.frames, 1)
        start_kaiming(self)

    def forward(self, maps: Tensor) -> Batch:
        code = self.encoder(maps)
        wave = self.decoder(code).mean((1, 2), dtype=maps.dtype)
        return {
            "pulse_wave": wave,
            "hr_bpm": self.hr(wave),
            "rr_bpm": self.rr(wave),
            "untrained_spo2": self.spo2(wave).squeeze(1),
            "embedding": code.mean((2, 3)),
        }
