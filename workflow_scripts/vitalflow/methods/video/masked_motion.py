"""The attention-masked motion branch of DeepPhys, TS-CAN, MTTS-CAN and EfficientPhys.

Layers keep the names, and the spelling, that the released weights use.
"""

from torch import Tensor, nn

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, ClipShape, Network
from vitalflow.methods.kernels.chain import Chain, through
from vitalflow.methods.limits import check_count, check_range
from vitalflow.methods.video.layers import as_images, read_out
from vitalflow.methods.video.temporal_shift import temporal_shift
from vitalflow.names import Output


class MaskedMotion(Network):
    """With `segment_frames`, a temporal shift precedes each motion convolution."""

    # The suffix of each output's two dense layers.
    heads: dict[Output, str] = {"pulse_wave": ""}
    has_appearance_branch = True

    def __init__(
        self,
        shape: ClipShape,
        width: int = 32,
        hidden: int = 128,
        dropout: float = 0.25,
        head_dropout: float = 0.5,
        segment_frames: int | None = 10,
    ) -> None:
        super().__init__()
        check_count("input.size_px", shape.size, least=10)
        check_count("model.width", width)
        check_count("model.hidden", hidden)
        check_range("model.dropout", dropout, 0, 1)
        check_range("model.head_dropout", head_dropout, 0, 1)
        if segment_frames is not None:
            check_count("model.segment_frames", segment_frames)
            check_count("input.frames", shape.frames, multiple_of=segment_frames)
        branches = ["motion", "apperance"] if self.has_appearance_branch else ["motion"]
        if shape.channels % len(branches):
            raise UserError("this network needs input.normalisation: diff+standardised")

        self.segment_frames = segment_frames
        self.tanh = nn.Tanh()
        self.pool = Chain(nn.AvgPool2d(2), nn.Dropout(dropout))
        self.head_dropout = nn.Dropout(head_dropout)
        widths = [shape.channels // len(branches), width, width, 2 * width, 2 * width]
        for branch in branches:
            for n in range(1, 5):
                layer = nn.Conv2d(widths[n - 1], widths[n], 3, padding=n % 2)
                self.add_module(f"{branch}_conv{n}", layer)
        self.apperance_att_conv1 = nn.Conv2d(width, 1, 1)
        self.apperance_att_conv2 = nn.Conv2d(2 * width, 1, 1)
        side = ((shape.size - 2) // 2 - 2) // 2
        for suffix in self.heads.values():
            self.add_module(f"final_dense_1{suffix}", nn.Linear(2 * width * side**2, hidden))
            self.add_module(f"final_dense_2{suffix}", nn.Linear(hidden, 1))

    def forward(self, video: Tensor) -> Batch:
        motion, appearance = as_images(video).chunk(2, dim=1)
        return self.waves(len(video), motion, appearance)

    def waves(self, clips: int, motion: Tensor, appearance: Tensor | None) -> Batch:
        """Without `appearance`, the motion features make their own masks."""
        for stage, attend in enumerate([self.apperance_att_conv1, self.apperance_att_conv2]):
            if stage and appearance is not None:
                appearance = self.pool(appearance)
            for n in (2 * stage + 1, 2 * stage + 2):
                if self.segment_frames:
                    motion = temporal_shift(motion, self.segment_frames)
                motion = through(motion, getattr(self, f"motion_conv{n}"), self.tanh)
                if appearance is not None:
                    appearance = through(appearance, getattr(self, f"apperance_conv{n}"), self.tanh)
            gate = attend(motion if appearance is None else appearance).sigmoid()
            motion = self.pool(motion * (gate / (2 * gate.mean((2, 3), keepdim=True))))

        features = motion.flatten(1)
        waves: Batch = {}
        for output, suffix in self.heads.items():
            hidden = self.head_dropout(getattr(self, f"final_dense_1{suffix}")(features).tanh())
            waves[output] = read_out(getattr(self, f"final_dense_2{suffix}"), hidden).view(
                clips, -1
            )
        return waves
