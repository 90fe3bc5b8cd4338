"""The rate of an ECG from its periodicity, which survives sampling too slow to find R peaks."""

from functools import lru_cache

import numpy as np

from vitalflow.signals.filters import fill_gaps, fourier_band_pass
from vitalflow.signals.periodicity import highest_peak, mean_offset_hz, power_spectra
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import around, ratio, without_holes

# Steps of 0.6 %, to a little beyond 36-198 bpm.
CANDIDATES_HZ = np.geomspace(33 / 60, 210 / 60, 310)
_WORKING_HZ = 20.0
_FAST_HZ = 125 / 60
_DOUBLE_SHARE = 0.6


def ecg_views(ecg: Wave) -> Wave:
    """An ECG at about 20 Hz, as (samples, 3): its spikes, all but those, and its outline.

    None lets a tall sample dominate, since a sample may land on an R peak or miss it altogether.
    When only every other peak is hit, the P and T waves still show each beat.
    """
    thinning = max(1, int(ecg.rate_hz / (2 * _WORKING_HZ)))
    top_hz = _WORKING_HZ if thinning > 1 else np.inf
    wave = fourier_band_pass(fill_gaps(ecg.samples), ecg.rate_hz, 0.5, top_hz)[::thinning]
    rate_hz = ecg.rate_hz / thinning

    def median_within(reach_s: float) -> np.ndarray:
        return np.median(around(wave, max(1, round(reach_s * rate_hz))), axis=1)

    outline = np.tanh(ratio(wave, 2 * np.median(np.abs(wave), keepdims=True), 0.0))
    views = np.sqrt(np.abs(wave - median_within(0.1))), median_within(0.05), outline
    step = max(1, int(rate_hz / _WORKING_HZ))
    top_hz = _WORKING_HZ / 2 if step > 1 else np.inf
    slow = [fourier_band_pass(view, rate_hz, 0.45, top_hz)[::step] for view in views]
    return without_holes(Wave(np.stack(slow, axis=1), rate_hz / step, ecg.start_s), ecg)


def salience(windows: np.ndarray, rate_hz: float) -> np.ndarray:
    """How well each candidate rate explains each of (windows, samples, views), up to 1."""
    hz, power = power_spectra(windows.transpose(2, 0, 1), rate_hz)
    power = power[..., hz <= _WORKING_HZ / 2]
    power = ratio(power, np.linalg.norm(power, axis=-1, keepdims=True), 0.0)
    return power.mean(axis=0) @ _combs(power.shape[-1], hz[1])


def most_salient(saliences: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each window's most salient rate in Hz among the allowed candidates, and that salience."""
    place, height = highest_peak(saliences, allowed)
    return np.interp(place, np.arange(len(CANDIDATES_HZ)), CANDIDATES_HZ), height


def near(hz: np.ndarray, within: float) -> np.ndarray:
    """For each rate, which candidates differ from it by less than this ratio."""
    return np.abs(np.log(CANDIDATES_HZ / hz[:, None])) < np.log(within)


def fast_double(
    saliences: np.ndarray, hz: np.ndarray, height: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rate at about twice each one, and whether it is salient enough to be the true one.

    When samples hit every other R peak of a fast heart, half its rate is the most salient. A
    heart that really is that slow leaves its double far less salient than this.
    """
    double_hz, double_height = most_salient(saliences, near(2 * hz, 1.06))
    return double_hz, (double_hz > _FAST_HZ) & (double_height > _DOUBLE_SHARE * height)


def confidence(hz: np.ndarray, height: np.ndarray) -> np.ndarray:
    """Salience on the scale of `periodicity.clarity`. Noise is most salient at slow rates."""
    return np.minimum(1.15 * height * np.sqrt(hz), 1)


def phase_offset_hz(windows: np.ndarray, rate_hz: float, peak_hz: np.ndarray) -> np.ndarray:
    """How far the mean rate lies from the most salient one. One view may slip a cycle."""
    views = windows.transpose(2, 0, 1)
    return np.median([mean_offset_hz(view, rate_hz, peak_hz) for view in views], axis=0)


def read_ecg(windows: np.ndarray, rate_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean rate in Hz and the confidence of each of (windows, samples, views), by itself."""
    saliences = salience(windows, rate_hz)
    peak_hz, height = most_salient(saliences, CANDIDATES_HZ > 0)
    double_hz, halved = fast_double(saliences, peak_hz, height)
    peak_hz = np.where(halved, double_hz, peak_hz)
    return peak_hz + phase_offset_hz(windows, rate_hz, peak_hz), confidence(peak_hz, height)


@lru_cache(maxsize=4)
def _combs(bins: int, bin_hz: float) -> np.ndarray:
    """For each candidate, teeth at its harmonics and troughs between them, as (bins, candidates).

    The troughs refute twice the true rate, and the teeth that find nothing refute half of it.
    """
    harmonic = np.arange(bins)[:, None] * bin_hz / CANDIDATES_HZ
    combs = np.cos(2 * np.pi * harmonic) * (harmonic > 0.25) / np.maximum(harmonic, 1)
    # The first trough borders one tooth, and the others two.
    combs[harmonic < 0.75] /= 2
    # A flat spectrum scores zero.
    combs -= np.abs(combs) * ratio(combs.sum(axis=0), np.abs(combs).sum(axis=0), 0.0)
    return ratio(combs, np.linalg.norm(combs, axis=0), 0.0)
