"""Windows of CVD's multi-scale map, in RGB and YUV."""

import torch
from torch import Tensor
from torch.nn import functional

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Clip, ClipInput, ClipShape
from vitalflow.methods.inputs.stmap import StmapInput, scale_traces
from vitalflow.methods.limits import check_count
from vitalflow.prepared import Prepared

# Full-range BT.601. Its offsets would be lost in the scaling.
_RGB_TO_YUV = (
    (0.299, 0.587, 0.114),
    (-0.168736, -0.331264, 0.5),
    (0.5, -0.418688, -0.081312),
)


class MultiscaleInput(ClipInput):
    """Gives maps as (batch, channels, rows, columns), from 0 to 1. Infrared has one channel."""

    rate_hz = StmapInput.rate_hz

    def __init__(
        self, modality: str, frames: int = 300, rows: int = 320, columns: int = 320
    ) -> None:
        super().__init__()
        # The decoder undoes three halvings.
        check_count("input.rows", rows, multiple_of=8)
        check_count("input.columns", columns, least=64, multiple_of=8)
        self.windows = StmapInput(modality, frames)
        self.shape = ClipShape(frames, channels=1 if modality == "nir" else 6, size=rows)
        self.columns = columns

    def read(self, recording: Prepared, start: int) -> Clip:
        if recording.about.get("ready_made_stmap"):
            raise UserError(
                "CVD makes its own map from the video, and this dataset holds only ready-made "
                "STMaps; give the videos, or leave cvd out of the methods"
            )
        return self.windows.read(recording, start)

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        # Without its level, a trace keeps its precision through the sums below.
        colours = batch["stmap"] - batch["stmap"][:, :1]
        if self.shape.channels > 1:
            yuv = (colours[..., None, :] * colours.new_tensor(_RGB_TO_YUV)).sum(-1)
            colours = torch.cat([colours, yuv], -1)
        traces = colours.permute(0, 3, 2, 1).contiguous()
        maps = scale_traces(
            functional.avg_pool2d(traces, (1, 3), 1, (0, 1), count_include_pad=False)
        )
        size = (self.shape.size, self.columns)
        return (functional.interpolate(maps, size, mode="bilinear", antialias=True),)
