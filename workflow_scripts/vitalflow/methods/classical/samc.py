"""SAMC (Tulyakov et al., CVPR 2016): completes a low-rank matrix from the regions' calm moments.

A reconstruction: no reference implementation exists to check it against.
"""

import numpy as np

from vitalflow.errors import UserError
from vitalflow.methods.classical.chrom import chrom
from vitalflow.methods.limits import check_count, check_range
from vitalflow.prepared import Prepared
from vitalflow.signals.readout import read_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.signals.spans import around
from vitalflow.signals.windows import grid

# The objective's weights: on the nuclear norm, on roughness in time, on following the prior
# mask, and the reward for each entry that is kept.
RANK_WEIGHT, ROUGHNESS_WEIGHT, PRIOR_WEIGHT, KEEPING_REWARD = 0.0357, 0.01, 0.0011, 0.0005
_CALM_REACH_S = 0.75
# Of a still or grey picture, CHROM leaves only rounding error.
_LEAST_SPREAD = 1e-9


def complete(chrominance: np.ndarray, prior: np.ndarray, rounds: int) -> np.ndarray:
    """The low-rank, smooth (regions, frames) matrix that fits the kept entries, by ADMM."""
    from scipy.linalg import solveh_banded

    # All rows make one tridiagonal system, with no link from a row's end to the next one's start.
    links = np.full(chrominance.shape, 2 * ROUGHNESS_WEIGHT)
    links[:, -1] = 0
    diagonal = 1 + links + np.roll(links, 1, axis=1)
    tolerance = KEEPING_REWARD + PRIOR_WEIGHT * (2 * prior - 1)
    kept, fitted, dual = prior, prior * chrominance, np.zeros_like(chrominance)
    for _ in range(rounds):
        low_rank = _shrunk(fitted + dual)
        bands = np.stack([(diagonal + 2 * kept).ravel(), -links.ravel()])
        target = (2 * kept * chrominance + low_rank - dual).ravel()
        fitted = solveh_banded(bands, target, lower=True).reshape(chrominance.shape)
        kept = (fitted - chrominance) ** 2 < tolerance
        dual += fitted - low_rank
    return low_rank


def _shrunk(matrix: np.ndarray) -> np.ndarray:
    """Soft-thresholds the singular values, by way of the small Gram matrix."""
    squares, vectors = np.linalg.eigh(matrix @ matrix.T)
    gains = 1 - RANK_WEIGHT / np.sqrt(np.maximum(squares, RANK_WEIGHT**2))
    return (vectors * gains) @ vectors.T @ matrix


def samc(chrominance: np.ndarray, seen: np.ndarray, rate_hz: float, rounds: int) -> np.ndarray:
    """The pulse in one (regions, frames) window, of arbitrary sign. NaN where there is none."""
    spreads = chrominance[:, seen].std(axis=1)
    live = spreads > _LEAST_SPREAD
    if not live.any():
        return np.full(len(seen), np.nan)
    chrominance, spreads = chrominance[live], spreads[live]
    reach = round(_CALM_REACH_S * rate_hz)
    local_spreads = np.array([around(row, reach).std(axis=1) for row in chrominance])
    calm = (local_spreads < spreads[:, None]) & seen
    # The weights presume a scale. At this one, white noise as large as a typical moment's
    # signal has a largest singular value equal to the threshold. A burst cannot move the median.
    typical = max(np.median(local_spreads[:, seen]), _LEAST_SPREAD)
    scale = RANK_WEIGHT / (typical * np.sqrt(chrominance.shape).sum())
    low_rank = complete(scale * chrominance, calm, rounds)
    _, strengths, waves = np.linalg.svd(low_rank, full_matrices=False)
    return np.where(seen, strengths[0] * waves[0], np.nan)


def estimate(recording: Prepared, window_s: float, rounds: int) -> Prediction:
    """One rate for each window in at least half of which the face was seen."""
    check_range("model.window_s", window_s, 2, 600)
    check_count("model.rounds", rounds)
    # Each trace of a ready-made map was stretched to 8 bits, so its chrominance is lost.
    if recording.about.get("ready_made_stmap"):
        return {}
    stmap, rate_hz = recording["stmap"], recording.rate_hz
    if stmap.shape[2] != 3:
        raise UserError("SAMC compares colour channels, and the video is grey; use green")
    chrominance = np.zeros((stmap.shape[1], recording.frames))
    for region, row in enumerate(chrominance):
        pulse = chrom(stmap[:, region].astype(np.float64), rate_hz)
        row[: len(pulse)] = pulse

    seen = recording["valid"] & ~recording["gap"]
    start_s, end_s = grid(recording.duration_s, window_s)
    bpm, confidence = np.full(len(start_s), np.nan), np.zeros(len(start_s))
    for index, (start, end) in enumerate(zip(start_s, end_s, strict=True)):
        span = slice(round(start * rate_hz), round(end * rate_hz))
        if seen[span].mean() >= 0.5:
            wave = Wave(samc(chrominance[:, span], seen[span], rate_hz, rounds), rate_hz, start)
            read = read_rates(wave, "pulse_wave", start_s[[index]], end_s[[index]])
            assert read.confidence is not None
            bpm[index], confidence[index] = read.bpm[0], read.confidence[0]
    return {"hr_bpm": Rates(start_s, end_s, bpm, confidence)}
