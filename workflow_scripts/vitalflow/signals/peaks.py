"""The times of beats or breaths in a cleaned, gapless wave."""

import warnings

import numpy as np

from vitalflow.names import Signal
from vitalflow.signals.periodicity import vertex_offset
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import around, ratio

# A spline brings every wave to one rate, so that a detector behaves alike on all of them.
_SEARCH_HZ: dict[Signal, int] = {"ecg": 250, "pulse": 100, "breath": 20}
# A peak with this share of its tall neighbours' prominence is certainly a beat. A lower one,
# down to the second share, is a weak beat only if it stands where a beat is due.
_CERTAIN_SHARE: dict[Signal, float] = {"pulse": 0.6, "breath": 0.3}
_LEAST_SHARE = 0.15
# Which of 21 seconds, ranked by their tallest peak, is the yardstick. It must hold a true beat
# at the slowest rate, and an artefact should not.
_YARDSTICK_RANK: dict[Signal, int] = {"pulse": 10, "breath": 2}
# How much is compared on each side of a beat, in intervals. One smooth hump is like any other,
# so for breathing it takes in part of the next ones.
_SHAPE_REACH: dict[Signal, float] = {"ecg": 0.5, "pulse": 0.5, "breath": 0.75}


def find_beats_s(signal: Signal, cleaned: Wave) -> np.ndarray:
    """Peak times, finer than the sampling."""
    from scipy.interpolate import CubicSpline

    rate_hz = _SEARCH_HZ[signal]
    step = max(1, int(cleaned.rate_hz / rate_hz))
    knots_s = cleaned.times_s[::step]
    times_s = np.arange(knots_s[0], knots_s[-1], 1 / rate_hz)
    fine = CubicSpline(knots_s, cleaned.samples[::step])(times_s)
    # On a wave without beats, NeuroKit2 warns of empty means and SciPy of level peaks.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        peaks = _detect(signal, fine, rate_hz)
        if signal in _CERTAIN_SHARE and len(peaks):
            peaks = _without_ripples(signal, fine, peaks)
    beats_s = times_s[peaks] + vertex_offset(*(fine[peaks + k] for k in (-1, 0, 1))) / rate_hz
    if len(beats_s) < 4:
        return beats_s
    # A recording that starts or ends within a beat leaves a T or P wave with no R peak to mask it.
    likeness = likeness_of(signal, cleaned, beats_s, usual_interval_s(beats_s))
    return beats_s[int(likeness[0] < 0.5) : len(beats_s) - int(likeness[-1] < 0.5)]


def usual_interval_s(beats_s: np.ndarray) -> np.ndarray:
    """A running median over pairs of intervals, in which a premature beat and its pause cancel."""
    return np.median(around(np.gradient(beats_s), 7), axis=1)


def likeness_of(
    signal: Signal, cleaned: Wave, beats_s: np.ndarray, usual_s: np.ndarray
) -> np.ndarray:
    """Each beat's highest correlation with the two before it and the two after it.

    One template would not do: ectopic beats have their own shape, and may be every other beat.
    """
    offsets = _SHAPE_REACH[signal] * np.linspace(-1, 1, 96)
    times_s = beats_s[:, None] + usual_s[:, None] * offsets
    shapes = np.interp(times_s, cleaned.times_s, cleaned.samples)
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes = ratio(shapes, np.linalg.norm(shapes, axis=1, keepdims=True), 0.0)
    padded = np.pad(shapes, ((2, 2), (0, 0)))
    others = (padded[2 + shift :][: len(shapes)] for shift in (-2, -1, 1, 2))
    return np.max([np.vecdot(shapes, other) for other in others], axis=0)


def _detect(signal: Signal, cleaned: np.ndarray, rate_hz: int) -> np.ndarray:
    if signal == "breath":
        # NeuroKit2's detector waits for zero crossings, and so loses breaths when the belt shifts.
        from scipy.signal import find_peaks

        return find_peaks(cleaned)[0]

    import neurokit2 as nk

    try:
        # The default delay of 0.3 s would lose beats from about 190 bpm.
        if signal == "ecg":
            found = nk.ecg_findpeaks(cleaned, rate_hz, mindelay=0.25)["ECG_R_Peaks"]
        else:
            # A fast pulse's peak is narrower than the default of 0.111 s.
            found = nk.ppg_findpeaks(cleaned, rate_hz, mindelay=0.25, peakwindow=0.08)["PPG_Peaks"]
    except IndexError:  # How both say that they found nothing.
        found = []
    peaks = np.asarray(found, dtype=int)
    return peaks[(peaks > 0) & (peaks < len(cleaned) - 1)]


def _without_ripples(signal: Signal, wave: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """Drop dicrotic waves and noise, and keep weak beats."""
    from scipy.signal import peak_prominences

    rate_hz, certain_share = _SEARCH_HZ[signal], _CERTAIN_SHARE[signal]
    prominence = peak_prominences(wave, peaks, wlen=12 * rate_hz)[0]
    heights = np.zeros(len(wave) // rate_hz + 1)
    np.maximum.at(heights, peaks // rate_hz, prominence)
    tall = np.sort(around(heights, 10), axis=1)[:, -_YARDSTICK_RANK[signal]]
    share = ratio(prominence, tall[peaks // rate_hz], 1.0)
    certain = peaks[share >= certain_share]
    if len(certain) < 2:
        return certain
    following = np.clip(np.searchsorted(certain, peaks), 1, len(certain) - 1)
    distance = np.minimum(abs(certain[following] - peaks), abs(peaks - certain[following - 1]))
    between = (peaks > certain[0]) & (peaks < certain[-1])
    due = between & (distance > 0.55 * usual_interval_s(certain)[following])
    return peaks[(share >= certain_share) | (due & (share >= _LEAST_SHARE))]
