"""Takes the codec's own rhythm out of colour traces.

An encoder shifts colours slightly at each key frame, and lets them drift back. A webcam writes one
about every second, so the shift looks like a steady pulse of about 60 bpm.
"""

import numpy as np

_FEWEST_GROUPS = 6
_SHORTEST_GROUP_FRAMES = 6
# The most that the drift is taken to span, in sizes of the step that starts it.
_DRIFT_PER_STEP = 1.5


def without_key_frame_flicker(traces: np.ndarray, key_frames: np.ndarray) -> np.ndarray:
    """Subtract the mean course of (frames, channels) traces from one key frame to the next.

    Only as much is removed as the sudden step explains. A pulse has no such step, so it stays
    even if it keeps time with the key frames.
    """
    keys = key_frames[(key_frames >= 4) & (key_frames < len(traces) - 2)]
    length = int(np.median(np.diff(keys))) if len(keys) >= _FEWEST_GROUPS else 0
    if length < _SHORTEST_GROUP_FRAMES:
        return traces
    # Over two frames, because resampling spreads a step. The slopes on both sides are taken off.
    before, across, after = (traces[keys + n] - traces[keys + n - 2] for n in (-2, 0, 2))
    step = np.median(across - (before + after) / 2, axis=0)

    changes = np.diff(traces, axis=0, prepend=traces[:1])
    groups = changes[keys[keys + length <= len(traces), None] + np.arange(length)]
    # Movement and light make rare large changes, which a plain mean would follow.
    groups = np.clip(groups, *np.quantile(groups, [0.1, 0.9], axis=0))
    course = np.cumsum(groups.mean(0) - groups.mean((0, 1)), axis=0)
    course -= course.mean(0)
    course *= np.minimum(_DRIFT_PER_STEP * np.abs(step) / (np.ptp(course, axis=0) + 1e-12), 1)

    frames = np.arange(len(traces))
    age = frames - key_frames[(np.searchsorted(key_frames, frames, "right") - 1).clip(0)]
    return (traces - course[age.clip(0, length - 1)]).astype(traces.dtype)
