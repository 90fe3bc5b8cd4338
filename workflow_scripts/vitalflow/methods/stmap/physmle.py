"""PhysMLE (Wang et al., IEEE TPAMI 2025): gated low-rank experts beside a frozen ResNet-18."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.contract import Batch, ClipShape, RateHead
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.stmap.decoder import WaveDecoder
from vitalflow.methods.stmap.resnet import ResidualBlock, TrunkNetwork

_EXPERTS = 3
_TASKS = 3


def _gates(channels: int, count: int) -> nn.Sequential:
    """`count` independent gates on one query, side by side along the channels."""
    total = count * channels
    return Chain(
        nn.Conv2d(channels, total, 1, bias=False),
        nn.BatchNorm2d(total),
        nn.ReLU(inplace=True),
        nn.Conv2d(total, total, 1, groups=count, bias=False),
        nn.Dropout2d(0.1),
        nn.BatchNorm2d(total),
        nn.Sigmoid(),
    )


class Experts(nn.Module):
    """What three gated experts add to the output of a frozen 3×3 convolution.

    An expert's kernel is alpha / rank × `up` @ `down`, reshaped. It is never formed: row-major,
    that kernel is a 3×3 convolution to 9 × rank channels and then a 1×1 one, which is cheaper.
    """

    def __init__(self, frozen: nn.Conv2d, rank: int, alpha: float) -> None:
        super().__init__()
        frozen.requires_grad_(False)
        self.stride = frozen.stride
        # A gate's sigmoid is doubled, so that it starts near 1.
        self.gain = 2 * alpha / rank
        inputs, outputs = frozen.in_channels, frozen.out_channels
        bound = 1 / math.sqrt(3 * inputs)
        self.down = nn.Parameter(
            torch.empty(_EXPERTS, 3 * rank, 3 * inputs).uniform_(-bound, bound)
        )
        self.up = nn.Parameter(torch.zeros(_EXPERTS, 3 * outputs, 3 * rank))
        self.gates = _gates(outputs, _EXPERTS)

    def forward(self, features: Tensor, query: Tensor) -> Tensor:
        down = torch.cat([torch.block_diag(*[matrix] * 3) for matrix in self.down])
        narrow = functional.conv2d(features, down.view(len(down), -1, 3, 3), None, self.stride, 1)
        up = (self.gain * self.up).view(-1, len(down) // _EXPERTS, 1, 1)
        gated = functional.conv2d(narrow, up, groups=_EXPERTS) * self.gates(query)
        first, second, third = gated.chunk(_EXPERTS, 1)
        return first + second + third


class _BlockExperts(nn.Module):
    """Runs a block of the trunk with experts, and carries the query through its shortcut."""

    def __init__(self, block: ResidualBlock, rank: int, alpha: float) -> None:
        super().__init__()
        self.first = Experts(block.conv1, rank, alpha)
        self.second = Experts(block.conv2, rank, alpha)
        if block.downsample:
            # The query shares the shortcut's weights but not its running statistics: an average
            # over two different inputs would suit neither at test time.
            self.query_norm = nn.BatchNorm2d(block.conv1.out_channels, affine=False)

    def forward(self, block: ResidualBlock, features: Tensor, query: Tensor) -> tuple[Tensor, ...]:
        if block.downsample:
            convolution, norm = block.downsample
            gain, offset = (x[:, None, None] for x in norm.parameters())
            query = torch.addcmul(offset, self.query_norm(convolution(query)), gain)
        hidden = block.bn1(block.conv1(features) + self.first(features, query)).relu_()
        hidden = block.bn2(block.conv2(hidden) + self.second(hidden, query))
        return (hidden + block.downsample(features)).relu_(), query


class PhysMLE(TrunkNetwork):
    """Nothing trains the SpO2 head and its gate. The published size includes them."""

    def __init__(
        self, shape: ClipShape, width: int = 64, blocks: int = 2, rank: int = 8, alpha: float = 16
    ) -> None:
        super().__init__(shape, width, blocks)
        check_count("model.rank", rank)
        check_range("model.alpha", alpha, 0, 1e6)
        self.trunk.conv1.requires_grad_(False)
        self.blocks = [block for block in self.trunk.modules() if isinstance(block, ResidualBlock)]
        self.experts = nn.ModuleList(_BlockExperts(block, rank, alpha) for block in self.blocks)
        features = self.trunk.widths[-1]
        self.task_gates = _gates(features, _TASKS)
        self.hr = RateHead(features, "hr_bpm")
        self.rr = RateHead(features, "rr_bpm")
        self.spo2 = nn.Linear(features, 1)
        self.pulse = WaveDecoder(shape.frames, width)

    def forward(self, maps: Tensor) -> Batch:
        query = self.trunk.conv1(maps)
        features = self.trunk.bn1(query).relu_()
        for block, experts in zip(self.blocks, self.experts, strict=True):
            features, query = experts(block, features, query)
        heart, oxygen, lungs = (2 * g * features for g in self.task_gates(query).chunk(_TASKS, 1))
        embedding = heart.mean((2, 3))
        return {
            "pulse_wave": self.pulse(heart),
            "hr_bpm": self.hr(embedding),
            "rr_bpm": self.rr(lungs.mean((2, 3))),
            "untrained_spo2": self.spo2(oxygen.mean((2, 3))).squeeze(1),
            "embedding": embedding,
        }
