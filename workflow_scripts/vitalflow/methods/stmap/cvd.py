"""CVD (Niu et al., ECCV 2020): two encoders part a map's pulse from everything else in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network, RateHead
from vitalflow.methods.inputs.stmap import StmapInput
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count
from vitalflow.methods.stmap.resnet import ResNet18


def _encoder(resnet: ResNet18) -> nn.Sequential:
    """Up to the second stage, with an average pool in place of the max-pool."""
    pool = nn.AvgPool2d(3, 2, padding=1)
    return Chain(resnet.conv1, resnet.bn1, resnet.relu, pool, *resnet.stages[:2])


def _wave_head(width: int, frames: int) -> nn.Sequential:
    layers = nn.Sequential(nn.AdaptiveAvgPool2d((1, 10)))
    for inputs, outputs, stretch in ((4 * width, width, 3), (width, width // 2, 5)):
        widen = nn.ConvTranspose2d(inputs, outputs, (1, stretch), (1, stretch))
        layers.extend([widen, nn.BatchNorm2d(outputs), nn.ELU()])
    return layers.extend([nn.AdaptiveAvgPool2d((1, frames)), nn.Conv2d(width // 2, 1, 1)])


class _MapDecoder(nn.Module):
    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        widths = [2 * width, width, width // 2, width // 4]
        self.residual = nn.Sequential()
        for _ in range(2):
            convolution = nn.Conv2d(widths[0], widths[0], 3, padding=1, bias=False)
            self.residual.extend([convolution, _instance_norm(widths[0]), nn.ReLU()])
        del self.residual[-1]
        self.enlarge = nn.Sequential()
        for inputs, outputs in pairwise(widths):
            double = nn.ConvTranspose2d(inputs, outputs, 3, 2, 1, output_padding=1, bias=False)
            self.enlarge.extend([double, _instance_norm(outputs), nn.ReLU()])
        self.enlarge.extend([nn.Conv2d(widths[-1], channels, 7, padding=3, bias=False), nn.Tanh()])

    def forward(self, code: Tensor) -> Tensor:
        return self.enlarge(code + self.residual(code))


def _instance_norm(channels: int) -> nn.Module:
    return nn.InstanceNorm2d(channels, affine=True)


@contextmanager
def _running_statistics_kept(network: nn.Module) -> Iterator[None]:
    momenta = {m: m.momentum for m in network.modules() if isinstance(m, nn.BatchNorm2d)}
    for norm in momenta:
        norm.momentum = 0.0
    try:
        yield
    finally:
        for norm, momentum in momenta.items():
            norm.momentum = momentum


class Cvd(Network):
    def __init__(self, shape: ClipShape, width: int = 64, blocks: int = 2) -> None:
        super().__init__()
        check_count("model.width", width, multiple_of=4)
        pulse, noise = (ResNet18(shape.channels, width, blocks, max_pool=False) for _ in range(2))
        self.pulse_encoder, self.noise_encoder = _encoder(pulse), _encoder(noise)
        self.third_stage, self.fourth_stage = pulse.stages[2:]
        # The head counts the beats in the window.
        self.hr = RateHead(8 * width, "hr_bpm", 60 * StmapInput.rate_hz / shape.frames)
        self.pulse = _wave_head(width, shape.frames)
        self.decoder = _MapDecoder(width, shape.channels)

    def forward(self, maps: Tensor, donors: Tensor | None = None) -> Batch:
        """`donors` is (2, batch): pairs of maps that exchange their noise, for training.

        Outputs named `swapped_` follow its flattened order, by the map that gave the pulse.
        """
        pulse_code = self.pulse_encoder(maps)
        outputs = self._read(pulse_code)
        if donors is None:
            return outputs
        noise_code = self.noise_encoder(maps)
        swapped = self.decoder(pulse_code[donors.flatten()] + noise_code[donors.flip(0).flatten()])
        # At test time there are only real maps.
        with _running_statistics_kept(self):
            swapped_pulse_code = self.pulse_encoder(swapped)
            return outputs | {
                "pulse_code": pulse_code,
                "noise_code": noise_code,
                "rebuilt": self.decoder(pulse_code + noise_code),
                "swapped_pulse_code": swapped_pulse_code,
                "swapped_noise_code": self.noise_encoder(swapped),
                "swapped_hr_bpm": self._read(swapped_pulse_code)["hr_bpm"],
            }

    def _read(self, pulse_code: Tensor) -> Batch:
        features = self.third_stage(pulse_code)
        embedding = self.fourth_stage(features).mean((2, 3))
        wave = self.pulse(features).flatten(1)
        return {"pulse_wave": wave, "hr_bpm": self.hr(embedding), "embedding": embedding}
