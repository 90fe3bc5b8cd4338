"""The range, Doppler and angle transforms, as float32 matrix products on only the kept bins."""

import math

import numpy as np

from vitalflow.radar.capture import to_complex
from vitalflow.radar.config import RadarConfig
from vitalflow.radar.settings import IqOrder

DOPPLER_BINS, ANGLE_BINS, RANGE_BINS = CUBE_SHAPE = (8, 16, 8)
ZERO_DOPPLER = DOPPLER_BINS // 2
ANGLE_FFT_POINTS = 32
# Nearer than this is the transmitter's own leakage; further is outside a cabin.
_NEAREST_M, _FURTHEST_M = 0.3, 2.5


def searched_range_bins(config: RadarConfig) -> range:
    """Where the driver may be. It always holds a whole crop."""
    first = min(math.ceil(_NEAREST_M / config.range_bin_m), config.samples - RANGE_BINS)
    stop = min(round(_FURTHEST_M / config.range_bin_m), config.samples)
    return range(first, max(stop, first + RANGE_BINS))


def _fourier(bins: np.ndarray, positions: np.ndarray, points: int) -> np.ndarray:
    return np.exp(-2j * np.pi * np.outer(bins, positions) / points)


def doppler_weights(loops: int, remove_mean: bool) -> np.ndarray:
    """(Doppler, loop): the central bins of a Hamming-windowed FFT, padded if there are too few."""
    bins = np.arange(DOPPLER_BINS) - ZERO_DOPPLER
    weights = _fourier(bins, np.arange(loops), max(loops, DOPPLER_BINS)) * np.hamming(loops)
    return weights - weights.mean(axis=1, keepdims=True) if remove_mean else weights


def angle_weights(config: RadarConfig) -> np.ndarray:
    """(angle, antenna): a centred, zero-padded FFT with no window."""
    bins = np.arange(ANGLE_FFT_POINTS) - ANGLE_FFT_POINTS // 2
    positions = np.array(config.antenna_positions)
    return _fourier(bins, positions, ANGLE_FFT_POINTS).astype(np.complex64)


def angle_deg(angle_bin: int) -> float:
    return math.degrees(math.asin(2 * angle_bin / ANGLE_FFT_POINTS - 1))


class RangeDoppler:
    """Raw frames to (frame, Doppler, antenna, searched range bin).

    Doppler comes first, as it shrinks the data most. Neither step needs decoded samples: the
    stream's layout is folded into the range weights.
    """

    def __init__(self, config: RadarConfig, iq_order: IqOrder, remove_mean: bool) -> None:
        self._slots = config.azimuth_slots
        doppler = doppler_weights(config.loops, remove_mean)
        self._doppler = np.concatenate([doppler.real, doppler.imag]).astype(np.float32)
        bins = np.array(searched_range_bins(config))
        fourier = _fourier(bins, np.arange(config.samples), config.samples)
        # Decoding 0, 1, 2... tells which of the stream's numbers belong to each sample.
        places = to_complex(np.arange(2 * config.samples), iq_order)
        weights = np.empty((2 * config.samples, len(bins)), np.complex64)
        weights[places.real.astype(int)] = (fourier * np.hanning(config.samples)).T
        weights[places.imag.astype(int)] = 1j * weights[places.real.astype(int)]
        self._range = weights.view(np.float32)
        self.shape = (DOPPLER_BINS, len(config.antenna_positions), len(bins))
        # One frame as floats, reused so that it stays in the processor's cache.
        self._chirps = np.empty(
            (config.loops, len(self._slots), *config.frame_shape[2:]), np.float32
        )

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        by_loop = self._chirps.reshape(len(self._chirps), -1)
        by_range = np.empty((len(frames), 2, *self.shape), np.complex64)
        rows = by_range.view(np.float32).reshape(len(frames), -1, self._range.shape[1])
        for frame, out in zip(frames, rows, strict=True):
            for row, slot in enumerate(self._slots):
                self._chirps[:, row] = frame[:, slot]
            np.matmul((self._doppler @ by_loop).reshape(len(out), -1), self._range, out=out)
        return by_range[:, 0] + 1j * by_range[:, 1]
