"""Rates from predicted waves. Every scoring job imports this, so it needs NumPy alone."""

import numpy as np

from vitalflow.names import BAND_BPM, TASK_OF_OUTPUT, Output, Task
from vitalflow.signals.ecg_rhythm import ecg_views, read_ecg
from vitalflow.signals.filters import fill_gaps, fourier_band_pass
from vitalflow.signals.periodicity import Rhythm, clarity, mean_rate_hz
from vitalflow.signals.series import Rates, Wave
from vitalflow.signals.spans import batches, ratio, sample_spans, span_sums, tile, without_holes

RHYTHMS: dict[Task, Rhythm] = {
    "hr": Rhythm(BAND_BPM["hr"][0] / 60, BAND_BPM["hr"][1] / 60, steady_s=10.0, shortest_s=1.5),
    "rr": Rhythm(BAND_BPM["rr"][0] / 60, BAND_BPM["rr"][1] / 60, steady_s=30.0, shortest_s=5.0),
}
# In a long window, a tile this far from the typical one is taken for a misreading.
_OUTLIER_RATIO = 1.4


def read_rates(wave: Wave, output: Output, start_s: np.ndarray, end_s: np.ndarray) -> Rates:
    """The wave's mean rate in each window, however unsure.

    A window that is flat, mostly missing or too short to hold a cycle gives NaN, with a
    confidence of 0.
    """
    start_s, end_s = np.asarray(start_s, dtype=float), np.asarray(end_s, dtype=float)
    task = TASK_OF_OUTPUT[output]
    rhythm = RHYTHMS[task]
    bpm, confidence = np.full(len(start_s), np.nan), np.zeros(len(start_s))
    wanted = np.flatnonzero(_readable(wave, start_s, end_s, rhythm))
    if len(wanted):
        inside_s = np.clip([start_s[wanted], end_s[wanted]], wave.start_s, wave.end_s)
        owner, tile_start_s, tile_end_s = tile(inside_s[0], inside_s[1], 2 * rhythm.steady_s)
        if output == "ecg_wave":
            tile_hz, tile_confidence = _read_ecg(wave, tile_start_s, tile_end_s)
        else:
            tile_hz, tile_confidence = _read_smooth(wave, rhythm, tile_start_s, tile_end_s)
        # A tile without a signal of its own holds only what the filters spread into it.
        tile_confidence *= _readable(wave, tile_start_s, tile_end_s, rhythm)
        mean_hz, confidence[wanted] = _join_tiles(owner, tile_hz, tile_confidence)
        bpm[wanted] = np.clip(60 * mean_hz, *BAND_BPM[task])
    return Rates(start_s, end_s, bpm, confidence)


def average_rates(rates: Rates, start_s: np.ndarray, end_s: np.ndarray) -> Rates:
    """Each window's mean of the answered spans, weighted by overlap. NaN where there is none."""
    start_s, end_s = np.asarray(start_s, dtype=float), np.asarray(end_s, dtype=float)
    answered = np.isfinite(rates.bpm)
    if not answered.any():
        return Rates(start_s, end_s, np.full(len(start_s), np.nan))
    edges_s = np.concatenate([rates.start_s[answered], rates.end_s[answered]]).astype(float)
    order = np.argsort(edges_s)
    edges_s = edges_s[order]

    def integral(values: np.ndarray) -> np.ndarray:
        levels = np.cumsum(np.concatenate([values, -values])[order], dtype=float)
        totals = np.concatenate([[0], np.cumsum(levels[:-1] * np.diff(edges_s))])
        return np.interp(end_s, edges_s, totals) - np.interp(start_s, edges_s, totals)

    overlap_s = integral(np.ones(answered.sum()))
    # Spans that only touch a window overlap it by a rounding error.
    overlap_s[overlap_s < 1e-4] = 0
    bpm = ratio(integral(rates.bpm[answered]), overlap_s)
    if rates.confidence is None:
        return Rates(start_s, end_s, bpm)
    confidence = ratio(integral(np.nan_to_num(rates.confidence[answered])), overlap_s, 0.0)
    return Rates(start_s, end_s, bpm, np.clip(confidence, 0, 1))


