"""I3D (Carreira and Zisserman, CVPR 2017): an inflated Inception that regresses the heart rate."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network, RateHead
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count, check_range

# Each module's channels at width 64: the plain branch, two pairs of a bottleneck and its 3×3×3
# convolution, and the pooled branch.
_GROUPS = (
    ((64, 96, 128, 16, 32, 32), (128, 128, 192, 32, 96, 64)),
    (
        (192, 96, 208, 16, 48, 64),
        (160, 112, 224, 24, 64, 64),
        (128, 128, 256, 24, 64, 64),
        (112, 144, 288, 32, 64, 64),
        (256, 160, 320, 32, 128, 128),
    ),
    ((256, 160, 320, 32, 128, 128), (384, 192, 384, 48, 128, 128)),
)


def _unit(inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> nn.Sequential:
    return Chain(
        nn.Conv3d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm3d(outputs),
        nn.ReLU(inplace=True),
    )


def _spatial_pool() -> nn.Module:
    return nn.MaxPool3d((1, 3, 3), (1, 2, 2), (0, 1, 1))


class _Inception(nn.Module):
    def __init__(self, inputs: int, channels: Sequence[int]) -> None:
        super().__init__()
        plain, first_neck, first, second_neck, second, pooled = channels
        self.outputs = plain + first + second + pooled
        self.branches = nn.ModuleList(
            [
                _unit(inputs, plain),
                _unit(inputs, first_neck).extend(_unit(first_neck, first, 3)),
                _unit(inputs, second_neck).extend(_unit(second_neck, second, 3)),
                Chain(nn.MaxPool3d(3, 1, 1), _unit(inputs, pooled)),
            ]
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([branch(features) for branch in self.branches], 1)


class I3d(Network):
    """`width` is the stem's, and every other layer's is in proportion."""

    def __init__(self, shape: ClipShape, width: int = 64, dropout: float = 0.5) -> None:
        super().__init__()
        check_count("model.width", width)
        check_range("model.dropout", dropout, 0, 0.99)
        channels = 3 * width
        self.layers = Chain(
            _unit(shape.channels, width, 7, stride=2),
            _spatial_pool(),
            _unit(width, width),
            _unit(width, channels, 3),
        )
        pools = _spatial_pool(), nn.MaxPool3d(3, 2, 1), nn.MaxPool3d(2, 2, ceil_mode=True)
        for pool, group in zip(pools, _GROUPS, strict=True):
            self.layers.append(pool)
            for sizes in group:
                module = _Inception(channels, [math.ceil(size * width / 64) for size in sizes])
                self.layers.append(module)
                channels = module.outputs
        self.dropout = nn.Dropout(dropout)
        self.hr = RateHead(channels, "hr_bpm")

    def forward(self, clips: Tensor) -> Batch:
        embedding = self.layers(clips).mean((2, 3, 4))
        return {"hr_bpm": self.hr(self.dropout(embedding)), "embedding": embedding}
