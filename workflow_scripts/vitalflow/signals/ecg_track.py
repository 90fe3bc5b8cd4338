"""The reference heart rate of an ECG whose R peaks cannot be found."""

import numpy as np

from vitalflow.signals import ecg_rhythm
from vitalflow.signals.reference import TRACK_WINDOW_S
from vitalflow.signals.series import Wave
from vitalflow.signals.spans import batches

_HOP_S = 1.0
# The windows this near vote on the octave, which one window alone can mistake.
_VOTING_HOPS = 12
# A window's own rate lies within this ratio of the vote's.
_NEAR_RATIO = 1.2
# A wrong reference is far worse than none. A window needs this confidence, alone and in the vote;
# no other rate may come this close to the vote's; and following the phase may move it this far.
_LEAST_OWN_CONFIDENCE = 0.26
_LEAST_VOTED_CONFIDENCE = (0.38, 0.31)
_RIVAL_SHARE = 0.85
_MOST_OFFSET_HZ = 4 / 60


def track_rate(ecg: Wave) -> Wave:
    """The mean rate in bpm around each second of an ECG, NaN where it is unclear."""
    views = ecg_rhythm.ecg_views(ecg)
    rate_hz = views.rate_hz
    length, hop = min(round(TRACK_WINDOW_S * rate_hz), len(views.samples)), round(_HOP_S * rate_hz)
    first = np.arange(0, len(views.samples) - length + 1, hop)
    saliences = np.empty((len(first), len(ecg_rhythm.CANDIDATES_HZ)))
    for chosen, samples in batches(first, first + length):
        saliences[chosen] = ecg_rhythm.salience(views.samples[samples], rate_hz)

    votes = _running_mean(saliences, min(2 * _VOTING_HOPS + 1, len(first)))
    voted_hz, vote = ecg_rhythm.most_salient(votes, ecg_rhythm.CANDIDATES_HZ > 0)
    near = ecg_rhythm.near(voted_hz, _NEAR_RATIO)
    _, rival = ecg_rhythm.most_salient(votes, ~near)
    peak_hz, height = ecg_rhythm.most_salient(saliences, near)

    offset_hz = np.empty(len(first))
    for chosen, samples in batches(first, first + length):
        windows = views.samples[samples]
        offset_hz[chosen] = ecg_rhythm.phase_offset_hz(windows, rate_hz, peak_hz[chosen])
    # Noise averages out of a full vote, but not out of a short recording's.
    least_vote = np.interp(len(first), (1, 2 * _VOTING_HOPS), _LEAST_VOTED_CONFIDENCE)
    clear = (
        (ecg_rhythm.confidence(peak_hz, height) >= _LEAST_OWN_CONFIDENCE)
        & (ecg_rhythm.confidence(voted_hz, vote) >= least_vote)
        & (rival < _RIVAL_SHARE * vote)
        & ~ecg_rhythm.fast_double(votes, voted_hz, vote)[1]
        & (saliences.max(axis=1) * _RIVAL_SHARE < height)
        & (np.abs(offset_hz) <= _MOST_OFFSET_HZ)
    )
    bpm = np.where(clear, 60 * (peak_hz + offset_hz), np.nan)
    return Wave(bpm, rate_hz / hop, ecg.start_s + length / rate_hz / 2)


def _running_mean(rows: np.ndarray, count: int) -> np.ndarray:
    """The mean of the `count` rows nearest to each."""
    totals = np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0)
    first = np.clip(np.arange(len(rows)) - count // 2, 0, len(rows) - count)
    return (totals[first + count] - totals[first]) / count
