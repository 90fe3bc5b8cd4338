"""The chance that a rate is right, by logistic regression on the recording's own evidence."""

import numpy as np

from vitalflow.estimation.evidence import Evidence
from vitalflow.names import Task
from vitalflow.signals.series import Rates
from vitalflow.signals.spans import ratio

MIN_CONFIDENCE = 0.85
# A few hundred windows cannot vouch for more.
_SUREST = 0.99

# The weights of `features`, as `python -m benchmarks.estimate_calibration --fit` prints them.
_WEIGHTS: dict[tuple[str, Task], tuple[float, ...]] = {
    ("nir", "hr"): (-2.3, 10.2, 10.9),
    ("nir", "rr"): (-4.6, 32.3),
    ("phase", "hr"): (-3.7, 45.3, 107.0),
    ("phase", "rr"): (-3.0, 204.9),
    ("physdrive", "hr"): (-3.5, 37.5, 97.6),
    ("physdrive", "rr"): (-4.5, 220.8),
    ("rgb", "hr"): (-2.7, 12.9, 25.4),
    ("rgb", "rr"): (-6.3, 31.7),
}
# Evidence speaks for the rates this near to its own.
_REACH_BPM: dict[Task, float] = {"hr": 3.0, "rr": 1.5}
# A heart's rate seldom changes by a greater share from one window to the next.
_DRIFT = 0.1
# A recording's only window is taken to have neighbours that are this much less clear.
_LONE_SUPPORT = 0.6


def confidence(evidence: Evidence, task: Task, bpm: np.ndarray) -> np.ndarray:
    own = evidence.rates[task]
    odds = np.exp(features(own, task) @ _WEIGHTS[evidence.source, task])
    borne_out = np.abs(bpm - own.bpm) <= _REACH_BPM[task]
    if task == "hr":
        borne_out &= ~evidence.flicker
    return np.where(borne_out, np.minimum(odds / (1 + odds), _SUREST), 0.0)


def features(rates: Rates, task: Task) -> np.ndarray:
    """(windows, features). Squares, because faint rhythms are all about as often right by luck."""
    clarity = np.zeros(len(rates.bpm)) if rates.confidence is None else rates.confidence
    columns = [np.ones(len(clarity)), clarity**2]
    # Breathing is read from overlapping spans, whose agreement proves nothing.
    if task == "hr":
        columns.append(_support(rates.bpm, clarity) ** 2)
    return np.stack(columns, axis=1)


def _support(bpm: np.ndarray, clarity: np.ndarray) -> np.ndarray:
    """The mean clarity of the two nearest windows, counting those at another rate as 0."""
    count = len(bpm)
    if count == 1:
        return _LONE_SUPPORT * clarity
    size, own = min(3, count), np.arange(count)[:, None]
    near = np.clip(own - 1, 0, count - size) + np.arange(size)
    agrees = (np.abs(ratio(bpm[own], bpm[near]) - 1) < _DRIFT) & (near != own)
    return (agrees * clarity[near]).sum(axis=1) / (size - 1)
