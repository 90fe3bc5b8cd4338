"""Heart and breathing rate from the phase of the chest's echo, with no training.

This is the usual FMCW method, adapted to each kind of cube; it follows no single paper.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from vitalflow.methods.classical.radar_motion import Steps, circle_steps, doubled_steps, plain_steps
from vitalflow.prepared import Prepared
from vitalflow.signals.series import Prediction, Rates

_HR_SPAN_S, _RR_SPAN_S, _SHORTEST_RR_SPAN_S = 10.0, 30.0, 15.0
_LEAST_VALID_SHARE = 0.25
_HEART_HZ, _BREATH_HZ = (0.6, 3.3), (0.1, 0.6)
_TEXTBOOK_HEART_HZ = (0.8, 2.5)
_GRID_HZ = 0.1 / 60
# A beat is a short jolt, so the chest's speed has strong overtones. They fall off here so that
# half the true rate, whose even overtones are real, scores less than the rate itself.
_OVERTONE_WEIGHTS = (1.0, 0.8, 0.7, 0.6, 0.4)
# About a quarter of a millimetre a second. Rhythms this faint earn no confidence, however pure.
_FAINT_RAD_PER_S = 0.8

# From speeds in rad/s, their weights and the frame rate, to a rate in Hz and its confidence.
Search = Callable[[np.ndarray, np.ndarray, float], tuple[float, float]]


def estimate(recording: Prepared, plain: bool = False) -> Prediction:
    """Each span is read from its own frames alone. `plain` is the textbook method, for contrast."""
    heart: Search = partial(_plain_rate, band_hz=_TEXTBOOK_HEART_HZ) if plain else _heart_rate
    breath: Search = partial(_plain_rate, band_hz=_BREATH_HZ) if plain else _breath_rate
    steps: Callable[[np.ndarray, np.ndarray], Steps] = circle_steps
    if plain:
        steps = plain_steps
    elif recording.about["cube"] == "physdrive":
        steps = partial(doubled_steps, active_share=recording.about["active_share"])
    rr_span_s = min(max(recording.duration_s, _SHORTEST_RR_SPAN_S), _RR_SPAN_S)
    return {
        "hr_bpm": _rates(recording, _HR_SPAN_S, steps, heart),
        "rr_bpm": _rates(recording, rr_span_s, steps, breath),
    }


def _rates(
    recording: Prepared,
    span_s: float,
    find_steps: Callable[[np.ndarray, np.ndarray], Steps],
    search: Search,
) -> Rates:
    rate_hz = recording.rate_hz
    start_s = span_s * np.arange(math.floor(recording.duration_s / span_s + 1e-9))
    bpm, confidence = np.full(len(start_s), np.nan), np.zeros(len(start_s))
    for index, start in enumerate(start_s):
        frames = slice(round(start * rate_hz), round((start + span_s) * rate_hz))
        valid = np.asarray(recording["valid"][frames])
        both_valid = valid[1:] & valid[:-1]
        if both_valid.mean() < _LEAST_VALID_SHARE:
            continue
        steps, weights = find_steps(np.asarray(recording["cube"][frames]), valid)
        weights = weights * both_valid
        # A frozen cube leaves only rounding errors.
        if weights.any() and np.ptp(steps[both_valid]) > 1e-9:
            hz, share = search(steps * rate_hz, weights / weights.mean(), rate_hz)
            bpm[index], confidence[index] = 60 * hz, share * both_valid.mean()
    return Rates(start_s, start_s + span_s, bpm, confidence)


class _Spectrum:
    """Power on a fine grid, adding up to the signal's mean square."""

    def __init__(self, signal: np.ndarray, rate_hz: float, tapered_share: float) -> None:
        edge = np.minimum(np.arange(len(signal)), np.arange(len(signal))[::-1]) + 0.5
        taper = np.sin(np.pi / 2 * np.minimum(2 * edge / (tapered_share * len(signal)), 1)) ** 2
        points = 2 ** math.ceil(math.log2(rate_hz / _GRID_HZ))
        self.hz = np.fft.rfftfreq(points, 1 / rate_hz)
        self.power = 2 * np.abs(np.fft.rfft(signal * taper, points)) ** 2 / (points * taper @ taper)
        self._peak_width_hz = 1.2 * rate_hz / len(signal)

    def peak_hz(self, band_hz: tuple[float, float], overtones: tuple[float, ...] = (1,)) -> float:
        candidates = self.hz[(self.hz >= band_hz[0]) & (self.hz <= band_hz[1])]
        if not len(candidates):
            return math.nan
        multiples = np.outer(np.arange(1, len(overtones) + 1), candidates)
        scores = np.array(overtones) @ np.interp(multiples, self.hz, self.power, right=0)
        return float(candidates[scores.argmax()])

    def share_near(self, peaks_hz: np.ndarray, below_hz: float) -> float:
        near = np.abs(self.hz - peaks_hz[:, None]).min(axis=0) < self._peak_width_hz
        counted = self.hz < below_hz
        total = self.power[counted].sum() + _FAINT_RAD_PER_S**2
        return float(self.power[near & counted].sum() / total)


