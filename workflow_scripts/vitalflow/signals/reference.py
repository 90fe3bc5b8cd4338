"""Reference rates behind a quality gate. Scoring imports this, so it needs NumPy alone."""

from dataclasses import dataclass

import numpy as np

from vitalflow.names import BAND_BPM, Signal
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import ratio, sample_spans, span_sums, tile

NOT_COVERED = "the reference does not cover the window"
FLAT = "flat"
MISSING = "missing"
NOISE = "noise"
MISSED_BEATS = "missed beats"
OUT_OF_RANGE = "out of range"

# Each value of a periodicity track is the mean rate over this long.
TRACK_WINDOW_S = 10.0

_BAND_BPM: dict[Signal, tuple[float, float]] = {
    "pulse": BAND_BPM["hr"],
    "ecg": BAND_BPM["hr"],
    "device_hr": BAND_BPM["hr"],
    "breath": BAND_BPM["rr"],
    "device_rr": BAND_BPM["rr"],
}
# A rate at the edge of the band wanders a little beyond it.
_BAND_MARGIN = 1.1
_LEAST_COVER = 0.8
# The least mean likeness of a window's beats to their neighbours.
LEAST_LIKENESS: dict[Signal, float] = {"ecg": 0.7, "pulse": 0.85, "breath": 0.77}
# An interval this many times the usual one hides a beat. The pause after a premature beat stays
# below it. Breathing is far less regular than a heart.
_LONGEST_INTERVAL: dict[Signal, float] = {"ecg": 1.7, "pulse": 1.7, "breath": 3.0}
# Two intervals that together last under this many usual ones have a false beat between them.
_SHORTEST_PAIR: dict[Signal, float] = {"ecg": 1.25, "pulse": 1.25, "breath": 0.7}


@dataclass(frozen=True)
class Reference:
    """A contact signal, as `beats.analyse` leaves it."""

    signal: Signal
    # Cleaned, and NaN where the sensor gave nothing or a constant.
    wave: Wave
    # The times of beats or breaths, where they can be found.
    beats_s: np.ndarray | None = None
    # For each beat: the correlation of its shape with its neighbours', and the usual interval.
    likeness: np.ndarray | None = None
    usual_interval_s: np.ndarray | None = None
    # For each sample of `wave`: whether it is NaN because the sensor gave a constant.
    flat: np.ndarray | None = None
    # Where beats cannot be found: the rate in bpm by periodicity, NaN where that is unclear.
    track: Wave | None = None


def reference_rates(
    reference: Reference, start_s: np.ndarray, end_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each window's mean rate per minute or NaN, and why it is excluded or else ""."""
    start_s, end_s = np.asarray(start_s, dtype=float), np.asarray(end_s, dtype=float)
    wave = reference.wave
    from_s, to_s = np.clip([start_s, end_s], wave.start_s, wave.end_s)
    first, stop = sample_spans(wave, from_s, to_s)
    low_bpm, high_bpm = np.multiply(_BAND_BPM[reference.signal], (1 / _BAND_MARGIN, _BAND_MARGIN))
    missing = span_sums(~np.isfinite(wave.samples), first, stop)

    # The first fault that holds is the reason.
    faults = {NOT_COVERED: (to_s - from_s < _LEAST_COVER * (end_s - start_s)) | (stop == first)}
    if reference.signal in ("device_hr", "device_rr"):
        valid = (wave.samples >= low_bpm) & (wave.samples <= high_bpm)
        count = span_sums(valid, first, stop)
        bpm = ratio(span_sums(np.where(valid, wave.samples, 0), first, stop), count)
        bpm[count < (stop - first) / 2] = np.nan
        faults[MISSING] = missing > (stop - first) / 2
    else:
        if reference.flat is not None:
            faults[FLAT] = span_sums(reference.flat, first, stop) > 0
        faults[MISSING] = missing > 0
        if reference.track is not None:
            bpm = _tracked_bpm(reference.track, from_s, to_s)
            faults[NOISE] = np.isnan(bpm)
        else:
            bpm, faults[NOISE], faults[MISSED_BEATS] = _counted_bpm(reference, from_s, to_s)
    faults[OUT_OF_RANGE] = ~((bpm >= low_bpm) & (bpm <= high_bpm))
    reasons = np.select(list(faults.values()), list(faults), "")
    return np.where(reasons == "", bpm, np.nan), reasons


def label_wave(reference: Reference, times_s: np.ndarray) -> np.ndarray:
    """The cleaned wave at these times. NaN where it is flat, missing or does not reach."""
    wave = reference.wave
    if not len(wave.samples):
        return np.full(np.shape(times_s), np.nan)
    inside = (times_s >= wave.start_s - 1e-9) & (times_s < wave.end_s - 1e-9)
    return np.where(inside, np.interp(times_s, wave.times_s, wave.samples), np.nan)


def _tracked_bpm(track: Wave, start_s: np.ndarray, end_s: np.ndarray) -> np.ndarray:
    owner, tile_start_s, tile_end_s = tile(start_s, end_s, TRACK_WINDOW_S)
    bpm = np.interp((tile_start_s + tile_end_s) / 2, track.times_s, track.samples)
    known = np.bincount(owner, np.isfinite(bpm))
    means = ratio(np.bincount(owner, np.nan_to_num(bpm)), known)
    return np.where(known >= _LEAST_COVER * np.bincount(owner), means, np.nan)


def _counted_bpm(
    reference: Reference, start_s: np.ndarray, end_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """60 over each window's mean interval, whether it is noisy, and whether it misses beats."""
    beats_s, likeness, usual_s = reference.beats_s, reference.likeness, reference.usual_interval_s
    if beats_s is None or likeness is None or usual_s is None or len(beats_s) < 2:
        everywhere = np.ones(len(start_s), dtype=bool)
        return np.full(len(start_s), np.nan), everywhere, everywhere
    first, stop = np.searchsorted(beats_s, [start_s, end_s])
    count = stop - first
    first = np.minimum(first, len(beats_s) - 1)
    last = np.maximum(first, stop - 1)
    bpm = ratio(60.0 * (last - first), beats_s[last] - beats_s[first])

    intervals_s = np.diff(beats_s)
    pairs_s = np.concatenate([[np.inf], beats_s[2:] - beats_s[:-2], [np.inf]])
    # An ectopic beat is misshapen too, but it takes the place of a normal one.
    shortest = _SHORTEST_PAIR[reference.signal] * np.where(likeness < 0.5, 1.3, 1)
    false = pairs_s < shortest * usual_s
    noisy = span_sums(likeness, first, last + 1) < LEAST_LIKENESS[reference.signal] * count
    noisy |= span_sums(false, first, last + 1) > 0

    longest_s = _LONGEST_INTERVAL[reference.signal] * usual_s
    missed = (count < 2) | (span_sums(intervals_s > longest_s[:-1], first, last) > 0)
    # Detectors lose the very first and last beat, which leaves the mean interval unharmed.
    missed |= beats_s[first] - start_s > longest_s[first] + usual_s[first]
    missed |= end_s - beats_s[last] > longest_s[last] + usual_s[last]
    return bpm, noisy, missed
