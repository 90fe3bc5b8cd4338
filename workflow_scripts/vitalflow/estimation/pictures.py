"""A few moments of a recording, to show what was measured."""

import numpy as np

from vitalflow.estimation.results import Picture
from vitalflow.prepared import Prepared

_COUNT = 6


def pictures(recording: Prepared) -> list[Picture]:
    """One from the middle of each equal part."""
    found = []
    for part in np.array_split(np.arange(recording.frames), min(_COUNT, recording.frames)):
        frame = int(part[len(part) // 2])
        time_s, seen = frame / recording.rate_hz, bool(recording["valid"][frame])
        if "cube" in recording:
            # What stands still drops out of the variance. Rows are range and columns angle.
            reach = min(len(part) // 2, round(2.5 * recording.rate_hz))
            cube = recording["cube"][frame - reach : frame + reach + 1]
            found.append(Picture(time_s, seen, np.sqrt(cube.var(axis=0).sum(axis=0)).T))
        else:
            crop, landmarks = (np.array(recording[name][frame]) for name in ("crops", "landmarks"))
            found.append(Picture(time_s, seen, crop, landmarks))
    return found
