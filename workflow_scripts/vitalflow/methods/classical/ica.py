"""ICA (Poh et al., 2011): the most periodic of the colour channels' independent sources."""

from itertools import combinations

import numpy as np

from vitalflow.methods.classical.traces import colour_pulse
from vitalflow.prepared import Prepared
from vitalflow.signals.filters import band_pass, detrend
from vitalflow.signals.series import Prediction
from vitalflow.signals.spans import ratio

_MOST_SWEEPS = 100


def ica(traces: np.ndarray, rate_hz: float) -> np.ndarray:
    channels = detrend(traces)
    channels = ratio(channels - channels.mean(axis=0), channels.std(axis=0), 0.0)
    variances, axes = np.linalg.eigh(channels.T @ channels / len(channels))
    # A direction without variance, as when a channel is saturated, is dropped.
    gains = ratio(np.ones(3), np.sqrt(np.where(variances > 1e-10, variances, 0)), 0.0)
    white = channels @ (axes * gains) @ axes.T
    sources = white @ _jade_rotation(white)
    power = np.abs(np.fft.rfft(sources, axis=0)[1 : (len(sources) + 1) // 2]) ** 2
    peak_share = ratio(power.max(axis=0), power.sum(axis=0), 0.0) * (sources.var(axis=0) > 1e-6)
    return band_pass(sources[:, peak_share.argmax()], rate_hz, 0.7, 2.5, order=3)


def _jade_rotation(white: np.ndarray) -> np.ndarray:
    """The rotation that jointly diagonalises the leading fourth-order cumulant matrices."""
    products = (white[:, :, None] * white[:, None, :]).reshape(-1, 9)
    pairs = np.multiply.outer(np.eye(3), np.eye(3))
    gaussian = pairs + pairs.transpose(0, 2, 1, 3) + pairs.transpose(0, 2, 3, 1)
    values, vectors = np.linalg.eigh(products.T @ products / len(white) - gaussian.reshape(9, 9))
    leading = np.argsort(np.abs(values))[-3:]
    matrices = (vectors * np.abs(values)).T[leading].reshape(3, 3, 3)

    rotation = np.eye(3)
    for _ in range(_MOST_SWEEPS):
        settled = True
        for p, q in combinations(range(3), 2):
            off = np.stack(
                [matrices[:, p, p] - matrices[:, q, q], matrices[:, p, q] + matrices[:, q, p]]
            )
            gram = off @ off.T
            angle = np.arctan2(2 * gram[0, 1], gram[0, 0] - gram[1, 1]) / 4
            if abs(np.sin(angle)) > 0.01 / np.sqrt(len(white)):
                givens = np.eye(3)
                givens[p, p] = givens[q, q] = np.cos(angle)
                givens[q, p], givens[p, q] = np.sin(angle), -np.sin(angle)
                rotation, matrices = rotation @ givens, givens.T @ matrices @ givens
                settled = False
        if settled:
            break
    return rotation


def estimate(recording: Prepared) -> Prediction:
    return colour_pulse(recording, lambda traces: ica(traces, recording.rate_hz))
