"""Metrics over windows, averaged over seeds, with intervals over subjects.

Every metric is a function of a few sums. Leaving a subject out is then a subtraction, so the
jackknife costs almost nothing at any number of windows.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from vitalflow.names import Metric

# With fewer, the intervals' coverage has not been shown to hold.
SOUND_SUBJECTS = 10
_FEWEST_SUBJECTS = 3
# Variance, in bpm², below which a series is constant up to rounding.
_NO_VARIANCE = 1e-8

Means = dict[str, np.ndarray]


@dataclass(frozen=True)
class Estimate:
    value: float = np.nan
    seed_sd: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    # Two-sided, against a value of zero. It means something for differences only.
    p_value: float = np.nan


@dataclass(frozen=True)
class _Definition:
    terms: Callable[[pd.DataFrame], dict[str, pd.Series]]
    of_means: Callable[[Means], np.ndarray] = lambda means: means["x"]
    # A scale on which the metric is about normal and has no bounds, and the way back.
    scale: tuple[Callable[..., np.ndarray], Callable[..., np.ndarray]] = (np.positive, np.positive)


def _error(scores: pd.DataFrame) -> pd.Series:
    return scores["predicted_bpm"] - scores["reference_bpm"]


def _products(scores: pd.DataFrame) -> dict[str, pd.Series]:
    x, y = (scores[name] - scores[name].mean() for name in ("predicted_bpm", "reference_bpm"))
    return {"x": x, "y": y, "xx": x * x, "yy": y * y, "xy": x * y}


def _pearson(m: Means) -> np.ndarray:
    variances = np.stack([m["xx"] - m["x"] ** 2, m["yy"] - m["y"] ** 2])
    r = (m["xy"] - m["x"] * m["y"]) / np.sqrt(variances.prod(0))
    return np.where((variances > _NO_VARIANCE).all(0), np.clip(r, -1, 1), np.nan)


_LOG = (lambda value: np.log(np.maximum(value, 1e-12)), np.exp)
_FISHER = (lambda r: np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)), np.tanh)
_DEFINITIONS: dict[Metric, _Definition] = {
    "mae": _Definition(lambda s: {"x": _error(s).abs()}, scale=_LOG),
    "rmse": _Definition(lambda s: {"x": _error(s) ** 2}, lambda m: np.sqrt(m["x"]), _LOG),
    "sd": _Definition(
        lambda s: {"x": _error(s), "xx": _error(s) ** 2},
        lambda m: np.sqrt(np.maximum(m["xx"] - m["x"] ** 2, 0)),
        _LOG,
    ),
    "mape": _Definition(lambda s: {"x": 100 * _error(s).abs() / s["reference_bpm"]}, scale=_LOG),
    "pearson": _Definition(_products, _pearson, _FISHER),
    "mae_gain": _Definition(
        lambda s: {"x": (s["baseline_bpm"] - s["reference_bpm"]).abs() - _error(s).abs()}
    ),
    "snr_db": _Definition(lambda s: {"x": s["snr_db"]}),
    "wave_correlation": _Definition(lambda s: {"x": s["wave_correlation"]}),
}


def _are_small_blocks(seed: np.ndarray, subject: np.ndarray) -> bool:
    """Whether each seed tests its own two or three subjects.

    Without one of them, r would be another quantity, so the jackknife leaves out whole blocks.
    """
    pairs = np.unique(seed * (subject.max() + 1) + subject)
    sizes = np.bincount(pairs // (subject.max() + 1))
    each_once = len(pairs) == subject.max() + 1
    return bool(len(sizes) >= _FEWEST_SUBJECTS and each_once and sizes.min() <= 3)


def estimate(metric: Metric, scores: pd.DataFrame) -> Estimate:
    """The metric within each seed, averaged over seeds, and its 95 % interval.

    The interval is a jackknife that leaves each subject out of all seeds at once. `mae_gain` is
    how much lower the MAE is than that of the column `baseline_bpm`, so it is paired by window.
    """
    definition = _DEFINITIONS[metric]
    terms = pd.DataFrame(definition.terms(scores))
    usable = np.isfinite(terms.to_numpy()).all(1)
    if not usable.any():
        return Estimate()
    seed, subject = (pd.factorize(scores[name][usable])[0] for name in ("seed", "subject"))
    if metric == "pearson" and _are_small_blocks(seed, subject):
        subject = seed
    seeds, subjects = seed.max() + 1, subject.max() + 1
    cell = subject * seeds + seed

    def all_and_without_each(weights: np.ndarray | None) -> np.ndarray:
        sums = np.bincount(cell, weights, subjects * seeds).reshape(subjects, seeds)
        return sums.sum(0) - np.vstack([np.zeros(seeds), sums])

    counts = all_and_without_each(None)
    counts[counts == 0] = np.nan
    means = {name: all_and_without_each(terms[name].to_numpy()[usable]) / counts for name in terms}
    # An undefined metric is an answer, not a fault.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        by_seed = definition.of_means(means)
        value, *left_out = np.nanmean(by_seed, axis=1)
        seed_sd = np.nanstd(by_seed[0], ddof=1)
    if subjects < _FEWEST_SUBJECTS or not np.isfinite([value, *left_out]).all():
        return Estimate(value, seed_sd)
    forward, back = definition.scale
    centre, error = forward(value), np.sqrt((subjects - 1) * np.var(forward(np.array(left_out))))
    reach = stdtrit(subjects - 1, 0.975) * error
    p_value = 2 * stdtr(subjects - 1, -abs(centre) / error) if error else np.nan
    return Estimate(
        value, seed_sd, float(back(centre - reach)), float(back(centre + reach)), p_value
    )
