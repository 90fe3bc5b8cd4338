"""Windows of a spatial-temporal map: one row per face region, one column per frame."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from vitalflow.methods.contract import Batch, Clip, ClipInput, ClipShape
from vitalflow.methods.limits import check_count
from vitalflow.prepared import Prepared


def scale_traces(maps: Tensor) -> Tensor:
    """Stretch each trace along the last axis to 0-1. A flat one becomes zero."""
    low, high = maps.amin(-1, keepdim=True), maps.amax(-1, keepdim=True)
    return (maps - low) / (high - low + 1e-5)


def later_start(
    recording: Prepared, start: int, frames: int, room_frames: int, rng: np.random.Generator
) -> int:
    """Up to `room_frames - 2` later, if more than `room_frames` follow the clip with no gap."""
    gaps = recording["gap"][start + frames : start + frames + room_frames + 1]
    if len(gaps) <= room_frames or gaps.any():
        return start
    return start + int(rng.integers(room_frames - 1))


def disturbed_rows(regions: int, rng: np.random.Generator) -> np.ndarray:
    """For each row of an augmented map, the region that it shows."""
    rows = np.arange(regions)
    draw = rng.random()
    if draw < 0.6:
        for target, source in rng.integers(regions, size=(2 if draw < 0.3 else 4, 2)):
            rows[target] = rows[source]
    elif draw < 0.9:
        first, last = rng.integers(regions, size=2)
        rng.shuffle(rows[first:last])
    else:
        rng.shuffle(rows)
    return rows


class StmapInput(ClipInput):
    """Gives maps as (batch, channels, rows, frames), from 0 to 1.

    The second view is that of NEST (Lu et al., CVPR 2023): rows are disturbed in half of the
    samples, a twentieth start a little later, and the rest repeat the first view.
    """

    rate_hz = 30.0

    def __init__(
        self, modality: str, frames: int = 256, rows: int = 64, second_view: bool = True
    ) -> None:
        super().__init__()
        check_count("input.frames", frames, least=2)
        check_count("input.rows", rows)
        self.shape = ClipShape(frames, channels=1 if modality == "nir" else 3, size=rows)
        self.second_view = second_view

    def read(self, recording: Prepared, start: int) -> Clip:
        span = slice(start, start + self.shape.frames)
        stmap = np.array(recording["stmap"][span])
        seen = np.flatnonzero(recording["valid"][span] & np.isfinite(stmap).all(axis=(1, 2)))
        if len(seen) == 0:
            stmap[:] = 0
        elif len(seen) < len(stmap):
            # A blank frame would set the range that the window is scaled by: use the next face.
            stmap = stmap[seen[np.searchsorted(seen[:-1], np.arange(len(stmap)))]]
        if stmap.shape[2] != self.shape.channels:
            stmap = stmap.mean(axis=2, keepdims=True).repeat(self.shape.channels, axis=2)
        return Clip(start, {"stmap": stmap})

    def views(self, recording: Prepared, start: int, rng: np.random.Generator) -> list[Clip]:
        first = self.read(recording, start)
        if not (self.training and self.second_view):
            return [first]
        if rng.random() < 0.5:
            stmap = first.arrays["stmap"]
            return [first, Clip(start, {"stmap": stmap[:, disturbed_rows(stmap.shape[1], rng)]})]
        if rng.random() < 0.1:
            later = later_start(recording, start, self.shape.frames, 30, rng)
            return [first, self.read(recording, later)]
        return [first, first]

    def forward(self, batch: Batch) -> tuple[Tensor, ...]:
        maps = scale_traces(batch["stmap"].permute(0, 3, 2, 1).contiguous())
        size = (self.shape.size, self.shape.frames)
        shrinks = self.shape.size < maps.shape[2]
        return (functional.interpolate(maps, size, mode="bilinear", antialias=shrinks),)
