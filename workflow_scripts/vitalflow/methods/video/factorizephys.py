"""FactorizePhys: attention by matrix factorisation (Joshi, Agaian and Cho, NeurIPS 2024)."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.layers import SPACE, Triple, named
from vitalflow.methods.video.tanh_units import instance_norm, tanh_unit

_UPDATES = 4
# The unpadded convolutions reduce a frame of this side to one value.
_LEAST_UNPADDED_PX = 71


def _rank_one(matrices: Tensor) -> Tensor:
    """A non-negative rank-1 approximation by multiplicative updates. Only the last has gradient."""

    def update(factor: Tensor, other: Tensor, target: Tensor) -> Tensor:
        return factor * (target @ other) / (factor * other.square().sum(1, keepdim=True) + 1e-6)

    clips, rows, columns = matrices.shape
    left = matrices.new_full((clips, rows, 1), rows**-0.5)
    right = matrices.new_ones(clips, columns, 1)
    with torch.no_grad():
        for _ in range(_UPDATES):
            right = update(right, left, matrices.mT)
            left = update(left, right, matrices)
    return left * update(right, left, matrices.mT).mT


class _FactorisedAttention(nn.Module):
    """The factorised self-attention module, FSAM."""

    def __init__(self, width: int) -> None:
        super().__init__()
        narrow = width // 2
        squeeze = nn.Conv3d(width, narrow, 1)
        mix = nn.Conv3d(narrow, narrow, 1, bias=False)
        expand = nn.Conv3d(narrow, width, 1, bias=False)
        for layer in (squeeze, mix, expand):
            nn.init.kaiming_normal_(layer.weight, mode="fan_out")
        self.pre_conv_block = nn.Sequential(squeeze, nn.ReLU())
        self.post_conv_block = nn.Sequential(named(conv=mix, relu=nn.ReLU()), expand)

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            features = features.to(torch.promote_types(features.dtype, torch.float32))
            lifted = self._above_least(features)
            squeezed = self.pre_conv_block(lifted)
            # Not transposed, so a row is not a frame. The released weights were made this way.
            matrices = squeezed.reshape(len(squeezed), squeezed.shape[2], -1)
            attention = self.post_conv_block(_rank_one(matrices).reshape(squeezed.shape))
            return features + instance_norm((lifted + 1) * (self._above_least(attention) + 1))

    def _above_least(self, volume: Tensor) -> Tensor:
        """Training takes the batch's minimum. A prediction must not depend on the batch."""
        return volume - (volume.min() if self.training else volume.amin((1, 2, 3, 4), keepdim=True))


class FactorizePhys(Network):
    """Takes one frame more than it gives samples. `padded` admits frames under 71 pixels."""

    # A constant 1, which a checkpoint holds only if it was trained on a CPU.
    unused_keys: ClassVar[tuple[str, ...]] = ("rppg_head.bias1",)
    factorises = True

    def __init__(
        self, shape: ClipShape, width: int = 16, dropout: float = 0.1, padded: bool = False
    ) -> None:
        super().__init__()
        check_count("input.size_px", shape.size, least=4 if padded else _LEAST_UNPADDED_PX)
        check_count("model.width", width, multiple_of=4)
        check_range("model.dropout", dropout, 0, 1)
        half, most = width // 2, width * 3 // 4
        padding = (1, 1, 1) if padded else (1, 0, 0)

        def unit(inputs: int, outputs: int, stride: Triple = (1, 1, 1)) -> nn.Module:
            return tanh_unit(nn.Conv3d(inputs, outputs, 3, stride, padding, bias=False))

        extractor = nn.Sequential(
            tanh_unit(nn.Conv3d(shape.channels, half, 3, padding=1, bias=False)),
            unit(half, most, SPACE),
            unit(most, most),
            nn.Dropout3d(dropout),
            unit(most, most),
            unit(most, width, SPACE),
            unit(width, width),
            nn.Dropout3d(dropout),
        )
        self.rppg_feature_extractor = named(FeatureExtractor=extractor)
        last = nn.Conv3d(half, 1, 3, padding=padding, bias=False)
        self.rppg_head = named(
            conv_block=nn.Sequential(
                *(unit(width, width) for _ in range(3)), nn.Dropout3d(dropout)
            ),
            fsam=_FactorisedAttention(width) if self.factorises else nn.Identity(),
            final_layer=nn.Sequential(unit(width, most), unit(most, half), last),
        )

    def forward(self, video: Tensor) -> Batch:
        volume = self.rppg_head(self.rppg_feature_extractor(instance_norm(video.diff(dim=2))))
        return {"pulse_wave": volume.to(video.dtype).mean((1, 3, 4))}


class FactorizePhysWithoutFsam(FactorizePhys):
    """As rPPG-Toolbox runs its released weights."""

    unused_keys = (*FactorizePhys.unused_keys, "rppg_head.fsam.")
    factorises = False
