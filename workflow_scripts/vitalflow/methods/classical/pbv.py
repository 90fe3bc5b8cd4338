"""PBV (de Haan and van Leest, 2014): the mix of channels that matches the pulse's signature."""

import numpy as np

from vitalflow.methods.classical.traces import colour_pulse
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction
from vitalflow.signals.spans import ratio


def pbv(traces: np.ndarray) -> np.ndarray:
    relative = ratio(traces, traces.mean(axis=0), 0.0)
    spread = relative.std(axis=0)
    signature = ratio(spread, np.linalg.norm(spread, axis=0), 0.0)
    # Least squares, since channels that move together make the system singular.
    weights = np.linalg.lstsq(relative.T @ relative, signature)[0]
    return ratio(relative @ weights, signature @ weights, 0.0)


def estimate(recording: Prepared) -> Prediction:
    return colour_pulse(recording, pbv)
