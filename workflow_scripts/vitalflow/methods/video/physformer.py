"""PhysFormer: a transformer with temporal-difference attention (Yu et al., CVPR 2022)."""

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.difference_attention import DifferenceAttention
from vitalflow.methods.video.layers import SPACE, conv_block, double_frames, named, read_out

# The paper divides the scores by 2, not by the root of a head's width, to sharpen them.
_SCORE_SCALE = 0.5


def _feed_forward(width: int) -> nn.Sequential:
    wide = width * 3 // 2
    depthwise = nn.Conv3d(wide, wide, 3, padding=1, groups=wide, bias=False)
    return named(
        fc1=Chain(
            nn.Conv3d(width, wide, 1, bias=False), nn.BatchNorm3d(wide), nn.ELU(inplace=True)
        ),
        STConv=Chain(depthwise, nn.BatchNorm3d(wide), nn.ELU(inplace=True)),
        fc2=Chain(nn.Conv3d(wide, width, 1, bias=False), nn.BatchNorm3d(width)),
    )


class _Block(nn.Module):
    """Works on (batch, frames, y, x, channels), which is both tokens and a channels-last volume."""

    def __init__(self, width: int, heads: int, theta: float, dropout: float) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(width, eps=1e-6)
        self.attn = DifferenceAttention(width, heads, theta)
        self.proj = nn.Linear(width, width)
        self.norm2 = nn.LayerNorm(width, eps=1e-6)
        self.pwff = _feed_forward(width)
        self.dropout = nn.Dropout(dropout)
        nn.init.xavier_uniform_(self.proj.weight)
        nn.init.normal_(self.proj.bias, std=1e-6)

    def forward(self, grid: Tensor) -> Tensor:
        projected = self.attn.project(self.norm1(grid).movedim(-1, 1))
        tokens = (volume.flatten(2).mT for volume in projected)
        attended = self.attn.attend(*tokens, scale=_SCORE_SCALE, dropout=self.dropout.p)
        grid = grid + self.dropout(self.proj(attended)).reshape(grid.shape)
        return grid + self.dropout(self.pwff(self.norm2(grid).movedim(-1, 1)).movedim(1, -1))


class PhysFormer(Network):
    """`depth` is the number of blocks in each of three stages.

    With `start_as_identity` the blocks add nothing at first, so that a short run can learn.
    """

    def __init__(
        self,
        shape: ClipShape,
        width: int = 96,
        depth: int = 4,
        heads: int = 4,
        theta: float = 0.7,
        dropout: float = 0.1,
        start_as_identity: bool = False,
    ) -> None:
        super().__init__()
        check_count("input.frames", shape.frames, least=8, multiple_of=4)
        check_count("input.size_px", shape.size, least=32)
        check_count("model.width", width, multiple_of=4)
        check_count("model.depth", depth)
        check_range("model.dropout", dropout, 0, 1)

        def stage() -> nn.Sequential:
            blocks = nn.Sequential(*(_Block(width, heads, theta, dropout) for _ in range(depth)))
            return named(blocks=blocks)

        self.Stem0 = conv_block(shape.channels, width // 4, (1, 5, 5), pool=SPACE)
        self.Stem1 = conv_block(width // 4, width // 2, pool=SPACE)
        self.Stem2 = conv_block(width // 2, width, pool=SPACE)
        self.patch_embedding = nn.Conv3d(width, width, 4, stride=4)
        self.transformer1, self.transformer2, self.transformer3 = stage(), stage(), stage()
        self.upsample = double_frames(width, width)
        self.upsample2 = double_frames(width, width // 2)
        self.ConvBlockLast = nn.Conv1d(width // 2, 1, 1)
        for name, parameter in self.named_parameters():
            if start_as_identity and name.endswith((".proj.weight", ".fc2.1.weight")):
                nn.init.zeros_(parameter)

    def forward(self, video: Tensor) -> Batch:
        grid = self.patch_embedding(self.Stem2(self.Stem1(self.Stem0(video)))).movedim(1, -1)
        volume = self.transformer3(self.transformer2(self.transformer1(grid))).movedim(-1, 1)
        features = self.upsample2(self.upsample(volume)).mean((3, 4))
        return {"pulse_wave": read_out(self.ConvBlockLast, features)}
