"""Turns samples with timestamps, as devices really write them, into a uniform wave."""

import math

import numpy as np

from vitalflow.errors import BadData
from vitalflow.limits import MAX_SIGNAL_RATE_HZ, MAX_SIGNAL_S, MAX_SIGNAL_SAMPLES, refuse_over
from vitalflow.signals.series import Wave

# A pause is bridged while it is shorter than a QRS complex or than a few samples.
_BRIDGED_S = 0.05
_BRIDGED_SAMPLES = 6.5
_MAX_BACKWARD_STEP_S = 1.0
# One wild timestamp must not size the grid.
_MAX_GRID_POINTS_PER_SAMPLE = 100


def wave_at_times(times_s: np.ndarray, samples: np.ndarray) -> Wave:
    """Resamples at the mean rate. Holes in time become NaN.

    Samples that were stamped in a batch, with equal or nearly equal times, are spread out.
    """
    known = np.isfinite(times_s)
    times_s, samples = times_s[known], samples[known]
    if len(times_s) and (furthest_s := np.abs(times_s).max()) > MAX_SIGNAL_S:
        raise BadData(
            f"its timestamps are spread over {furthest_s / 3600:.3g} h from the recording's "
            f"start; the limit is {MAX_SIGNAL_S // 3600} h"
        )
    if len(times_s) < 2 or np.ptp(times_s) == 0:
        raise BadData("it has fewer than two distinct timestamps")
    if (backward_s := -np.diff(times_s).min()) > _MAX_BACKWARD_STEP_S:
        raise BadData(f"its clock runs backwards, by {backward_s:.1f} s")
    times_s = np.maximum.accumulate(times_s)
    # As where 1,016 ms was saved with its comma, and so is read as about 1 ms.
    if times_s[-1] == times_s[min(len(times_s) // 2, len(times_s) - 2)]:
        raise BadData(f"its clock stands still from {times_s[-1]:g} s, for most of its samples")
    times_s, period_s, holes = _spread_batches(times_s)
    refuse_over(MAX_SIGNAL_RATE_HZ, 1 / period_s, "samples a second", "it")
    steps = (times_s[-1] - times_s[0]) / period_s
    if steps > _MAX_GRID_POINTS_PER_SAMPLE * len(samples):
        raise BadData(f"its {len(samples)} timestamps are spread over {np.ptp(times_s):.0f} s")
    refuse_over(MAX_SIGNAL_SAMPLES, steps, "samples", "it")
    grid_s = times_s[0] + np.arange(round(steps) + 1) * period_s
    uniform = np.interp(grid_s, times_s, samples)
    for last in holes:
        edges_s = (times_s[last] + period_s / 2, times_s[last + 1] - period_s / 2)
        uniform[slice(*np.searchsorted(grid_s, edges_s))] = np.nan
    return Wave(uniform, 1 / period_s, float(times_s[0]))


def cut(wave: Wave, start_s: float, end_s: float) -> Wave:
    first, stop = (
        max(0, math.ceil((time_s - wave.start_s) * wave.rate_hz - 1e-3))
        for time_s in (start_s, end_s)
    )
    return Wave(wave.samples[first:stop], wave.rate_hz, wave.start_s + first / wave.rate_hz)


def shifted(wave: Wave, by_s: float) -> Wave:
    return Wave(wave.samples, wave.rate_hz, wave.start_s + by_s)


def _spread_batches(times_s: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Strictly rising times, the mean period, and the index of the last sample before each hole."""
    steps_s = np.diff(times_s)
    usual_s = _usual_step_s(steps_s)
    firsts = np.flatnonzero(np.r_[True, steps_s >= usual_s / 4])
    counts = np.diff(np.r_[firsts, len(times_s)])
    spans_s = np.diff(times_s[firsts])
    # The first batch may be a partial one, so it is measured only if there is no other.
    measured = slice(1 if len(spans_s) > 2 else 0, None)
    typical_s = float(np.quantile((spans_s / counts[:-1])[measured], 0.5, method="lower"))
    tolerance_s = max(_BRIDGED_S, _BRIDGED_SAMPLES * typical_s, 0.75 * usual_s)
    before_hole = spans_s - counts[:-1] * typical_s > tolerance_s
    period_s = float(spans_s[~before_hole].sum() / counts[:-1][~before_hole].sum())
    periods_s = np.r_[np.where(before_hole, typical_s, spans_s / counts[:-1]), period_s]
    places = np.arange(len(times_s)) - np.repeat(firsts, counts)
    spread_s = np.repeat(times_s[firsts], counts) + places * np.repeat(periods_s, counts)
    return spread_s, period_s, firsts[1:][before_hole] - 1


def _usual_step_s(steps_s: np.ndarray) -> float:
    """The size of step in which most of the time passes, leaving aside the few longest."""
    ordered_s = np.sort(steps_s[steps_s > 0])
    ordered_s = ordered_s[: len(ordered_s) - min(5, len(ordered_s) // 2)]
    elapsed_s = np.cumsum(ordered_s)
    return float(ordered_s[np.searchsorted(elapsed_s, elapsed_s[-1] / 2)])
