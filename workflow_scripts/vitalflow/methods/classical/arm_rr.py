"""ARM-RR (Tarassenko et al., 2014): breathing rate from the poles of an autoregressive model.

A reconstruction: no reference implementation exists to check it against.
"""

from collections.abc import Sequence

import numpy as np

from vitalflow.methods.classical.green import green
from vitalflow.methods.classical.traces import seen_traces
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import band_pass, fill_gaps
from vitalflow.signals.series import Prediction, Rates


def burg(x: np.ndarray, order: int) -> np.ndarray:
    """The coefficients of the prediction-error filter, starting with 1."""
    forward, backward, coefficients = x[1:], x[:-1], np.ones(1)
    for _ in range(order):
        energy = forward @ forward + backward @ backward
        reflection = -2 * (forward @ backward) / energy if energy > 0 else 0.0
        coefficients = np.append(coefficients, 0)
        coefficients = coefficients + reflection * coefficients[::-1]
        forward, backward = (
            (forward + reflection * backward)[1:],
            (backward + reflection * forward)[:-1],
        )
    return coefficients


def arm_rr(
    trace: np.ndarray,
    rate_hz: float,
    band_hz: Sequence[float],
    model_rate_hz: float,
    order: int,
    pole_share: float,
) -> float:
    """Breaths per minute in one window of one channel, or NaN if no pole lies in the band."""
    if np.ptp(trace) == 0:
        return np.nan
    low_hz, high_hz = band_hz
    frames = np.arange(len(trace))
    level = trace - np.polyval(np.polyfit(frames, trace, 1), frames)
    step = max(1, round(rate_hz / model_rate_hz))
    slow = band_pass(level, rate_hz, low_hz, high_hz, order=3)[::step]
    poles = np.roots(burg(slow - slow.mean(), order))
    hz = np.angle(poles) / (2 * np.pi) * rate_hz / step
    in_band = (hz >= low_hz) & (hz <= high_hz)
    if not in_band.any():
        return np.nan
    radii = np.abs(poles[in_band])
    return float(60 * hz[in_band][radii >= pole_share * radii.max()].min())


def estimate(
    recording: Prepared,
    window_s: float,
    band_hz: Sequence[float],
    model_rate_hz: float,
    order: int,
    pole_share: float,
) -> Prediction:
    """One rate for each window in at least half of which the face was seen."""
    trace, rate_hz = green(seen_traces(recording)), recording.rate_hz
    start_s = np.arange(0, recording.duration_s, window_s, dtype=float)
    end_s = np.minimum(start_s + window_s, recording.duration_s)
    bpm = np.full(len(start_s), np.nan)
    for index, (start, end) in enumerate(zip(start_s, end_s, strict=True)):
        window = trace[round(start * rate_hz) : round(end * rate_hz)]
        if np.isfinite(window).sum() >= window_s * rate_hz / 2:
            bpm[index] = arm_rr(
                fill_gaps(window), rate_hz, band_hz, model_rate_hz, order, pole_share
            )
    return {"rr_bpm": Rates(start_s, end_s, bpm)}
