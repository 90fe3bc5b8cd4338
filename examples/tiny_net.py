"""A network: it averages each frame's changes over the face, and filters them over time."""

from torch import Tensor, nn

from vitalflow.methods.contract import Batch, ClipShape, Network

RECIPE = {
    "title": "Tiny net",
    "modalities": ["rgb"],
    "outputs": ["pulse_wave"],
    "model": {"code": "TinyNet", "width": 8},
    "input": {
        "code": "vitalflow.methods.inputs.video.VideoClips",
        "frames": 64,
        "size_px": 8,
        "normalisation": "diff",
        "crop_share": 0.5,
    },
    "objective": {"code": "vitalflow.training.objectives.waves.NegativePearson"},
    "training": {
        "labels": ["pulse_wave"],
        "label_form": "diff",
        "learning_rate": 0.02,
        "batch_size": 8,
        "steps": 100,
    },
}


class TinyNet(Network):
    def __init__(self, shape: ClipShape, width: int) -> None:
        super().__init__()
        first = nn.Conv1d(shape.channels, width, 9, padding="same")
        self.layers = nn.Sequential(first, nn.Tanh(), nn.Conv1d(width, 1, 9, padding="same"))

    def forward(self, clips: Tensor) -> Batch:
        # From (batch, channels, frames, y, x) to (batch, frames).
        return {"pulse_wave": self.layers(clips.mean(dim=(3, 4))).squeeze(1)}