def _readable(wave: Wave, start_s: np.ndarray, end_s: np.ndarray, rhythm: Rhythm) -> np.ndarray:
    if wave.rate_hz <= 4 * rhythm.low_hz:
        return np.zeros(len(start_s), dtype=bool)
    known = np.isfinite(wave.samples)
    values = wave.samples[known].astype(float)
    first, stop = sample_spans(wave, start_s, end_s)
    present = span_sums(known, first, stop)
    # Bends among the window's own known samples. Of a straight line, the filters would leave
    # only rounding error, which can look periodic.
    before = span_sums(known, np.zeros_like(first), first).astype(int)
    bent = np.append(np.abs(np.diff(values, 2)) > 1e-12 * np.abs(values).max(initial=0), [0, 0])
    bends = span_sums(bent, before, before + np.maximum(present.astype(int) - 2, 0))
    needed_s = np.maximum((end_s - start_s) / 2, rhythm.shortest_s)
    return (present / wave.rate_hz >= needed_s - 1e-9) & (bends > 0)


def _read_ecg(ecg: Wave, start_s: np.ndarray, end_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    views = ecg_views(ecg)
    hz, confidence = np.zeros((2, len(start_s)))
    for chosen, samples in batches(*sample_spans(views, start_s, end_s)):
        hz[chosen], confidence[chosen] = read_ecg(views.samples[samples], views.rate_hz)
    return hz, confidence


def _read_smooth(
    wave: Wave, rhythm: Rhythm, start_s: np.ndarray, end_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    step = max(1, int(wave.rate_hz / (4 * rhythm.high_hz)))
    band_hz = 0.6 * rhythm.low_hz, 1.5 * rhythm.high_hz
    level = fourier_band_pass(fill_gaps(wave.samples), wave.rate_hz, *band_hz)
    slow = without_holes(Wave(level[::step], wave.rate_hz / step, wave.start_s), wave)
    first, stop = sample_spans(slow, start_s, end_s)
    hz, own, lasting = np.zeros((3, len(start_s)))
    for chosen, samples in batches(first, stop):
        hz[chosen] = mean_rate_hz(slow.samples[samples], slow.rate_hz, rhythm)
        own[chosen] = clarity(slow.samples[samples], slow.rate_hz, rhythm, hz[chosen])

    # Noise can look periodic for one window, but a weak pulse goes on before and after it.
    # So the surroundings decide, within limits that the window's own clarity sets.
    length = min(round(3 * rhythm.steady_s * slow.rate_hz), len(slow.samples))
    first = np.clip((first + stop - length) // 2, 0, len(slow.samples) - length)
    for chosen, samples in batches(first, first + length):
        lasting[chosen] = clarity(slow.samples[samples], slow.rate_hz, rhythm, hz[chosen])
    return hz, np.clip(lasting, 0.7 * own, 1.6 * own)


def _join_tiles(
    owner: np.ndarray, hz: np.ndarray, confidence: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each window's mean rate and confidence, over tiles near its confidence-weighted median."""
    order = np.lexsort((hz, owner))
    weights = confidence[order] ** 2 + 1e-9
    weights /= np.bincount(owner, weights)[owner]
    # Each window's weights sum to 1, so its median is where the running sum passes a half.
    middle = np.searchsorted(np.cumsum(weights), np.arange(owner[-1] + 1) + 0.5)
    typical_hz = hz[order][middle][owner]
    agrees = (hz <= typical_hz * _OUTLIER_RATIO) & (hz >= typical_hz / _OUTLIER_RATIO)
    # All clear tiles count alike, or the mean would lean to the cleanest stretch.
    votes = agrees * (np.minimum(confidence, 0.5) ** 2 + 1e-9)
    mean_hz = np.bincount(owner, votes * hz) / np.bincount(owner, votes)
    return mean_hz, np.bincount(owner, agrees * confidence) / np.bincount(owner)
