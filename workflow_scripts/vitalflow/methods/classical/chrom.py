"""CHROM (de Haan and Jeanne, 2013): two chrominance signals, balanced so that motion cancels."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitalflow.methods.classical.traces import colour_pulse
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import band_pass
from vitalflow.signals.series import Prediction
from vitalflow.signals.spans import ratio

_CHROMINANCE = np.array([[3.0, -2.0, 0.0], [1.5, 1.0, -1.5]])


def chrom(traces: np.ndarray, rate_hz: float, window_s: float = 1.6) -> np.ndarray:
    """The pulse, up to the end of the last whole window."""
    hop = math.ceil(window_s * rate_hz / 2)
    if len(traces) < 2 * hop:
        return np.zeros(0)
    windows = sliding_window_view(traces, 2 * hop, axis=0)[::hop].transpose(1, 2, 0)
    relative = ratio(windows, windows.mean(axis=1, keepdims=True), 1.0) - 1
    x, y = (
        band_pass(chrominance, rate_hz, 0.7, 2.5, order=3)
        for chrominance in np.tensordot(_CHROMINANCE, relative, axes=1)
    )
    pieces = (x - ratio(x.std(axis=0), y.std(axis=0), 0.0) * y).T * np.hanning(2 * hop)
    pulse = np.zeros((len(pieces) + 1, hop))
    pulse[:-1] += pieces[:, :hop]
    pulse[1:] += pieces[:, hop:]
    return pulse.ravel()


def estimate(recording: Prepared, window_s: float) -> Prediction:
    return colour_pulse(recording, lambda traces: chrom(traces, recording.rate_hz, window_s))
