"""How closely a predicted wave follows its label, by rPPG-Toolbox's two measures.

Both take one window of unfiltered samples, and give NaN where a wave is flat or empty.
"""

import numpy as np

from vitalflow.names import Task
from vitalflow.signals.toolbox import toolbox_filter, toolbox_spectrum

_SIGNAL_WIDTH_HZ = 0.1


def snr_db(predicted: np.ndarray, rate_hz: float, reference_bpm: float, task: Task = "hr") -> float:
    """The power at the reference rate and at twice it, against the rest of the band."""
    if not len(predicted):
        return np.nan
    hz, power, in_band = toolbox_spectrum(toolbox_filter(predicted, rate_hz, task), rate_hz, task)
    distance_hz = np.minimum(np.abs(hz - reference_bpm / 60), np.abs(hz - reference_bpm / 30))
    at_rate = distance_hz <= _SIGNAL_WIDTH_HZ
    signal, noise = power[at_rate].sum(), power[in_band & ~at_rate].sum()
    return float(10 * np.log10(signal / noise)) if signal > 0 and noise > 0 else np.nan


def macc(predicted: np.ndarray, label: np.ndarray, rate_hz: float, task: Task = "hr") -> float:
    """The largest absolute correlation over circular shifts, so blind to delay and polarity."""
    if len(predicted) < 3:
        return np.nan
    waves = toolbox_filter(np.stack([predicted, label], axis=1), rate_hz, task)
    waves -= waves.mean(axis=0)
    scale = np.linalg.norm(waves, axis=0).prod()
    spectra = np.fft.rfft(waves, axis=0)
    products = np.fft.irfft(spectra[:, 0] * spectra[:, 1].conj(), len(waves))
    # The toolbox leaves out the last shift.
    return float(np.abs(products[:-1]).max() / scale) if scale > 0 else np.nan
