"""The chance that a rate is right, by logistic regression on the recording's own evidence."""

import numpy as np

from vitalflow.estimation.evidence import Evidence
from vitalflow.names import Task
from vitalflow.signals.series import Rates
from vitalflow.signals.spans import ratio

MIN_CONFIDENCE = 0.9
# A few hundred windows cannot vouch for more.
_SUREST, _SUREST_SECOND = 0.99, 0.999

# The weights of `features`, as `python -m benchmarks.estimate_calibration --fit` prints them.
_WEIGHTS: dict[tuple[str, Task], tuple[float, ...]] = {
    ("nir", "hr"): (-2.8, 0.6, 11.6, 5.1, 11.2),
    ("nir", "rr"): (-4.6, 32.3),
    ("phase", "hr"): (-5.0, 39.8, 55.6, 5.5, 6.1),
    ("phase", "rr"): (-3.0, 204.9),
    ("physdrive", "hr"): (-2.5, 0.0, 65.6, 8.1, 11.4),
    ("physdrive", "rr"): (-4.5, 220.8),
    ("rgb", "hr"): (-2.9, 1.1, 15.8, 6.4, 10.9),
    ("rgb", "rr"): (-6.3, 31.7),
}
# Chorus was shaped on simulated faces, so a video's first reading may also convince alone.
_WEIGHTS_ALONE: dict[tuple[str, Task], tuple[float, ...]] = {
    ("nir", "hr"): (-2.3, 10.2, 10.9),
    ("rgb", "hr"): (-2.7, 12.9, 25.4),
}
# Evidence speaks for the rates this near to its own.
_REACH_BPM: dict[Task, float] = {"hr": 3.0, "rr": 1.5}
# A heart's rate seldom changes by a greater share from one window to the next.
_DRIFT = 0.1
# A recording's only window is taken to have neighbours that are this much less clear.
_LONE_SUPPORT = 0.6


def confidence(evidence: Evidence, task: Task, bpm: np.ndarray) -> np.ndarray:
    columns = features(evidence, task, bpm)
    odds = np.exp(columns @ _WEIGHTS[evidence.source, task])
    if alone := _WEIGHTS_ALONE.get((evidence.source, task)):
        odds = np.maximum(odds, np.exp(columns[:, : len(alone)] @ alone))
    return columns[:, 0] * np.minimum(odds / (1 + odds), _SUREST)


def surest_bpm(evidence: Evidence, task: Task) -> np.ndarray:
    """The evidence's own rates: in each window, those of the reading that is likelier right."""
    first, second = evidence.rates[task].bpm, evidence.second.bpm
    if task == "rr":
        return first
    is_surer = confidence(evidence, task, second) > confidence(evidence, task, first)
    return np.where(is_surer, second, first)


def features(evidence: Evidence, task: Task, bpm: np.ndarray) -> np.ndarray:
    """(windows, features), the first being whether any reading is near the rate.

    A reading counts only where it is. Clarity is squared, because faint rhythms are all about as
    often right by luck.
    """
    first, second = evidence.rates[task], evidence.second
    near, clarity = np.abs(bpm - first.bpm) <= _REACH_BPM[task], _stated(first)
    # Breathing is read from overlapping spans, whose agreement proves nothing.
    if task == "rr":
        return np.stack([near, near * clarity**2], axis=1)
    near &= ~evidence.flicker
    also_near = np.abs(bpm - second.bpm) <= _REACH_BPM[task]
    chance = np.clip(_stated(second), 0.5, _SUREST_SECOND)
    log_odds = np.log(chance / (1 - chance)) / np.log(_SUREST_SECOND / (1 - _SUREST_SECOND))
    columns = [near | also_near, near * clarity**2, near * _support(first.bpm, clarity) ** 2]
    return np.stack([*columns, also_near * log_odds, also_near * _support(second.bpm, log_odds)], 1)


def _stated(rates: Rates) -> np.ndarray:
    return np.zeros(len(rates.bpm)) if rates.confidence is None else np.nan_to_num(rates.confidence)


def _support(bpm: np.ndarray, clarity: np.ndarray) -> np.ndarray:
    """The mean clarity of the two nearest windows, counting those at another rate as 0."""
    count = len(bpm)
    if count == 1:
        return _LONE_SUPPORT * clarity
    size, own = min(3, count), np.arange(count)[:, None]
    near = np.clip(own - 1, 0, count - size) + np.arange(size)
    agrees = (np.abs(ratio(bpm[own], bpm[near]) - 1) < _DRIFT) & (near != own)
    return (agrees * clarity[near]).sum(axis=1) / (size - 1)
