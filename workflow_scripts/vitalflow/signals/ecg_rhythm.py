"""The rate of an ECG from its periodicity, which survives sampling too slow to find R peaks."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitalflow.signals.filters import fourier_band_pass
from vitalflow.signals.periodicity import highest_peak, power_spectra
from vitalflow.signals.spans import ratio

# Steps of 0.4 %, to a little beyond 36-198 bpm.
CANDIDATES_HZ = np.geomspace(34 / 60, 208 / 60, 454)
WORKING_HZ = 20.0
_TOP_HZ = 10.0
DECAY = 0.5
W = [1, 1]
EXP = 0.5


def ecg_features(ecg: np.ndarray, rate_hz: float, step: int) -> np.ndarray:
    """Two views of every `step`-th sample, as (2, samples): its spikes and its slower waves.

    Both are compressed, since a sample may land on an R peak or miss it altogether. When only
    every other peak is hit, the P and T waves still show each beat.
    """
    fine = max(1, int(rate_hz / 50))
    wave = fourier_band_pass(ecg, rate_hz, 0.5, 20.0 if fine > 1 else np.inf)
    reach = max(1, round(0.1 * rate_hz / fine))
    around = sliding_window_view(np.pad(wave[::fine], reach, "reflect"), 2 * reach + 1)
    spikes = np.sqrt(np.abs(wave[::fine] - np.median(around, axis=1)))
    views = np.repeat(spikes, fine)[: len(wave)], np.sign(wave) * np.sqrt(np.abs(wave))
    top_hz = _TOP_HZ if step > 1 else np.inf
    return np.stack([fourier_band_pass(view, rate_hz, 0.45, top_hz)[::step] for view in views])


@lru_cache(maxsize=4)
def _combs(bins: int, bin_hz: float) -> np.ndarray:
    """For each candidate, teeth at its harmonics and troughs between them, as (bins, candidates).

    The troughs refute twice the true rate, and the teeth that find nothing refute half of it.
    """
    hz = np.arange(bins)[:, None] * bin_hz
    harmonic = hz / CANDIDATES_HZ
    combs = np.cos(2 * np.pi * harmonic) * (harmonic > 0.25) / np.maximum(harmonic, 1) ** DECAY
    combs[(harmonic < 0.75)] *= 0.5
    combs -= np.abs(combs) * combs.sum(axis=0) / np.abs(combs).sum(axis=0)
    return combs / np.linalg.norm(combs, axis=0)


def salience(features: np.ndarray, rate_hz: float) -> np.ndarray:
    """How well each candidate rate explains each window of (views, windows, samples), up to 1."""
    hz, power = power_spectra(features, rate_hz)
    amplitude = power[..., hz <= _TOP_HZ] ** EXP
    amplitude = ratio(amplitude, np.linalg.norm(amplitude, axis=-1, keepdims=True), 0.0)
    return np.average(amplitude, axis=0, weights=W) @ _combs(amplitude.shape[-1], hz[1])


def best_rate(
    saliences: np.ndarray, allowed: np.ndarray = CANDIDATES_HZ > 0
) -> tuple[np.ndarray, np.ndarray]:
    """Each window's most salient allowed rate in Hz, and that salience."""
    place, height = highest_peak(saliences, allowed)
    return np.interp(place, np.arange(len(CANDIDATES_HZ)), CANDIDATES_HZ), height