def _slow_waves(samples: int, rate_hz: float, below_hz: float) -> np.ndarray:
    orders = np.arange(min(int(2 * below_hz * samples / rate_hz) + 1, samples))
    return np.cos(np.pi * np.outer(np.arange(samples) + 0.5, orders) / samples)


def _without(waves: np.ndarray, speeds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted remainder after a fit, which unlike a filter is not upset by bad frames."""
    # The small ridge keeps the fit tame across a long run of bad frames.
    weighted = waves.T * (weights + 0.02 * (weights > 0))
    fit = np.linalg.solve(weighted @ waves + 1e-3 * np.eye(waves.shape[1]), weighted @ speeds)
    return (speeds - waves @ fit) * weights


def _breath_rate(speeds: np.ndarray, weights: np.ndarray, rate_hz: float) -> tuple[float, float]:
    # A breath is slow enough to be read from the best frames alone. It is read from speed, since
    # in displacement a slowly swaying body would outweigh it.
    steady = _without(np.ones((len(speeds), 1)), speeds, weights**2 / np.mean(weights**2))
    spectrum = _Spectrum(steady, rate_hz, tapered_share=0.5)
    hz = spectrum.peak_hz(_BREATH_HZ)
    return hz, spectrum.share_near(np.array([hz]), below_hz=1.5)


def _heart_rate(speeds: np.ndarray, weights: np.ndarray, rate_hz: float) -> tuple[float, float]:
    # The breath's first overtone would pass for a slow heart. A heart that is slower still is
    # found by its own overtones.
    breath_hz, _ = _breath_rate(speeds, weights, rate_hz)
    below_hz = np.fmax(2 * breath_hz + 0.15, _HEART_HZ[0])
    rest = _without(_slow_waves(len(speeds), rate_hz, below_hz), speeds, weights)
    # Three standard deviations, were it noise.
    limit = 4.5 * np.median(np.abs(rest[weights > 0]))
    spectrum = _Spectrum(rest.clip(-limit, limit), rate_hz, tapered_share=0.3)
    hz = spectrum.peak_hz(_HEART_HZ, _OVERTONE_WEIGHTS)
    return hz, spectrum.share_near(hz * np.arange(1, 4), below_hz=10)


def _plain_rate(
    speeds: np.ndarray, weights: np.ndarray, rate_hz: float, band_hz: tuple[float, float]
) -> tuple[float, float]:
    """The highest peak of the unwrapped phase within the band."""
    phase = np.cumsum(speeds * (weights > 0)) / rate_hz
    drift = _slow_waves(len(phase), rate_hz, below_hz=band_hz[0] / 2)
    spectrum = _Spectrum(_without(drift, phase, np.ones(len(phase))), rate_hz, tapered_share=1)
    hz = spectrum.peak_hz(band_hz)
    # Confidence is a share of the speed's power, as in the other searches.
    spectrum.power *= (2 * np.pi * spectrum.hz) ** 2 * (spectrum.hz > band_hz[0] / 2)
    return hz, spectrum.share_near(np.array([hz]), below_hz=3 * band_hz[1])
