"""rPPG-Toolbox's read-out, for checking numbers that were published with it.

It is kept as it is there: a 10 s window resolves only 3.5 bpm, and the detrend removes most of
slow breathing.
"""

import numpy as np

from vitalflow.names import Task
from vitalflow.signals.filters import band_pass, detrend, fill_gaps
from vitalflow.signals.series import Rates, Wave
from vitalflow.signals.spans import batches, sample_spans

BAND_HZ: dict[Task, tuple[float, float]] = {"hr": (0.6, 3.3), "rr": (0.13, 0.5)}
_FEWEST_SAMPLES = 10


def toolbox_filter(samples: np.ndarray, rate_hz: float, task: Task) -> np.ndarray:
    """Detrend and band-pass one window along axis 0."""
    return band_pass(detrend(fill_gaps(samples)), rate_hz, *BAND_HZ[task], order=1)


def toolbox_spectrum(
    filtered: np.ndarray, rate_hz: float, task: Task
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Frequencies, untapered powers along axis 0, and which frequencies lie in the band."""
    size = 1 << (len(filtered) - 1).bit_length()
    hz = np.fft.rfftfreq(size, 1 / rate_hz)
    low_hz, high_hz = BAND_HZ[task]
    return hz, np.abs(np.fft.rfft(filtered, size, axis=0)) ** 2, (hz >= low_hz) & (hz <= high_hz)


def toolbox_rates(wave: Wave, task: Task, start_s: np.ndarray, end_s: np.ndarray) -> Rates:
    """The largest bin of each window. NaN where it is flat, mostly missing or too short."""
    start_s, end_s = np.asarray(start_s, dtype=float), np.asarray(end_s, dtype=float)
    bpm = np.full(len(start_s), np.nan)
    for chosen, samples in batches(*sample_spans(wave, start_s, end_s)):
        windows = wave.samples[samples.T]
        filtered = toolbox_filter(windows, wave.rate_hz, task)
        hz, power, in_band = toolbox_spectrum(filtered, wave.rate_hz, task)
        if len(windows) >= _FEWEST_SAMPLES and in_band.any():
            present_s = np.isfinite(windows).sum(axis=0) / wave.rate_hz
            readable = (present_s >= (end_s - start_s)[chosen] / 2) & power.any(axis=0)
            bpm[chosen] = np.where(readable, 60 * hz[in_band][power[in_band].argmax(0)], np.nan)
    return Rates(start_s, end_s, bpm)
