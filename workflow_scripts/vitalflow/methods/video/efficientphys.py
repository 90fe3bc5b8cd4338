"""EfficientPhys: TS-CAN's motion branch alone, masking itself (Liu et al., WACV 2023)."""

from typing import Any

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape
from vitalflow.methods.video.layers import as_images
from vitalflow.methods.video.masked_motion import MaskedMotion


class EfficientPhys(MaskedMotion):
    """Takes one frame more than it gives samples."""

    has_appearance_branch = False

    def __init__(self, shape: ClipShape, **arguments: Any) -> None:
        super().__init__(shape, **arguments)
        self.batch_norm = nn.BatchNorm2d(shape.channels)

    def forward(self, video: Tensor) -> Batch:
        return self.waves(len(video), self.batch_norm(as_images(video.diff(dim=2))), None)
