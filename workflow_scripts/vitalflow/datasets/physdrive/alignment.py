"""Finds where a video starts in the recorder's CSV, from the per-frame copies of its signals."""

import numpy as np

from vitalflow.errors import BadData
from vitalflow.limits import MAX_VIDEO_S, check_duration
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

_GRID_HZ = 250.0
# The copies were filtered, so both sides lose their drift, by a moving mean of this length.
_BASELINE_S: dict[Signal, float] = {"ecg": 0.4, "breath": 8.0}
# Any two stretches of steady breathing are somewhat alike, so breathing must match more closely.
_MIN_CORRELATION: dict[Signal, float] = {"ecg": 0.5, "breath": 0.9}
# One or two breaths match almost anywhere.
_LEAST_BREATHING_S = 12.0
_MAINS_PERIOD_S = 0.02
_BREATH_WEIGHT = 0.2
# Among equally good matches, as for a perfectly regular signal, the smallest shift wins.
_PENALTY_PER_S = 1e-3


def lead_s(recorded: dict[Signal, Wave], copies: dict[Signal, Wave]) -> float:
    """How long before the copies' zero the recorder's clock starts. Zero if there are no copies."""
    shared = [signal for signal in _BASELINE_S if signal in recorded and signal in copies]
    if not shared:
        return 0.0
    if shared == ["breath"] and copies["breath"].end_s < _LEAST_BREATHING_S:
        raise BadData(f"under {_LEAST_BREATHING_S:.0f} s of breathing alone cannot align it")
    # The search grid is sized by time, however few samples there are.
    longest_s = max(waves[signal].end_s for waves in (recorded, copies) for signal in shared)
    check_duration("it, or a label to align it with,", longest_s, MAX_VIDEO_S)
    recorded_count = round(max(recorded[signal].end_s for signal in shared) * _GRID_HZ) + 1
    copy_count = round(max(copies[signal].end_s for signal in shared) * _GRID_HZ) + 1
    leads_s = np.arange(1 - copy_count, recorded_count) / _GRID_HZ
    correlations = {
        signal: _correlation(
            _dense(recorded[signal], _BASELINE_S[signal], recorded_count),
            _sparse(copies[signal], _BASELINE_S[signal], copy_count),
        )
        for signal in shared
    }
    if "ecg" in correlations:
        # Cleaning an ECG may turn it upright.
        correlations["ecg"] = np.abs(correlations["ecg"])
    # Beats place the shift exactly. Breathing breaks ties between beats, or stands in for them.
    prior = _BREATH_WEIGHT * correlations.get("breath", 0) - _PENALTY_PER_S * np.abs(leads_s)
    for signal, correlation in correlations.items():
        best = np.argmax(correlation + prior)
        if correlation[best] >= _MIN_CORRELATION[signal]:
            return float(leads_s[best])
    reached = ", ".join(f"{signal} {values.max():.2f}" for signal, values in correlations.items())
    raise BadData(f"it matches the per-frame labels at no shift (best correlation: {reached})")


def _dense(wave: Wave, baseline_s: float, count: int) -> np.ndarray:
    samples = _moving_mean(wave, _MAINS_PERIOD_S) - _moving_mean(wave, baseline_s)
    return np.interp(np.arange(count) / _GRID_HZ, wave.times_s, samples, np.nan, np.nan)


def _sparse(wave: Wave, baseline_s: float, count: int) -> np.ndarray:
    """Samples at their own instants only: an ECG at 30 Hz is aliased and cannot be interpolated."""
    grid = np.full(count, np.nan)
    places = np.round(wave.times_s * _GRID_HZ).astype(int).clip(0, count - 1)
    grid[places] = wave.samples - _moving_mean(wave, baseline_s)
    return grid


def _moving_mean(wave: Wave, span_s: float) -> np.ndarray:
    known = np.isfinite(wave.samples)
    half = int(span_s * wave.rate_hz / 2)
    sums, counts = (
        np.cumsum(np.pad(values, (half + 1, half)))
        for values in (np.where(known, wave.samples, 0), known.astype(float))
    )
    width = 2 * half + 1
    means = (sums[width:] - sums[:-width]) / np.maximum(counts[width:] - counts[:-width], 1)
    return np.where(known, means, np.nan)


def _correlation(long: np.ndarray, short: np.ndarray) -> np.ndarray:
    """At every shift, over the samples that both have. Zero where they overlap too little."""
    count = len(long) + len(short) - 1
    size = 1 << count.bit_length()

    def spectra(values: np.ndarray) -> np.ndarray:
        filled = np.nan_to_num(values)
        return np.fft.rfft([np.isfinite(values), filled, filled**2], size)

    first, second = spectra(long), spectra(short[::-1])
    overlap, product, long_energy, short_energy = np.fft.irfft(
        first[[0, 1, 2, 0]] * second[[0, 1, 0, 2]], size
    )[:, :count]
    energy = long_energy * short_energy
    usable = (overlap >= overlap.max() / 2) & (energy > 1e-9 * energy.max()) & (energy > 0)
    return np.where(usable, product / np.sqrt(np.where(usable, energy, 1)), 0)
