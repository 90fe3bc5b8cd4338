"""Two tests for a rhythm at each rate of the grid. Each gives a log likelihood ratio.

Signals are steps from frame to frame, and are handled as their cosine transform within a band.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vitalflow.methods.chorus.rates import GRID_BPM, RATES
from vitalflow.names import Task

_TINY = 1e-30


def smoother(places: np.ndarray, around: np.ndarray, width: float) -> np.ndarray:
    """Rows of Gaussian weights over `places`, one for each of `around`."""
    weights = np.exp(-0.5 * ((around[:, None] - places) / width) ** 2) + _TINY
    return weights / weights.sum(axis=1, keepdims=True)


class Band:
    def __init__(
        self, steps: int, rate_hz: float, band_hz: tuple[float, float], task: Task, harmonics: int
    ) -> None:
        self.rate_hz = rate_hz
        self.times_s = (np.arange(steps) + 0.5) / rate_hz
        hz = np.arange(steps) * rate_hz / (2 * steps)
        self.hz = hz[(hz >= band_hz[0]) & (hz < band_hz[1])]
        self.cosines = np.sqrt(2 / steps) * np.cos(2 * np.pi * np.outer(self.hz, self.times_s))
        # (harmonic, rate)
        self.tone_hz = np.outer(np.arange(1, harmonics + 1), GRID_BPM[task] / 60)
        turns = 2 * np.pi * self.tone_hz[:, None, :, None] * self.times_s
        waves = np.concatenate([np.cos(turns), np.sin(turns)], axis=1)
        waves *= (self.tone_hz < rate_hz / 2)[:, None, :, None]
        # (harmonic, cosine or sine, rate, coefficient), of unit amplitude.
        self.tones = waves @ self.cosines.T
        places = np.log(GRID_BPM[task])
        self.neighbours = smoother(places, places, 0.4)


band = lru_cache(maxsize=8)(Band)


def rhythm_in_target(
    band: Band,
    target: np.ndarray,
    covariance: np.ndarray,
    amplitudes: np.ndarray,
    overtones: Sequence[float],
) -> np.ndarray:
    """For one signal, among disturbances whose covariance is known but for its scale.

    The rhythm has one of `amplitudes` before differencing. A peak that only a far larger one
    could explain, as where motion is strong, is therefore weak evidence.
    """
    if not target.any() or not covariance.any():
        return np.zeros(RATES)
    precision = np.linalg.inv(covariance)
    cleaned = precision @ target
    surprises = cleaned**2 / precision.diagonal()
    # The rhythm itself must not raise the floor.
    surprises = np.minimum(surprises, 6 * np.median(surprises)) + _TINY
    by_harmonic = []
    for tones, hz, share in zip(band.tones, band.tone_hz, overtones, strict=True):
        floor = smoother(band.hz, hz, np.ptp(band.hz) / 2) @ surprises
        gain = np.vecdot(tones @ precision, tones).sum(axis=0) + _TINY
        power = ((tones @ cleaned) ** 2).sum(axis=0) / (gain * floor)
        stepped = amplitudes[:, None] * share * 2 * np.pi * hz / band.rate_hz
        expected = stepped**2 * gain / (4 * floor)
        by_harmonic.append(power * expected / (1 + expected) - np.log1p(expected))
    # An overtone only backs its fundamental, or half the true rate would do as well as the rate.
    first, *others = by_harmonic
    evidence = first + sum(np.minimum(other, np.maximum(first, 0) + 1) for other in others)
    return np.logaddexp.reduce(evidence) - np.log(len(amplitudes))


def rhythm_in_mixture(band: Band, signals: np.ndarray, overtones: np.ndarray) -> np.ndarray:
    """For (coefficients, signals): how periodic their most periodic mixture is.

    A disturbance that they share cancels in that mixture, however strong it is. `overtones`
    weighs each harmonic at each rate.
    """
    white = whitened(signals)
    if len(white) <= 2 * white.shape[1] or not white.size:
        return np.zeros(RATES)
    places = np.arange(len(white))
    floor = smoother(places, places, 10) @ (white**2).sum(axis=1)
    white = whitened(white / np.sqrt(floor + _TINY)[:, None]) * np.sqrt(len(white))
    scales = np.sqrt(overtones / len(band.times_s))[:, None, :, None]
    fits = (scales * (band.tones @ white)).reshape(-1, RATES, white.shape[1]).swapaxes(0, 1)
    best = np.linalg.eigvalsh(fits.swapaxes(1, 2) @ fits)[:, -1]
    # Noise gives more where more harmonics lie in the band, so each rate is set against others.
    return best - band.neighbours @ best


def whitened(signals: np.ndarray) -> np.ndarray:
    """Orthonormal mixtures of the columns. Those 40 dB below the strongest fade out."""
    columns, sizes, _ = np.linalg.svd(signals, full_matrices=False)
    kept = sizes > 1e-3 * sizes.max(initial=0)
    return columns[:, kept] * sizes[kept] / np.hypot(sizes[kept], 1e-2 * sizes.max(initial=0))
