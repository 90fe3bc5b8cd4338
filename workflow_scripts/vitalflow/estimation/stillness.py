"""Tells a still picture, in which a codec's residue can pass for a faint rhythm."""

import numpy as np

from vitalflow.prepared import Prepared
from vitalflow.signals.series import Rates

# In 8-bit levels. Encoded stills reach 0.6, and people who sit still start at 1.3.
_LEAST_SPREAD = 0.8
_SAMPLED_FRAMES = 20


def is_still(recording: Prepared, windows: Rates) -> np.ndarray:
    """For each window, whether the face's pixels hardly change."""
    crops = recording["crops"]
    rows, columns = (slice(side // 4, 3 * side // 4) for side in crops.shape[1:3])
    # A codec goes on sharpening a still for its first seconds.
    settled_s = windows.start_s + (windows.end_s - windows.start_s) / 3
    times_s = np.linspace(settled_s, windows.end_s, _SAMPLED_FRAMES, endpoint=False, axis=1)
    faces = (crops[frames, rows, columns] for frames in (times_s * recording.rate_hz).astype(int))
    return np.array([face.std(axis=0, dtype=np.float32).mean() < _LEAST_SPREAD for face in faces])
