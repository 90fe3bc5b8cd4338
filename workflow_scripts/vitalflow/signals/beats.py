"""Clean a contact signal and find its beats or breaths."""

from dataclasses import dataclass

import numpy as np

from vitalflow.names import Signal
from vitalflow.signals.ecg_track import track_rate
from vitalflow.signals.filters import fill_gaps, fourier_band_pass
from vitalflow.signals.peaks import find_beats_s, likeness_of, usual_interval_s
from vitalflow.signals.reference import LEAST_LIKENESS, Reference
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import long_runs


@dataclass(frozen=True)
class _Handling:
    band_hz: tuple[float, float]
    # The stored wave is thinned to no less than this.
    stored_hz: float
    # A constant for this long is a dead sensor, and a hole this long could hide a beat.
    flat_s: float
    hole_s: float
    # Anything shorter or slower holds no rate.
    shortest_s: float
    slowest_hz: float


_HANDLING: dict[Signal, _Handling] = {
    "ecg": _Handling((0.5, 35), 100, flat_s=1.5, hole_s=0.15, shortest_s=3, slowest_hz=15),
    "pulse": _Handling((0.45, 8), 30, flat_s=0.7, hole_s=0.15, shortest_s=3, slowest_hz=7),
    "breath": _Handling((0.06, 1), 20, flat_s=5, hole_s=0.7, shortest_s=5, slowest_hz=1.5),
}
# Below this, a QRS complex can fall between two samples.
_SLOWEST_R_PEAKS_HZ = 80.0


def analyse(signal: Signal, wave: Wave) -> Reference:
    """What the gate and the labels need of one signal. A useless one is left to the gate."""
    if signal not in _HANDLING:
        return Reference(signal, wave)
    handling, rate_hz, start_s = _HANDLING[signal], wave.rate_hz, wave.start_s
    if wave.end_s - start_s < handling.shortest_s or rate_hz < handling.slowest_hz:
        return Reference(signal, Wave(np.full(len(wave.samples), np.nan), rate_hz, start_s))

    raw, known = fill_gaps(wave.samples), np.isfinite(wave.samples)
    # A constant, or the straight line with which someone has filled a hole.
    straight = np.abs(np.diff(raw, 2)) <= 1e-10 * np.abs(raw).max()
    flat = long_runs((np.convolve(straight, np.ones(3)) > 0) & known, handling.flat_s * rate_hz)
    dead = flat | long_runs(~known, handling.hole_s * rate_hz)
    # A dead sensor often rests far from the signal's level, and the step would ring.
    live = np.where(dead, np.nan, raw)
    cleaned = fourier_band_pass(fill_gaps(live), rate_hz, *handling.band_hz)
    if signal == "ecg" and _points_down(cleaned, rate_hz):
        cleaned = -cleaned

    step = max(1, int(rate_hz / handling.stored_hz))
    kept = np.where(dead, np.nan, cleaned)[::step].astype(np.float32)
    stored, flat = Wave(kept, rate_hz / step, start_s), flat[::step]
    if dead.all():
        return Reference(signal, stored, flat=flat)

    if signal != "ecg" or rate_hz >= _SLOWEST_R_PEAKS_HZ:
        whole = Wave(cleaned, rate_hz, start_s)
        beats_s = find_beats_s(signal, whole)
        beats_s = beats_s[np.interp(beats_s, wave.times_s, dead) == 0]
        if len(beats_s) >= 2:
            usual_s = usual_interval_s(beats_s)
            likeness = likeness_of(signal, whole, beats_s, usual_s)
            if signal != "ecg" or np.quantile(likeness, 0.75) >= LEAST_LIKENESS["ecg"]:
                return Reference(signal, stored, beats_s, likeness, usual_s, flat)
    track = track_rate(Wave(live, rate_hz, start_s)) if signal == "ecg" else None
    return Reference(signal, stored, flat=flat, track=track)


def _points_down(ecg: np.ndarray, rate_hz: float) -> bool:
    """By a vote of two-second pieces, so that one artefact cannot decide."""
    size = round(2 * rate_hz)
    pieces = ecg[: len(ecg) // size * size].reshape(-1, size)
    return bool(np.sign(pieces.max(axis=1) + pieces.min(axis=1)).sum() < 0)
