"""The chest's motion as a radar saw it, for people to look at. Rates do not depend on it."""

import math

import numpy as np

from vitalflow.methods.classical.radar_motion import circle_steps, doubled_steps
from vitalflow.names import Output
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import fourier_band_pass
from vitalflow.signals.series import Wave

# The chest's cells are chosen anew this often.
_POSE_S = 30.0
_HEART_HZ, _BREATH_HZ = (0.8, 6.0), (0.08, 0.8)


def chest_waves(recording: Prepared) -> dict[Output, Wave]:
    """Beats show best in the chest's speed, in rad/s, and breaths in its place, in rad."""
    rate_hz, valid = recording.rate_hz, recording.flags("valid")
    steps = np.zeros(recording.frames)
    for part in np.array_split(np.arange(len(valid)), math.ceil(recording.duration_s / _POSE_S)):
        both_valid = valid[part[1:]] & valid[part[:-1]]
        if both_valid.any():
            stretch = recording["cube"][part], valid[part]
            found, weights = (
                doubled_steps(*stretch, recording.about["active_share"])
                if recording.about["cube"] == "physdrive"
                else circle_steps(*stretch)
            )
            steps[part[1:]] = np.where(both_valid, found * weights, 0)
    waves: dict[Output, np.ndarray] = {
        "pulse_wave": fourier_band_pass(steps * rate_hz, rate_hz, *_HEART_HZ),
        "breath_wave": fourier_band_pass(np.cumsum(steps), rate_hz, *_BREATH_HZ),
    }
    return {name: Wave(np.where(valid, wave, np.nan), rate_hz) for name, wave in waves.items()}
