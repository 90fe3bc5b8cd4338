"""The reference heart rate of an ECG whose R peaks cannot be found."""

import numpy as np

from vitalflow.signals import ecg_rhythm
from vitalflow.signals.reference import TRACK_WINDOW_S
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import batches, span_sums

_HOP_S = 1.0
# The windows this near vote on the octave, which one window alone can mistake.
_VOTING_HOPS = 10
_LEAST_SALIENCE = 0.2


def track_rate(ecg: Wave) -> Wave:
    """The rate in bpm around each second of a gapless ECG, NaN where it is unclear."""
    step = max(1, int(ecg.rate_hz / ecg_rhythm.WORKING_HZ))
    views = ecg_rhythm.ecg_features(ecg.samples, ecg.rate_hz, step)
    rate_hz = ecg.rate_hz / step
    length, hop = min(round(TRACK_WINDOW_S * rate_hz), views.shape[1]), round(_HOP_S * rate_hz)
    first = np.arange(0, views.shape[1] - length + 1, hop)
    saliences = np.concatenate(
        [ecg_rhythm.salience(views[:, rows], rate_hz) for _, rows in batches(first, first + length)]
    )
    hz, height = ecg_rhythm.best_rate(saliences)
    bpm = np.where(height >= _LEAST_SALIENCE, 60 * hz, np.nan)
    return Wave(bpm, rate_hz / hop, ecg.start_s + length / rate_hz / 2)
