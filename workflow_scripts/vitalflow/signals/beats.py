"""Clean a contact signal and find its beats or breaths, with NeuroKit2's detectors."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitalflow.names import Signal
from vitalflow.signals.ecg_track import track_rate
from vitalflow.signals.filters import fill_gaps, fourier_band_pass
from vitalflow.signals.periodicity import vertex_offset
from vitalflow.signals.reference import Reference
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import long_runs, ratio


@dataclass(frozen=True)
class _Handling:
    band_hz: tuple[float, float]
    # The rate at which beats are sought, and the least that the stored wave is reduced to.
    search_hz: int
    stored_hz: float
    # A constant for this long is a dead sensor, and a hole this long could hide a beat.
    flat_s: float
    hole_s: float
    # Anything shorter or slower holds no rate.
    shortest_s: float
    slowest_hz: float


_HANDLING: dict[Signal, _Handling] = {
    "ecg": _Handling((0.5, 35), 250, 100, flat_s=1.5, hole_s=0.15, shortest_s=3, slowest_hz=15),
    "pulse": _Handling((0.45, 8), 100, 30, flat_s=0.7, hole_s=0.15, shortest_s=3, slowest_hz=7),
    "breath": _Handling((0.06, 1), 20, 20, flat_s=5, hole_s=0.7, shortest_s=5, slowest_hz=1.5),
}
# Below this, a QRS complex can fall between two samples.
_SLOWEST_R_PEAKS_HZ = 80.0
# A peak that rises less than this share of its tall neighbours is a dicrotic wave or a ripple.
_LEAST_RISE = {"pulse": 0.35, "breath": 0.25}


def analyse(signal: Signal, wave: Wave) -> Reference:
    """What the gate and the labels need of one signal. A useless one is excluded by the gate."""
    if signal not in _HANDLING:
        return Reference(signal, wave)
    handling = _HANDLING[signal]
    if wave.end_s - wave.start_s < handling.shortest_s or wave.rate_hz < handling.slowest_hz:
        return Reference(
            signal, Wave(np.full(len(wave.samples), np.nan), wave.rate_hz, wave.start_s)
        )

    raw = fill_gaps(wave.samples)
    known = np.isfinite(wave.samples)
    still = np.append(False, np.diff(raw) == 0)
    flat = long_runs((still | np.roll(still, -1)) & known, handling.flat_s * wave.rate_hz)
    dead = flat | long_runs(~known, handling.hole_s * wave.rate_hz)
    # A dead sensor often rests far from the signal's level, and the step would ring.
    bridged = fill_gaps(np.where(dead, np.nan, raw))
    cleaned = fourier_band_pass(bridged, wave.rate_hz, *handling.band_hz)
    if signal == "ecg" and _points_down(cleaned, wave.rate_hz):
        cleaned = -cleaned

    step = max(1, int(wave.rate_hz / handling.stored_hz))
    kept = np.where(dead, np.nan, cleaned)[::step].astype(np.float32)
    stored, flat = Wave(kept, wave.rate_hz / step, wave.start_s), flat[::step]
    if dead.all():
        return Reference(signal, stored, flat=flat)
    if signal == "ecg" and wave.rate_hz < _SLOWEST_R_PEAKS_HZ:
        track = track_rate(Wave(bridged, wave.rate_hz, wave.start_s))
        return Reference(signal, stored, flat=flat, track=track)

    whole = Wave(cleaned, wave.rate_hz, wave.start_s)
    beats_s = _find_beats_s(signal, whole)
    beats_s = beats_s[np.interp(beats_s, wave.times_s, dead) == 0]
    if len(beats_s) < 2:
        return Reference(signal, stored, flat=flat)
    usual_s = _usual_interval_s(beats_s)
    return Reference(signal, stored, beats_s, _likeness(whole, beats_s, usual_s), usual_s, flat)


def _points_down(ecg: np.ndarray, rate_hz: float) -> bool:
    """By a vote of two-second pieces, so that one artefact cannot decide."""
    size = round(2 * rate_hz)
    pieces = ecg[: len(ecg) // size * size].reshape(-1, size)
    return bool(np.sign(pieces.max(axis=1) + pieces.min(axis=1)).sum() < 0)


def _around(values: np.ndarray, reach: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, reach, "reflect"), 2 * reach + 1)


def _find_beats_s(signal: Signal, cleaned: Wave) -> np.ndarray:
    from scipy.interpolate import CubicSpline

    rate_hz = _HANDLING[signal].search_hz
    step = max(1, int(cleaned.rate_hz / rate_hz))
    times_s = np.arange(cleaned.start_s, cleaned.times_s[-1], 1 / rate_hz)
    fine = CubicSpline(cleaned.times_s[::step], cleaned.samples[::step])(times_s)
    peaks = _detect(signal, fine, rate_hz)
    peaks = peaks[(peaks > 0) & (peaks < len(fine) - 1)]
    if signal in _LEAST_RISE and len(peaks):
        rise = fine[peaks] - np.minimum.reduceat(fine, np.append(0, peaks))[:-1]
        peaks = peaks[rise >= _LEAST_RISE[signal] * np.quantile(_around(rise, 4), 0.75, axis=1)]
    return times_s[peaks] + vertex_offset(fine[peaks - 1], fine[peaks], fine[peaks + 1]) / rate_hz


def _detect(signal: Signal, cleaned: np.ndarray, rate_hz: int) -> np.ndarray:
    import neurokit2 as nk

    # On a signal without beats the detectors average, and then index, an empty array.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        try:
            if signal == "ecg":
                peaks = nk.ecg_findpeaks(cleaned, rate_hz, mindelay=0.25)["ECG_R_Peaks"]
            elif signal == "pulse":
                peaks = nk.ppg_findpeaks(cleaned, rate_hz, mindelay=0.25)["PPG_Peaks"]
            else:
                peaks = nk.signal_findpeaks(cleaned)["Peaks"]
        except IndexError:
            peaks = []
    return np.asarray(peaks, dtype=int)


def _usual_interval_s(beats_s: np.ndarray) -> np.ndarray:
    """A running median over pairs of intervals, in which a premature beat and its pause cancel."""
    means_s = np.gradient(beats_s)
    return np.median(_around(means_s, 7), axis=1)


def _likeness(cleaned: Wave, beats_s: np.ndarray, usual_s: np.ndarray) -> np.ndarray:
    """Each beat's correlation with the next or the next but one, whichever is higher.

    Ectopic beats have their own shape, and may alternate with normal ones.
    """
    times_s = beats_s[:, None] + usual_s[:, None] * np.linspace(-0.5, 0.5, 96)
    shapes = np.interp(times_s, cleaned.times_s, cleaned.samples)
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes = ratio(shapes, np.linalg.norm(shapes, axis=1, keepdims=True), 0.0)
    padded = np.pad(shapes, ((2, 2), (0, 0)))
    others = (padded[2 + shift :][: len(shapes)] for shift in (-2, -1, 1, 2))
    return np.max([(shapes * other).sum(axis=1) for other in others], axis=0)
