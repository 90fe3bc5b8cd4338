"""The queries, keys and values of PhysFormer and RhythmFormer."""

from torch import Tensor, nn
from torch.nn import functional

from vitalflow.methods.kernels.attention import attend
from vitalflow.methods.limits import check_count, check_range


class TemporalDifferenceConv(nn.Module):
    """A 3×3×3 convolution, less `theta` times the centre value under its outer frames' taps."""

    def __init__(self, width: int, theta: float) -> None:
        super().__init__()
        self.conv = nn.Conv3d(width, width, 3, padding=1, bias=False)
        self.theta = theta

    def forward(self, volume: Tensor) -> Tensor:
        # The correction is linear in the centre value, so it folds into the centre tap.
        kernel = self.conv.weight.clone()
        kernel[:, :, 1, 1, 1] -= self.theta * self.conv.weight[:, :, ::2].sum((2, 3, 4))
        return functional.conv3d(volume, kernel, padding=1)


class DifferenceAttention(nn.Module):
    def __init__(self, width: int, heads: int, theta: float) -> None:
        super().__init__()
        check_count("model.heads", heads)
        check_count("model.width", width, multiple_of=heads)
        check_range("model.theta", theta, 0, 1)
        self.heads = heads
        self.proj_q = nn.Sequential(TemporalDifferenceConv(width, theta), nn.BatchNorm3d(width))
        self.proj_k = nn.Sequential(TemporalDifferenceConv(width, theta), nn.BatchNorm3d(width))
        self.proj_v = nn.Sequential(nn.Conv3d(width, width, 1, bias=False))

    def project(self, volume: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.proj_q(volume), self.proj_k(volume), self.proj_v(volume)

    def attend(self, *tokens: Tensor, scale: float, dropout: float = 0.0) -> Tensor:
        share = dropout if self.training else 0.0
        return attend(*tokens, heads=self.heads, scale=scale, dropped_share=share)
