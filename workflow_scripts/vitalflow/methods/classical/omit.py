"""OMIT (Álvarez Casado and Bordallo López, 2023): its QR step removes the first colour seen."""

import numpy as np

from vitalflow.methods.classical.traces import colour_pulse, without_direction
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction


def omit(traces: np.ndarray) -> np.ndarray:
    return without_direction(traces, traces[0])


def estimate(recording: Prepared) -> Prediction:
    return colour_pulse(recording, omit)
