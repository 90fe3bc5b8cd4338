"""Clips of a radar cube."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from vitalflow.errors import UserError
from vitalflow.methods.contract import Batch, Clip, ClipInput, ClipShape
from vitalflow.methods.inputs.stmap import later_start
from vitalflow.methods.limits import check_count, check_range
from vitalflow.prepared import Prepared
from vitalflow.radar.transform import ANGLE_BINS

_KINDS = (None, "physdrive", "phase")
# Clips that the scale is learnt from, however large the training set is.
_SAMPLED_CLIPS = 64


class CubeReader(nn.Module):
    """Reads cubes, and refuses those of another kind or frame rate than the training set's."""

    def __init__(self, rate_hz: float) -> None:
        super().__init__()
        check_range("input.radar_rate_hz", rate_hz, 1, 1000)
        self.rate_hz = rate_hz
        self.kind: str | None = None

    # Not a buffer, since loader processes cannot look at a tensor on the GPU.
    def get_extra_state(self) -> Tensor:
        return torch.tensor(_KINDS.index(self.kind))

    def set_extra_state(self, state: Tensor) -> None:
        self.kind = _KINDS[int(state)]

    def fit(self, recordings: Sequence[Prepared]) -> None:
        for recording in recordings:
            self.kind = self.kind or recording.about["cube"]
            self._check(recording)

    def read(
        self, recording: Prepared, start: int, frames: int, angles: slice = slice(None)
    ) -> np.ndarray:
        """(frames, Doppler, angle, range) complex64, and zero where the subject was not seen."""
        self._check(recording)
        span = slice(start, start + frames)
        cube = np.array(recording["cube"][span, :, angles])
        cube[~recording["valid"][span]] = 0
        return cube

    def _check(self, recording: Prepared) -> None:
        if not math.isclose(recording.rate_hz, self.rate_hz, rel_tol=1e-3):
            raise UserError(
                f"{recording.folder} has {recording.rate_hz:g} radar frames a second, but the "
                f"network is for {self.rate_hz:g}; train one with the input's radar_rate_hz at "
                f"{recording.rate_hz:g}, on recordings that all have that rate"
            )
        if self.kind not in (None, recording.about["cube"]):
            raise UserError(
                f"{recording.folder} holds a '{recording.about['cube']}' cube, but the network is "
                f"for '{self.kind}' cubes; prepare all recordings with the same cube recipe "
                "(the public PhysDrive clips are always 'physdrive')"
            )


class RadarInput(ClipInput):
    """Gives cubes as (batch, frames, Doppler, angle, range, 2): real and imaginary parts last.

    `angles` keeps that many central bins, and is the shape's `size`. The second view starts a
    little later in half of the samples, and otherwise repeats the first.
    """

    scale: Tensor

    def __init__(
        self,
        modality: str,
        frames: int = 200,
        angles: int = ANGLE_BINS,
        radar_rate_hz: float = 20.0,
        second_view: bool = True,
    ) -> None:
        super().__init__()
        check_count("input.frames", frames, least=2)
        check_count("input.angles", angles)
        check_range("input.angles", angles, 1, ANGLE_BINS)
        self.rate_hz = radar_rate_hz
        self.shape = ClipShape(frames, channels=2, size=angles)
        self.second_view = second_view
        first_angle = ANGLE_BINS // 2 - angles // 2
        self.angles = slice(first_angle, first_angle + angles)
        self.cubes = CubeReader(radar_rate_hz)
        self.register_buffer("scale", torch.ones(()))

    def fit(self, recordings: Sequence[Prepared]) -> None:
        """Bring the typical clip to unit power. Public clips come scaled and stay as they are."""
        self.cubes.fit(recordings)
        if self.cubes.kind != "phase":
            return
        sample = recordings[:: math.ceil(len(recordings) / _SAMPLED_CLIPS)]
        clips = (self.read(r, max(0, r.frames - self.shape.frames) // 2) for r in sample)
        powers = [2 * np.square(clip.arrays["cube"], dtype=np.float64).mean() for clip in clips]
        if heard := [power for power in powers if power > 0]:
            self.scale.fill_(float(np.median(heard)) ** -0.5)

    def read(self, recording: Prepared, start: int) -> Clip:
        cube = self.cubes.read(recording, start, self.shape.frames, self.angles)
        return Clip(start, {"cube": cube[..., None].view(np.float32)})

    def views(self, recording: Prepared, start: int, rng: np.random.Generator) -> list[Clip]:
        first = self.read(recording, start)
        if not (self.training and self.second_view):
            return [first]
        if rng.random() < 0.5:
            later = later_start(recording, start, self.shape.frames, 20, rng)
            return [first, self.read(recording, later)]
        return [first, first]

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        return (batch["cube"] * self.scale,)
