"""What the classical video methods share: the face's colour over time, and its gaps."""

from collections.abc import Callable

import numpy as np

from vitalflow.errors import UserError
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import fill_gaps
from vitalflow.signals.series import Prediction, Wave
from vitalflow.signals.spans import long_runs, runs

# A hole shorter than this is interpolated. After a longer one the light may have changed, so
# the method starts afresh.
_BRIDGED_S = 0.5
_SHORTEST_STRETCH_S = 2.0


def seen_traces(recording: Prepared) -> np.ndarray:
    """(frames, channels) in float64, NaN where the face was not seen."""
    seen = recording["valid"] & ~recording["gap"]
    return np.where(seen[:, None], recording["traces"].astype(np.float64), np.nan)


def colour_pulse(recording: Prepared, method: Callable[[np.ndarray], np.ndarray]) -> Prediction:
    """Apply a method from (frames, RGB) to (frames,) to each stretch where the face was seen."""
    traces = seen_traces(recording)
    if traces.shape[1] != 3:
        raise UserError("this method compares colour channels, and the video is grey; use green")
    seen = np.isfinite(traces).all(axis=1)
    pulse = np.full(len(traces), np.nan)
    for first, stop in zip(*runs(~long_runs(~seen, _BRIDGED_S * recording.rate_hz)), strict=True):
        if seen[first:stop].sum() >= _SHORTEST_STRETCH_S * recording.rate_hz:
            stretch = fill_gaps(traces[first:stop])
            wave = method(stretch) if _changes_colour(stretch) else np.zeros(len(stretch))
            pulse[first : first + len(wave)] = wave
    return {"pulse_wave": Wave(np.where(seen, pulse, np.nan), recording.rate_hz)}


def _changes_colour(traces: np.ndarray) -> bool:
    """On a still or grey picture these methods cancel everything but their own rounding error."""
    return bool(np.ptp(traces, axis=0).any() and np.ptp(traces, axis=1).any())


def without_direction(traces: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """The green channel, once one direction of colour space is projected out."""
    length = np.linalg.norm(direction)
    unit = direction / length if length > 0 else direction
    return traces[:, 1] - traces @ unit * unit[1]
