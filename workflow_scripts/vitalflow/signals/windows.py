"""The fixed grid of windows over a recording."""

import numpy as np

from vitalflow.signals.series import Wave

# A recording may fall this much short of a whole window: a frame or two lost at its end.
_SLACK_S = 0.1


def grid(duration_s: float, window_s: float | None) -> tuple[np.ndarray, np.ndarray]:
    """Starts and ends of abutting windows from 0. With no length, the recording is one window."""
    if window_s is None:
        return np.zeros(1), np.array([duration_s])
    start_s = np.arange(int((duration_s + _SLACK_S) / window_s)) * float(window_s)
    return start_s, start_s + window_s


def share(flags: np.ndarray, rate_hz: float, start_s: np.ndarray, end_s: np.ndarray) -> np.ndarray:
    """The share of each window's frames that are flagged."""
    counted = np.concatenate([[0], np.cumsum(flags)])
    first, last = (
        np.minimum(np.round(t * rate_hz).astype(int), len(flags)) for t in (start_s, end_s)
    )
    return (counted[last] - counted[first]) / np.maximum(last - first, 1)


def cut(wave: Wave, start_s: float, end_s: float) -> np.ndarray:
    first, last = (max(round((t - wave.start_s) * wave.rate_hz), 0) for t in (start_s, end_s))
    return wave.samples[first:last]
