"""Face crops, and the radar's echo around each of their frames."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from vitalflow.methods.contract import Batch, Clip
from vitalflow.methods.inputs.radar import CubeReader
from vitalflow.methods.inputs.video import VideoClips
from vitalflow.prepared import Prepared

_WINDOW_FRAMES = 16


def _radar_of(recording: Prepared) -> Prepared:
    assert recording.paired is not None
    return recording.paired


class FusionInput(VideoClips):
    """Gives the video's differences and frames, and echoes as (batch, 2, frames, 16, 2).

    The echoes are the modulus and the unit phasor of the clip's strongest cell, over 16 radar
    frames centred on each video frame, with real and imaginary parts last. They are not scaled.
    Half of the training clips have their phase turned at random.
    """

    def __init__(
        self,
        modality: str,
        frames: int = 64,
        size_px: int = 36,
        crop_share: float = 1.0,
        radar_rate_hz: float = 20.0,
    ) -> None:
        super().__init__(modality, frames, size_px, "diff+standardised", crop_share)
        self.cubes = CubeReader(radar_rate_hz)

    def fit(self, recordings: Sequence[Prepared]) -> None:
        self.cubes.fit([_radar_of(recording) for recording in recordings])

    def read(self, recording: Prepared, start: int) -> Clip:
        times_s = (start + np.arange(self.shape.frames)) / recording.rate_hz
        echoes = self._echoes(_radar_of(recording), times_s)
        return Clip(start, super().read(recording, start).arrays | {"echoes": echoes})

    def views(self, recording: Prepared, start: int, rng: np.random.Generator) -> list[Clip]:
        clip = self.read(recording, start)
        if self.training and rng.random() < 0.5:
            clip.arrays["echoes"].view(np.complex64)[1] *= np.exp(2j * np.pi * rng.random())
        return [clip]

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        return *super().forward(batch), batch["echoes"]

    def _echoes(self, radar: Prepared, times_s: np.ndarray) -> np.ndarray:
        offsets = np.arange(_WINDOW_FRAMES) - (_WINDOW_FRAMES - 1) / 2
        places = times_s[:, None] * radar.rate_hz + offsets
        # Where the radar has ended, its last frame is read, and none of it is used.
        first = int(np.clip(places[0, 0], 0, radar.frames - 1))
        cube = self.cubes.read(radar, first, int(places[-1, -1]) + 2 - first)
        cells = cube.reshape(len(cube), -1)
        echo = cells[:, np.linalg.norm(cells, axis=0).argmax()]
        frames = first + np.arange(len(echo))
        # Interpolating before the Fourier transform is the same as resizing the spectrogram.
        windows = [
            np.interp(places, frames, signal, left=0, right=0)
            for signal in (np.abs(echo), np.sign(echo))
        ]
        return np.array(windows, np.complex64)[..., None].view(np.float32)
