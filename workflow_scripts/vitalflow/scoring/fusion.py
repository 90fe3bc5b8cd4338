"""Combines several methods' rates for one window, by how often each is right when so confident.

A reading is either right, and then near the truth, or wrong, and then unrelated to it. Taking the
methods as independent gives a posterior over the rate, and the answer is its median.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from vitalflow.names import BAND_BPM, Task

# A reading within this of the reference is right.
TOLERANCE_BPM: dict[Task, float] = {"hr": 5.0, "rr": 2.0}
_GRID_STEPS_PER_TOLERANCE = 50
# Few validation windows must not make any rate impossible, or any confidence certain.
_UNIFORM_WINDOWS = 5
_COEFFICIENT_SD = 2.5


@dataclass(frozen=True)
class Readings:
    """One method's rate in each window, NaN where it gave none."""

    bpm: np.ndarray
    # On any scale. NaN throughout if the method has no such measure.
    confidence: np.ndarray


@dataclass(frozen=True)
class Calibration:
    # The log-odds of being right are a line in the confidence, through `odds_at_mean`.
    mean_confidence: float
    odds_at_mean: float
    slope: float
    # The root mean square error of right readings, and where on the grid wrong ones fall.
    spread_bpm: float
    wrong_density: np.ndarray

    def chance_right(self, confidence: np.ndarray) -> np.ndarray:
        excess = np.nan_to_num(confidence - self.mean_confidence)
        return expit(self.odds_at_mean + self.slope * excess)


def _grid_bpm(task: Task) -> np.ndarray:
    low, high = BAND_BPM[task]
    steps = round((high - low) / TOLERANCE_BPM[task] * _GRID_STEPS_PER_TOLERANCE)
    return np.linspace(low, high, steps + 1)


def _normal(offset: np.ndarray, spread: float) -> np.ndarray:
    return np.exp(-0.5 * (offset / spread) ** 2) / (spread * np.sqrt(2 * np.pi))


def rate_density(bpm: np.ndarray, task: Task) -> np.ndarray:
    """A smooth density of these rates, per bpm, on the grid that `fuse` works on."""
    grid = _grid_bpm(task)
    rates, counts = np.unique(
        bpm[np.isfinite(bpm)].clip(*BAND_BPM[task]).round(1), return_counts=True
    )
    kernels = counts @ _normal(grid - rates[:, None], TOLERANCE_BPM[task])
    return (kernels + _UNIFORM_WINDOWS / np.ptp(grid)) / (counts.sum() + _UNIFORM_WINDOWS)


def calibrate(readings: Readings, reference_bpm: np.ndarray, task: Task) -> Calibration | None:
    """None if no window has both a reading and a reference. Such a method then has no say."""
    errors = readings.bpm - reference_bpm
    known = np.isfinite(errors)
    if not known.any():
        return None
    errors, tolerance = errors[known], TOLERANCE_BPM[task]
    confidence, right = readings.confidence[known], np.abs(errors) <= tolerance
    stated = confidence[np.isfinite(confidence)]
    mean, scale = (stated.mean(), stated.std()) if len(stated) else (0.0, 0.0)
    scale = scale if scale > 1e-9 else np.inf
    scaled = np.nan_to_num(confidence - mean) / scale

    def surprise(line: np.ndarray) -> float:
        odds = np.where(right, 1, -1) * (line[0] + line[1] * scaled)
        return float(line @ line / (2 * _COEFFICIENT_SD**2) - log_expit(odds).sum())

    # More confidence never counts against a reading.
    intercept, slope = minimize(surprise, [0.0, 0.0], bounds=[(None, None), (0, None)]).x
    spread = np.sqrt(np.mean(np.append(errors[right], tolerance / 2) ** 2))
    spread = max(spread, 2 * tolerance / _GRID_STEPS_PER_TOLERANCE)
    wrong = rate_density(readings.bpm[known][~right], task)
    return Calibration(mean, intercept, slope / scale, spread, wrong)


def fuse(
    prior: np.ndarray, members: Sequence[tuple[Calibration | None, Readings]], task: Task
) -> Readings:
    """The confidence is the posterior chance of being right. With no reading, the rate is NaN."""
    grid, windows = _grid_bpm(task), len(members[0][1].bpm)
    posterior, heard = np.tile(prior, (windows, 1)), np.zeros(windows, bool)
    for calibration, readings in members:
        if calibration is None:
            continue
        given = np.isfinite(readings.bpm)
        bpm = readings.bpm[given, None].clip(*BAND_BPM[task])
        chance = calibration.chance_right(readings.confidence[given, None])
        if_wrong = np.interp(bpm, grid, calibration.wrong_density)
        if_right = _normal(grid - bpm, calibration.spread_bpm)
        posterior[given] *= chance * if_right + (1 - chance) * if_wrong
        heard |= given
    posterior /= posterior.sum(1, keepdims=True)
    median = grid[(posterior.cumsum(1) >= 0.5).argmax(1)]
    near = np.abs(grid - median[:, None]) <= TOLERANCE_BPM[task]
    return Readings(np.where(heard, median, np.nan), np.where(heard, (posterior * near).sum(1), 0))


def error_against_coverage(
    errors_bpm: np.ndarray, confidence: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each threshold of confidence, from the highest: the share of windows kept, their MAE."""
    _, level, counts = np.unique(-confidence, return_inverse=True, return_counts=True)
    kept = counts.cumsum()
    return kept / len(confidence), np.bincount(level, np.abs(errors_bpm)).cumsum() / kept
