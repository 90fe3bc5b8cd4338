"""DeepPhys: each frame's change, masked by its appearance (Chen and McDuff, ECCV 2018)."""

from typing import Any

from vitalflow.methods.contract import ClipShape
from vitalflow.methods.video.masked_motion import MaskedMotion


class DeepPhys(MaskedMotion):
    def __init__(self, shape: ClipShape, **arguments: Any) -> None:
        super().__init__(shape, segment_frames=None, **arguments)
