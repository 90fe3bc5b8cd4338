"""RhythmNet (Niu et al., IEEE TIP 2019): a ResNet-18 that regresses rates from an STMap."""

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, RateHead
from vitalflow.methods.inputs.stmap import scale_traces
from vitalflow.methods.limits import check_count
from vitalflow.methods.stmap.resnet import TrunkNetwork

# Every head's output is multiplied by the frame rate, as in the original.
_SCALE_BPM = 30.0


class _MapEncoder(TrunkNetwork):
    def __init__(self, shape: ClipShape, width: int, blocks: int, features: int) -> None:
        super().__init__(shape, width, blocks, max_pool=True)
        check_count("model.features", features)
        self.projection = nn.Linear(self.trunk.widths[-1], features)
        self.hr = RateHead(features, "hr_bpm", _SCALE_BPM)

    def embed(self, maps: Tensor) -> Tensor:
        return self.trunk(maps)[-1].mean((2, 3))


class RhythmNet(_MapEncoder):
    """As PhysDrive runs it: one window, no GRU, and an SpO2 head that nothing trains."""

    def __init__(
        self, shape: ClipShape, width: int = 64, blocks: int = 2, features: int = 1000
    ) -> None:
        super().__init__(shape, width, blocks, features)
        self.rr = RateHead(features, "rr_bpm", _SCALE_BPM)
        self.spo2 = nn.Linear(features, 1)

    def forward(self, maps: Tensor) -> Batch:
        embedding = self.embed(maps)
        features = self.projection(embedding)
        return {
            "hr_bpm": self.hr(features),
            "rr_bpm": self.rr(features),
            "untrained_spo2": self.spo2(features).squeeze(1) * _SCALE_BPM,
            "embedding": embedding,
        }


class RhythmNetGru(_MapEncoder):
    """The original: a GRU over overlapping windows, which together make up the clip."""

    def __init__(
        self,
        shape: ClipShape,
        width: int = 64,
        blocks: int = 2,
        features: int = 1000,
        windows: int = 6,
        hop_frames: int = 15,
    ) -> None:
        super().__init__(shape, width, blocks, features)
        check_count("model.windows", windows)
        check_count("model.hop_frames", hop_frames)
        check_count("input.frames", shape.frames, least=windows * hop_frames)
        self.hop_frames = hop_frames
        self.window_frames = shape.frames - (windows - 1) * hop_frames
        self.gru = nn.GRU(features, features, batch_first=True)
        self.gru_hr = RateHead(features, "hr_bpm", _SCALE_BPM)

    def forward(self, maps: Tensor) -> Batch:
        windows = maps.unfold(3, self.window_frames, self.hop_frames).movedim(3, 1)
        embedding = self.embed(scale_traces(windows.flatten(0, 1))).unflatten(0, windows.shape[:2])
        features = self.projection(embedding)
        gru_hr_bpm = self.gru_hr(self.gru(features)[0])
        return {
            "hr_bpm": gru_hr_bpm.mean(1),
            "gru_hr_bpm": gru_hr_bpm,
            "window_hr_bpm": self.hr(features),
            "embedding": embedding.mean(1),
        }
