"""LGI (Pilz et al., 2018): what is left once the dominant colour direction is removed."""

import numpy as np

from vitalflow.methods.classical.traces import colour_pulse, without_direction
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction


def lgi(traces: np.ndarray) -> np.ndarray:
    _, directions = np.linalg.eigh(traces.T @ traces)
    return without_direction(traces, directions[:, -1])


def estimate(recording: Prepared) -> Prediction:
    return colour_pulse(recording, lgi)
