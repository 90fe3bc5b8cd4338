"""From frames at the camera's own times to a uniform clock."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from vitalflow.video.cropping import Cut, TimedCut

RATE_HZ = 30.0
# A longer wait for a frame can hide half a beat, and is too long to interpolate over.
LONGEST_STEP_S = 0.25
# Many containers round their timestamps to milliseconds.
_SAME_TIME_S = 0.001


def grid_frames(times_s: np.ndarray, interval_s: float) -> int:
    """The last frame lasts as long as the others."""
    return max(round((times_s[-1] + interval_s) * RATE_HZ), 1)


def onto_grid(
    cuts: Iterable[TimedCut], interval_s: float, frames: int
) -> Iterator[tuple[Cut | None, bool]]:
    """For each of the grid's frames, its cut, if the face is seen, and whether it is in a gap."""
    index = 0
    before_s, before = -np.inf, None
    for after_s, after in _thinned(cuts, interval_s):
        while index < frames and (time_s := index / RATE_HZ) <= after_s + _SAME_TIME_S:
            index += 1
            if time_s >= after_s - _SAME_TIME_S:
                yield after, False
            elif after_s - before_s > LONGEST_STEP_S:
                yield None, True
            elif before is None or after is None:
                yield None, False
            else:
                yield _blend(before, after, (time_s - before_s) / (after_s - before_s)), False
        before_s, before = after_s, after
    for remaining in range(index, frames):
        gap = remaining / RATE_HZ - before_s > LONGEST_STEP_S
        yield None if gap else before, gap


def bridge(values: np.ndarray, valid: np.ndarray) -> None:
    """Replace the rows that are not valid by straight lines between those that are."""
    known, unknown = np.flatnonzero(valid), np.flatnonzero(~valid)
    for column in np.ndindex(values.shape[1:]):
        values[unknown, *column] = np.interp(unknown, known, values[known, *column])


def _thinned(cuts: Iterable[TimedCut], interval_s: float) -> Iterator[TimedCut]:
    """Fast footage averaged down to about the grid's rate, so no frame's light is wasted."""
    per_group = int(1 / (RATE_HZ * interval_s) + 0.1)
    span_s = (per_group - 0.5) * interval_s
    # The first frame stays as it is, since the grid starts on it.
    group_s, mean_s, mean, count = -np.inf, 0.0, None, 0
    for time_s, cut in chain(cuts, [(np.inf, None)]):
        if mean_s > 0 and time_s - group_s < span_s and mean is not None and cut is not None:
            count += 1
            mean_s, mean = mean_s + (time_s - mean_s) / count, _blend(mean, cut, 1 / count)
            continue
        if count:
            yield mean_s, mean
        group_s, mean_s, mean, count = time_s, time_s, cut, 1


def _blend(first: Cut, second: Cut, share: float) -> Cut:
    return Cut(*(a + share * (b - a) for a, b in zip(first, second, strict=True)))
