"""Heart-rate variability of a pulse wave, as NEST (Lu et al., CVPR 2023) measures it.

Two things differ. NEST keeps peaks 0.43 s apart, which halves a rate above 140 bpm and counts
a slow pulse's dicrotic waves; here the distance follows the wave's own rate. And the filter, a
tenth of the wave's length, stops growing at 2 s: a sharper one cuts into a slow pulse.
"""

import math

import numpy as np

from vitalflow.signals.filters import fill_gaps
from vitalflow.signals.readout import read_rates
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import long_runs, span_sums

_MEASURES = ("lf", "hf", "lf_hf", "hr")
_FINE_HZ = 256
_PULSE_BAND_HZ = (0.8, 3.0)
_LONGEST_FILTER_S = 2
_CLOSEST_PEAKS_IN_BEATS = 0.6
_FLAT_S = 1.5
_FEWEST_INTERVALS = 4
_LOWEST_HZ, _LF_TO_HF_HZ, _HIGHEST_HZ = 0.04, 0.15, 0.4
_COARSEST_STEP_HZ = 0.005
_BLOCK_VALUES = 1 << 20


def hrv(samples: np.ndarray, rate_hz: float) -> dict[str, float]:
    """`lf` and `hf` as shares of their sum, their ratio `lf_hf`, and `hr` in bpm.

    Intervals that touch a missing or flat stretch are left out. With too few left, all are NaN.
    """
    measures = dict.fromkeys(_MEASURES, math.nan)
    ends_s, intervals_s = _intervals_s(Wave(np.asarray(samples, np.float64), rate_hz))
    if len(intervals_s) < _FEWEST_INTERVALS:
        return measures
    measures["hr"] = float(np.mean(60 / intervals_s))
    if np.ptp(intervals_s) > 0:
        low, high = band_powers(ends_s, intervals_s)
        measures |= {"lf": low / (low + high), "hf": high / (low + high), "lf_hf": low / high}
    return measures


def windowed_hrv(samples: np.ndarray, rate_hz: float, window_frames: int = 256) -> dict[str, float]:
    """Each measure's mean over the whole, abutting windows that have it.

    256 frames are shorter than most LF cycles, so this is a protocol and not physiology.
    """
    starts = range(0, len(samples) - window_frames + 1, window_frames)
    windows = [hrv(samples[start : start + window_frames], rate_hz) for start in starts]
    known = {name: [w[name] for w in windows if math.isfinite(w[name])] for name in _MEASURES}
    return {name: float(np.mean(values)) if values else math.nan for name, values in known.items()}


def _intervals_s(wave: Wave) -> tuple[np.ndarray, np.ndarray]:
    """When each interval between two beats ends, and its length."""
    from scipy.signal import find_peaks

    bpm = read_rates(wave, "pulse_wave", np.zeros(1), np.array([wave.end_s])).bpm[0]
    if np.isnan(bpm):
        return np.zeros(0), np.zeros(0)
    peaks, _ = find_peaks(_cleaned(wave), distance=_CLOSEST_PEAKS_IN_BEATS * _FINE_HZ * 60 / bpm)
    flat = long_runs(np.diff(wave.samples, append=np.nan) == 0, _FLAT_S * wave.rate_hz)
    # The filter moves a peak that lies beside a hole or an end.
    unsound = np.convolve(np.r_[True, flat | ~np.isfinite(wave.samples), True], np.ones(3), "valid")
    frames = (peaks * wave.rate_hz / _FINE_HZ).astype(int)
    whole = span_sums(unsound, frames[:-1], frames[1:] + 1) == 0
    return peaks[1:][whole] / _FINE_HZ, np.diff(peaks)[whole] / _FINE_HZ


def _cleaned(wave: Wave) -> np.ndarray:
    from scipy.interpolate import CubicSpline
    from scipy.signal import firwin, oaconvolve

    times_s = np.arange(0, wave.times_s[-1], 1 / _FINE_HZ)
    fine = CubicSpline(wave.times_s, fill_gaps(wave.samples))(times_s)
    order = min(len(fine) // 10, _LONGEST_FILTER_S * _FINE_HZ)
    taps = firwin(order + 1, _PULSE_BAND_HZ, pass_zero=False, fs=_FINE_HZ)
    padded = np.pad(fine - fine.mean(), order, "reflect", reflect_type="odd")
    # Forwards and backwards in one pass.
    return oaconvolve(padded, np.convolve(taps, taps), "valid")


def band_powers(times_s: np.ndarray, intervals_s: np.ndarray) -> tuple[float, float]:
    """The LF and HF power of intervals that end at the given times."""
    from scipy.signal import lombscargle

    # A line is as narrow as the stretch is long, and must not fall between two frequencies.
    step_hz = min(_COARSEST_STEP_HZ, 1 / (4 * np.ptp(times_s)))
    hz = np.arange(_LOWEST_HZ + step_hz / 2, _HIGHEST_HZ, step_hz)
    blocks = np.array_split(2 * np.pi * hz, math.ceil(len(hz) * len(times_s) / _BLOCK_VALUES))
    changes_s = intervals_s - intervals_s.mean()
    power = np.hstack([lombscargle(times_s, changes_s, block) for block in blocks])
    return float(power[hz < _LF_TO_HF_HZ].sum()), float(power[hz >= _LF_TO_HF_HZ].sum())
