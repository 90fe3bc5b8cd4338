"""A heart and lungs. Every simulated sensor samples these same signals."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

# Simulated before 0 s and after the end, so that clocks may be offset.
_MARGIN_S = 8.0
_GRID_HZ = 50.0
_PULSE_TRANSIT_S = 0.2

# Bumps after each R peak, as (delay in s, width in s, height), at 60 bpm.
_ECG_SHAPE = (
    (-0.18, 0.025, 0.12),
    (-0.03, 0.01, -0.12),
    (0.0, 0.011, 1.0),
    (0.032, 0.011, -0.22),
    (0.29, 0.05, 0.28),
)
_CHEST_SHAPE = ((0.14, 0.07, 1.0), (0.38, 0.09, 0.25))


def draw_resting_hr_bpm(rng: np.random.Generator, median_bpm: float = 76.0) -> float:
    """Log-normal above a floor, which gives the long tail of fast hearts."""
    return float(min(45 + (median_bpm - 45) * rng.lognormal(0, 0.42), 150))


def _wander(rng: np.random.Generator, samples: int, time_constant_s: float) -> np.ndarray:
    """Smooth noise of unit variance on the grid."""
    sigma = time_constant_s * _GRID_HZ
    pad = int(4 * sigma)
    smooth = gaussian_filter1d(rng.standard_normal(samples + 2 * pad), sigma)
    return smooth[pad:-pad] * np.sqrt(2 * np.sqrt(np.pi) * sigma)


@dataclass(frozen=True)
class Physiology:
    grid_s: np.ndarray
    breaths_taken: np.ndarray
    breath_depth: np.ndarray
    # R peaks.
    beats_s: np.ndarray
    # The height of the pulse's reflected wave against its main one.
    reflection: float

    @classmethod
    def draw(
        cls, rng: np.random.Generator, duration_s: float, hr_bpm: float, rr_bpm: float
    ) -> Self:
        grid_s = np.arange(-_MARGIN_S, duration_s + _MARGIN_S, 1 / _GRID_HZ)
        breath_hz = rr_bpm / 60 * (1 + 0.06 * _wander(rng, len(grid_s), 4.0))
        breaths = rng.random() + np.cumsum(breath_hz) / _GRID_HZ
        # The heart drifts, and speeds up on breathing in.
        sinus_arrhythmia = rng.uniform(0.01, 0.04) * np.sin(2 * np.pi * breaths)
        heart_hz = hr_bpm / 60 * (1 + 0.035 * _wander(rng, len(grid_s), 5.0) + sinus_arrhythmia)
        beats = rng.random() + np.cumsum(heart_hz) / _GRID_HZ
        beats_s = np.interp(np.arange(np.ceil(beats[0]), beats[-1]), beats, grid_s)
        return cls(
            grid_s=grid_s,
            breaths_taken=breaths,
            breath_depth=1 + 0.08 * _wander(rng, len(grid_s), 3.0),
            beats_s=beats_s + rng.normal(0, 0.006, len(beats_s)),
            reflection=rng.uniform(0.25, 0.55),
        )

    def breath(self, times_s: np.ndarray) -> np.ndarray:
        """Lung volume, about 1 from peak to peak. Breathing out takes longer than in."""
        phase = 2 * np.pi * np.interp(times_s, self.grid_s, self.breaths_taken)
        depth = np.interp(times_s, self.grid_s, self.breath_depth)
        return -0.5 * depth * np.cos(phase + 0.25 * (1 - np.cos(phase)))

    def pulse(self, times_s: np.ndarray) -> np.ndarray:
        """Blood volume in the skin, about 1 from peak to peak around 0, rising in systole."""
        shape = ((0.16, 0.1, 0.9), (0.42, 0.15, self.reflection))
        breath = self.breath(times_s)
        beats = self._beat_train(times_s - _PULSE_TRANSIT_S, shape) - 0.45
        return beats * (1 - 0.15 * breath) + 0.2 * breath

    def ecg(self, times_s: np.ndarray) -> np.ndarray:
        """One lead, with R peaks of about 1."""
        breath = self.breath(times_s)
        return self._beat_train(times_s, _ECG_SHAPE) * (1 + 0.1 * breath) + 0.05 * breath

    def heartbeat(self, times_s: np.ndarray) -> np.ndarray:
        """The chest wall's recoil, about 1 from peak to peak."""
        return self._beat_train(times_s, _CHEST_SHAPE)

    def mean_hr_bpm(self, start_s: float, end_s: float) -> float:
        inside = self.beats_s[(self.beats_s >= start_s) & (self.beats_s < end_s)]
        return float(60 / np.diff(inside).mean())

    def mean_rr_bpm(self, start_s: float, end_s: float) -> float:
        first, last = np.interp([start_s, end_s], self.grid_s, self.breaths_taken)
        return float(60 * (last - first) / (end_s - start_s))

    def _beat_train(
        self, times_s: np.ndarray, shape: tuple[tuple[float, float, float], ...]
    ) -> np.ndarray:
        # A beat's features shorten with the square root of its interval, as QT does.
        stretch = np.sqrt(np.gradient(self.beats_s))
        following = np.searchsorted(self.beats_s, times_s)
        train = np.zeros(np.shape(times_s))
        for neighbour in (-2, -1, 0):
            beat = np.clip(following + neighbour, 0, len(self.beats_s) - 1)
            since_s = (times_s - self.beats_s[beat]) / stretch[beat]
            for delay_s, width_s, height in shape:
                train += height * np.exp(-0.5 * ((since_s - delay_s) / width_s) ** 2)
        return train
