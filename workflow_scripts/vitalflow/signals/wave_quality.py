"""How closely a predicted wave follows its label, by rPPG-Toolbox's two measures.

Both take unfiltered samples along axis 0, of one window or of several side by side, and give NaN
where a wave is flat or empty.
"""

import numpy as np

from vitalflow.names import Task
from vitalflow.signals.spans import ratio
from vitalflow.signals.toolbox import toolbox_filter, toolbox_spectrum

_SIGNAL_WIDTH_HZ = 0.1


def snr_db(
    predicted: np.ndarray, rate_hz: float, reference_bpm: float | np.ndarray, task: Task = "hr"
) -> np.ndarray:
    """The power at the reference rate and at twice it, against the rest of the band."""
    if not len(predicted):
        return np.full(predicted.shape[1:], np.nan)
    hz, power, in_band = toolbox_spectrum(toolbox_filter(predicted, rate_hz, task), rate_hz, task)
    bpm = np.asarray(reference_bpm)[..., None]
    at_rate = np.minimum(np.abs(hz - bpm / 60), np.abs(hz - bpm / 30)) <= _SIGNAL_WIDTH_HZ
    signal, noise = ((power.T * part).sum(-1) for part in (at_rate, in_band & ~at_rate))
    return 10 * np.log10(ratio(signal, np.where(signal > 0, noise, 0)))


def macc(predicted: np.ndarray, label: np.ndarray, rate_hz: float, task: Task = "hr") -> np.ndarray:
    """The largest absolute correlation over circular shifts, so blind to delay and polarity."""
    if len(predicted) < 3:
        return np.full(predicted.shape[1:], np.nan)
    waves = np.stack([toolbox_filter(wave, rate_hz, task).T for wave in (predicted, label)])
    waves -= waves.mean(axis=-1, keepdims=True)
    first, second = np.fft.rfft(waves)
    products = np.fft.irfft(first * second.conj(), len(predicted))
    # The toolbox leaves out the last shift.
    return ratio(np.abs(products[..., :-1]).max(-1), np.linalg.norm(waves, axis=-1).prod(0))
