"""The rise and fall of the chest, which lies outside the stored crop.

While a video is decoded, vertical motion is measured all over the picture. Where the chest is
becomes known only afterwards, from the tracked face.
"""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from vitalflow.prepared import Prepared
from vitalflow.signals.filters import fourier_band_pass
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import ratio
from vitalflow.video.frame import Frame
from vitalflow.video.landmarks import CROP_CONTEXT
from vitalflow.video.opencv import cv2

_PICTURE_PX, _CELLS = 128, 16
# A little under a tenth of a second, so that every third frame at 30 Hz is taken.
_STEP_S = 0.09
# In face widths from the face's centre.
_HALF_WIDTH, _TOP, _BOTTOM = 1.5, 0.7, 2.5
# A close-up ends at the chin, but may show the shoulders beyond these.
_JAW_X, _JAW_Y = 0.55, 0.4
_BAND_HZ = (0.07, 1.0)
_WAVE_HZ = 10.0
# The chest is looked for anew this often, since people shift in their seats.
_POSE_S = 60.0


class MotionMeter:
    """Lucas and Kanade's sums for a vertical shift, in each cell of a grid over the picture."""

    def __init__(self) -> None:
        self._times_s: list[float] = []
        self._sums: list[np.ndarray] = []

    def watch(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        earlier, due_s = None, -np.inf
        for frame in frames:
            if frame.time_s >= due_s:
                picture = frame.brightness(frame.whole, _PICTURE_PX)
                # In logarithms a change of light is an offset, which each cell's mean takes up.
                picture = np.log(cv2.GaussianBlur(picture, (0, 0), 1) + 0.05 * picture.mean() + 1)
                self._times_s.append(frame.time_s)
                self._sums.append(_shift_sums(picture if earlier is None else earlier, picture))
                earlier, due_s = picture, frame.time_s + _STEP_S
            yield frame

    def save(self, folder: Path) -> None:
        np.save(folder / "motion_times_s.npy", self._times_s)
        np.save(folder / "motion_sums.npy", self._sums)


def _shift_sums(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """(2, cells, cells), whose quotient is the rise in pixels."""

    def cell_means(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)

    slope = np.gradient(earlier + later, axis=0) / 2
    return np.stack(
        [
            cell_means(slope * other) - cell_means(slope) * cell_means(other)
            for other in (later - earlier, slope)
        ]
    )


def chest_rise(recording: Prepared) -> Wave:
    """In standard deviations, less what merely follows the head. NaN where no chest is in view."""
    times_s, sums = recording["motion_times_s"], recording["motion_sums"]
    rise = np.full(round(recording.duration_s * _WAVE_HZ), np.nan)
    clock_s = np.arange(len(rise)) / _WAVE_HZ
    boxes = recording["boxes"][(clock_s * recording.rate_hz).astype(int)].astype(float)
    for part in np.array_split(np.arange(len(rise)), math.ceil(recording.duration_s / _POSE_S)):
        chest = _chest_cells(boxes[part], np.array(recording.about["source_size_px"]))
        first, stop = np.searchsorted(times_s, clock_s[part[[0, -1]]])
        if chest.any() and stop > first:
            moved, texture = sums[first:stop][..., chest].swapaxes(0, 1).astype(float)
            rises = np.cumsum(ratio(moved, texture + 0.1 * texture.mean(axis=0), 0.0), axis=0)
            rise[part] = _shared_motion(
                _in_band(np.interp(clock_s[part], times_s[first:stop], cell) for cell in rises.T),
                _in_band((boxes[part, :2] + boxes[part, 2:] / 2).T),
            )
    return Wave(rise, _WAVE_HZ)


def _chest_cells(boxes: np.ndarray, size_px: np.ndarray) -> np.ndarray:
    box = np.median(boxes, axis=0)
    # The grid is a square around the picture, so some of its cells lie outside.
    places_px = size_px[:, None] / 2 + size_px.max() * ((np.arange(_CELLS) + 0.5) / _CELLS - 0.5)
    inside_x, inside_y = (places_px > 0) & (places_px < size_px[:, None])
    x, y = (places_px - (box[:2] + box[2:] / 2)[:, None]) * CROP_CONTEXT / box[2]
    inside_x &= np.abs(x) <= _HALF_WIDTH
    chest = np.outer(inside_y & (y >= _TOP) & (y <= _BOTTOM), inside_x)
    beside_jaw = np.outer(inside_y & (y >= _JAW_Y) & (y < _TOP), inside_x & (np.abs(x) >= _JAW_X))
    return chest if chest.any() else beside_jaw


def _in_band(courses: Iterable[np.ndarray]) -> np.ndarray:
    return np.stack([fourier_band_pass(course, _WAVE_HZ, *_BAND_HZ) for course in courses], axis=1)


def _shared_motion(cells: np.ndarray, head: np.ndarray) -> np.ndarray:
    """The first principal component. Cells count alike, or the neck's sharp edges would lead."""
    rest = cells - head @ np.linalg.lstsq(head, cells)[0]
    rest = ratio(rest, rest.std(axis=0), 0.0)
    weights = np.linalg.eigh(rest.T @ rest)[1][:, -1]
    shared = rest @ weights * np.copysign(1, weights.sum())
    return ratio(shared, shared.std(), 0.0)
