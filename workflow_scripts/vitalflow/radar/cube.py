"""From raw frames to the cube around the driver, by either recipe.

The driver can be placed only once all frames are seen, so their spectra, about a fiftieth of
PhysDrive's raw bytes, wait in a scratch file and memory does not grow with the capture.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from vitalflow.radar.config import RadarConfig
from vitalflow.radar.settings import CubeRecipe, IqOrder
from vitalflow.radar.transform import (
    ANGLE_BINS,
    ANGLE_FFT_POINTS,
    RANGE_BINS,
    ZERO_DOPPLER,
    RangeDoppler,
    angle_deg,
    angle_weights,
    searched_range_bins,
)

# Five seconds at 20 Hz: long enough to hold a breath.
_BLOCK_FRAMES = 100
_SLOW_DOPPLER = slice(ZERO_DOPPLER - 2, ZERO_DOPPLER + 3)
_RANGE_JUMP_BINS = 3


@dataclass(frozen=True)
class Cube:
    # Consecutive pieces of (frame, Doppler, angle, range). Frames that are not intact are zero.
    blocks: Iterator[np.ndarray]
    intact: np.ndarray
    range_m: float
    angle_deg: float


class CubeBuilder:
    """`add` every frame in order, at least one of them intact, then `finish`."""

    def __init__(
        self, config: RadarConfig, recipe: CubeRecipe, iq_order: IqOrder, scratch: IO[bytes]
    ) -> None:
        self._config = config
        self._recipe = recipe
        self._scratch = scratch
        self._transform = RangeDoppler(config, iq_order, remove_mean=recipe == "physdrive")
        self._angles = angle_weights(config)
        self._intact = bytearray()

    def add(self, frames: np.ndarray, intact: np.ndarray) -> None:
        self._scratch.write(self._transform(frames).data)
        self._intact += intact.tobytes()

    def finish(self) -> Cube:
        return self._phase_cube() if self._recipe == "phase" else self._physdrive_cube()

    def _phase_cube(self) -> Cube:
        """One crop for the whole recording, less each cell's mean over it."""
        intact = np.frombuffer(self._intact, bool)
        clutter = np.zeros(self._transform.shape, np.complex128)
        votes = np.zeros((ANGLE_FFT_POINTS, clutter.shape[-1]))
        for frames, spectra in self._spectra():
            if len(seen := spectra[intact[frames]]):
                mean = seen.mean(axis=0)
                clutter += mean * (len(seen) / np.count_nonzero(intact))
                # Blocks count by their length, so a passing arm cannot outweigh a steady chest.
                motion = self._power_map((seen - mean)[:, _SLOW_DOPPLER])
                votes += len(seen) * motion / (motion.sum() or 1)
        angle, distance = np.unravel_index(votes.argmax(), votes.shape)
        angles, distances = np.full(len(intact), angle), np.full(len(intact), distance)
        blocks = self._crops(angles, distances, clutter.astype(np.complex64))
        return self._cube(blocks, angles, distances)

    def _physdrive_cube(self) -> Cube:
        """A crop that follows each frame's strongest echo, with standardised magnitudes."""
        intact = np.frombuffer(self._intact, bool)
        strongest = np.empty(len(intact), int)
        power = np.zeros((ANGLE_FFT_POINTS, self._transform.shape[-1]))
        for frames, spectra in self._spectra():
            # By Parseval's theorem, power over all angles is power over all antennas.
            slow = np.abs(spectra[:, _SLOW_DOPPLER])
            strongest[frames] = np.einsum("fdar,fdar->fr", slow, slow).argmax(axis=1)
            power += self._power_map(spectra[intact[frames]])
        distances = _without_jumps(strongest, intact)
        angle_at = [
            power[:, max(0, centre - RANGE_BINS // 2) : centre + RANGE_BINS // 2].sum(1).argmax()
            for centre in range(power.shape[1])
        ]
        angles = np.array(angle_at)[distances]
        return self._cube(self._standardised_crops(angles, distances), angles, distances)

    def _cube(
        self, blocks: Iterator[np.ndarray], angles: np.ndarray, distances: np.ndarray
    ) -> Cube:
        intact = np.frombuffer(self._intact, bool)
        range_bin = searched_range_bins(self._config)[np.bincount(distances[intact]).argmax()]
        angle_bin = int(np.bincount(angles[intact]).argmax())
        return Cube(blocks, intact, range_bin * self._config.range_bin_m, angle_deg(angle_bin))

    def _spectra(self) -> Iterator[tuple[slice, np.ndarray]]:
        shape = self._transform.shape
        self._scratch.seek(0)
        for first in range(0, len(self._intact), _BLOCK_FRAMES):
            data = self._scratch.read(_BLOCK_FRAMES * math.prod(shape) * np.complex64().nbytes)
            spectra = np.frombuffer(data, np.complex64).reshape(-1, *shape)
            yield slice(first, first + len(spectra)), spectra

    def _power_map(self, spectra: np.ndarray) -> np.ndarray:
        """(angle, range), summed over frames and Doppler by way of the antennas' covariance."""
        antennas, ranges = spectra.shape[2:]
        snapshots = np.ascontiguousarray(spectra.reshape(-1, antennas, ranges).T)
        covariance = snapshots @ snapshots.conj().swapaxes(1, 2)
        return ((self._angles @ covariance) * self._angles.conj()).real.sum(axis=2).T

    def _crops(
        self, angles: np.ndarray, distances: np.ndarray, clutter: np.ndarray | None = None
    ) -> Iterator[np.ndarray]:
        intact = np.frombuffer(self._intact, bool)
        for frames, spectra in self._spectra():
            if clutter is not None:
                spectra = spectra - clutter
            windows = np.lib.stride_tricks.sliding_window_view(spectra, RANGE_BINS, axis=3)
            nearest = _crop_start(distances[frames], RANGE_BINS, spectra.shape[3])
            leftmost = _crop_start(angles[frames], ANGLE_BINS, ANGLE_FFT_POINTS)
            steering = self._angles[leftmost[:, None] + np.arange(ANGLE_BINS)]
            crops = steering[:, None] @ windows[np.arange(len(spectra)), :, :, nearest]
            crops[~intact[frames]] = 0
            yield crops

    def _standardised_crops(
        self, angles: np.ndarray, distances: np.ndarray
    ) -> Iterator[np.ndarray]:
        """By this recording's own statistics. A cell weaker than the mean is turned by π."""
        moments = np.zeros(3)
        for crops in self._crops(angles, distances):
            magnitude = np.abs(crops).astype(np.float64)
            moments += np.count_nonzero(magnitude), magnitude.sum(), np.vdot(magnitude, magnitude)
        mean, mean_square = (moments[1:] / (moments[0] or 1)).tolist()
        deviation = math.sqrt(max(mean_square - mean**2, 0)) or 1.0
        for crops in self._crops(angles, distances):
            magnitude = np.abs(crops)
            magnitude[magnitude == 0] = np.inf
            yield crops * ((1 - mean / magnitude) / deviation)


def _crop_start(centres: np.ndarray, size: int, bins: int) -> np.ndarray:
    return np.clip(centres - size // 2, 0, bins - size)


def _without_jumps(track: np.ndarray, intact: np.ndarray) -> np.ndarray:
    frames = np.flatnonzero(intact)
    seen = track[frames]
    steady = np.abs(np.diff(seen, prepend=seen[0])) < _RANGE_JUMP_BINS
    return np.interp(np.arange(len(track)), frames[steady], seen[steady]).astype(int)
