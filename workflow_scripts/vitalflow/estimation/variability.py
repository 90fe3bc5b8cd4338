"""Heart-rate variability from the skin's green level, where beats can be timed well enough.

Noise in the timing of beats looks like variability, and a pulse whose rate is plain is usually
still too noisy. The colour methods remove light changes but add noise, so they are not used.
"""

import numpy as np

from vitalflow.estimation.results import Variability, Window
from vitalflow.methods.classical.green import green
from vitalflow.methods.classical.traces import seen_traces
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import fill_gaps, fourier_band_pass
from vitalflow.signals.hrv import band_powers
from vitalflow.signals.periodicity import vertex_offset
from vitalflow.signals.spans import ratio, runs

_SHORTEST_S, _SHORTEST_FOR_SPECTRUM_S = 60.0, 120.0
# Noise over slope. With more, RMSSD comes out over 10 ms too high.
_MOST_JITTER_S = 0.006
# These four are in beats, or in multiples of the rate.
_BAND = (0.6, 2.5)
_CLOSEST_BEATS = 0.65
_UPSTROKE = np.linspace(-0.3, 0.3, 25)
_UNSETTLED_BEATS = 1.0
# An interval this far from the window's usual one holds a missed, false or premature beat.
_ODD_SHARE = 0.3


def variability(recording: Prepared, windows: list[Window]) -> Variability | None:
    """Over the longest run of windows that are answered and clean, if it lasts a minute."""
    answered = [window.hr_bpm for window in windows if window.hr_bpm]
    if "traces" not in recording or not answered or windows[-1].end_s < _SHORTEST_S:
        return None
    blood = -green(seen_traces(recording))
    beats_s, jitters_s = _beats(blood, recording.rate_hz, float(np.median(answered)) / 60)
    first, stop = runs(np.array([_is_clean(window, beats_s, jitters_s) for window in windows]))
    if not len(first):
        return None
    longest = (stop - first).argmax()
    start_s, end_s = windows[first[longest]].start_s, windows[stop[longest] - 1].end_s
    if end_s - start_s < _SHORTEST_S:
        return None
    beats_s = beats_s[(beats_s >= start_s) & (beats_s < end_s)]
    intervals_ms, lf_hf = 1000 * np.diff(beats_s), None
    if end_s - start_s >= _SHORTEST_FOR_SPECTRUM_S:
        low, high = band_powers(beats_s[1:], np.diff(beats_s))
        lf_hf = round(low / high, 2) if high else None
    sdnn_ms, rmssd_ms = intervals_ms.std(ddof=1), np.sqrt(np.mean(np.diff(intervals_ms) ** 2))
    return Variability(start_s, end_s, round(float(sdnn_ms), 1), round(float(rmssd_ms), 1), lf_hf)


def _beats(blood: np.ndarray, rate_hz: float, beat_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """The time of each steepest rise, and how far noise may have moved it."""
    from scipy.interpolate import CubicSpline
    from scipy.signal import find_peaks

    wave = fourier_band_pass(fill_gaps(blood), rate_hz, *(beat_hz * edge for edge in _BAND))
    slope, beat_frames = np.gradient(wave), rate_hz / beat_hz
    peaks, _ = find_peaks(slope, distance=_CLOSEST_BEATS * beat_frames)
    peaks = peaks[np.minimum(peaks, len(wave) - peaks) > _UNSETTLED_BEATS * beat_frames]
    peaks = peaks[np.isfinite(blood[peaks[:, None] + [-1, 0, 1]]).all(axis=1)]
    if not len(peaks):
        return np.zeros(0), np.zeros(0)
    beats_s = (peaks + vertex_offset(slope[peaks - 1], slope[peaks], slope[peaks + 1])) / rate_hz

    offsets_s = _UPSTROKE / beat_hz
    shapes = CubicSpline(np.arange(len(wave)) / rate_hz, wave)(beats_s[:, None] + offsets_s)
    shapes -= shapes.mean(axis=1, keepdims=True)
    usual = np.median(shapes, axis=0)
    fitted = np.outer(shapes @ usual / (usual @ usual), usual)
    steepness = np.std(np.gradient(fitted, offsets_s, axis=1), axis=1)
    return beats_s, ratio((shapes - fitted).std(axis=1), steepness, np.inf)


def _is_clean(window: Window, beats_s: np.ndarray, jitters_s: np.ndarray) -> bool:
    first, stop = np.searchsorted(beats_s, (window.start_s, window.end_s))
    if not window.hr_bpm or stop - first < 3:
        return False
    intervals_in_beats = np.diff(beats_s[max(first - 1, 0) : stop]) * window.hr_bpm / 60
    regular = (np.abs(intervals_in_beats - 1) < _ODD_SHARE).all()
    return bool(regular and np.sqrt(np.mean(jitters_s[first:stop] ** 2)) <= _MOST_JITTER_S)
