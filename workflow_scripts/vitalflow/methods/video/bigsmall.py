"""BigSmall without its facial-action head (Narayanswamy et al., WACV 2024).

One detailed frame in three is joined with tiny differences of every frame.
"""

from itertools import pairwise

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain, through
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.layers import as_images, read_out
from vitalflow.methods.video.temporal_shift import temporal_shift

_GROUP_FRAMES = 3
_HEADS = {"pulse_wave": "bvp", "breath_wave": "resp"}


class BigSmall(Network):
    """`dropout` is halved after the first pool."""

    unused_keys = ("au_fc",)

    def __init__(
        self, shape: ClipShape, width: int = 32, hidden: int = 128, dropout: float = 0.5
    ) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, multiple_of=_GROUP_FRAMES)
        check_count("input.size_px", shape.size, multiple_of=16)
        check_count("model.width", width)
        check_count("model.hidden", hidden)
        check_range("model.dropout", dropout, 0, 1)
        self.pools = nn.ModuleList(
            Chain(nn.AvgPool2d(side), nn.Dropout(share * dropout))
            for side, share in [(2, 0.5), (2, 1), (4, 1)]
        )
        self.relu = nn.ReLU(inplace=True)
        widths = [shape.channels, *[width] * 3, *[2 * width] * 3]
        for branch, layers in [("big", 6), ("small", 4)]:
            for n, (inputs, outputs) in enumerate(pairwise(widths[: layers + 1]), start=1):
                self.add_module(f"{branch}_conv{n}", nn.Conv2d(inputs, outputs, 3, padding=1))
        for head in _HEADS.values():
            self.add_module(f"{head}_fc1", nn.Linear(2 * width * (shape.size // 16) ** 2, hidden))
            self.add_module(f"{head}_fc2", nn.Linear(hidden, 1))

    def forward(self, big: Tensor, small: Tensor) -> Batch:
        clips = len(big)
        big = as_images(big[:, :, ::_GROUP_FRAMES])
        for first, pool in zip((1, 3, 5), self.pools, strict=True):
            for n in (first, first + 1):
                big = through(big, getattr(self, f"big_conv{n}"), self.relu)
            big = pool(big)

        small = as_images(small)
        for n in range(1, 5):
            small = temporal_shift(small, _GROUP_FRAMES, wrap=True)
            small = through(small, getattr(self, f"small_conv{n}"), self.relu)

        features = (small.unflatten(0, (-1, _GROUP_FRAMES)) + big[:, None]).flatten(2).flatten(0, 1)
        waves = {}
        for output, head in _HEADS.items():
            hidden = getattr(self, f"{head}_fc1")(features).relu_()
            waves[output] = read_out(getattr(self, f"{head}_fc2"), hidden).view(clips, -1)
        return waves
