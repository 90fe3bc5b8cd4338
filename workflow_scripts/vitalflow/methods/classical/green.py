"""GREEN (Verkruysse et al., 2008): haemoglobin absorbs green light most."""

import numpy as np

from vitalflow.methods.classical.traces import seen_traces
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction, Wave


def green(traces: np.ndarray) -> np.ndarray:
    """The green channel of RGB traces, or the only channel of grey ones."""
    return traces[:, traces.shape[1] // 2]


def estimate(recording: Prepared) -> Prediction:
    return {"pulse_wave": Wave(green(seen_traces(recording)), recording.rate_hz)}
