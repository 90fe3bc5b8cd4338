"""POS (Wang et al., 2017): projection onto the plane orthogonal to the skin's tone."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitalflow.methods.classical.traces import colour_pulse
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import band_pass, detrend
from vitalflow.signals.series import Prediction
from vitalflow.signals.spans import ratio

_PLANE = np.array([[0.0, 1.0, -1.0], [-2.0, 1.0, 1.0]])
_WINDOWS_AT_ONCE = 1024


def pos(traces: np.ndarray, rate_hz: float, window_s: float = 1.6) -> np.ndarray:
    length = math.ceil(window_s * rate_hz)
    pulse = np.zeros(len(traces))
    if len(traces) <= length:
        return pulse
    # As in rPPG-Toolbox, the last possible window is left out.
    windows = sliding_window_view(np.ascontiguousarray(traces[:-1].T), length, axis=1)
    for start in range(0, windows.shape[1], _WINDOWS_AT_ONCE):
        block = windows[:, start : start + _WINDOWS_AT_ONCE]
        mean = block.mean(axis=2, keepdims=True)
        first, second = np.tensordot(_PLANE, (block - mean) * ratio(np.ones(1), mean, 0.0), axes=1)
        balance = np.sqrt(ratio(np.vecdot(first, first), np.vecdot(second, second), 0.0))
        for offset, column in enumerate((first + balance[:, None] * second).T, start):
            pulse[offset : offset + len(column)] += column
    return band_pass(detrend(pulse), rate_hz, 0.75, 3.0, order=1)


def estimate(recording: Prepared, window_s: float) -> Prediction:
    return colour_pulse(recording, lambda traces: pos(traces, recording.rate_hz, window_s))
